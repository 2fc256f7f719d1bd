// What piw's own packages share. It may change in any release.

export { Answer, type AnswerRules, type Verdict } from "./agents/answer.ts";
export type { RunSetup } from "./kernel/documents.ts";
export type { RehearsedTask } from "./kernel/rehearsal.ts";
export type { PlannedWork } from "./read/forecast/forecaster.ts";
