// What piw's own packages share. It may change in any release.

export { type Database, openDatabase, RunnersError } from "./link/database.ts";
export { forgetPassword, passwordsOf, placesOf } from "./link/secrets.ts";
export { type Fleet, listRunners } from "./owner/fleet.ts";
export { createRunners } from "./owner/task.ts";
export { startRunner } from "./runner/runner.ts";
