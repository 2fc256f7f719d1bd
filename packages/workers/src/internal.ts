// What piw's own packages share, the public names included. It may change in any release.

export { createWorker, WORKER_NAMES, type WorkerName } from "./create-worker.ts";
export { inspectPi, type PiReport } from "./inspect.ts";
export { piPathOf } from "./pi/locate.ts";
export type { PiHost, Question, WorkerOptions } from "./pi/sdk.ts";
export { loadRunnerTools } from "./runner-tools.ts";
export { type ActivityEvent, watchActivity } from "./session/activity.ts";
export { toTurn } from "./session/history.ts";
export { outcomeOfReply } from "./session/requests.ts";
export { createRunWeb, type RunWeb } from "./web-access/run-web.ts";
