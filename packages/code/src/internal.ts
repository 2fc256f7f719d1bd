// What piw's own packages share. It may change in any release.

export { findModuleFault, scanModule } from "./modules/scan.ts";
export { reportThrown } from "./modules/thrown.ts";
export { type Call, type CallEvent, Replay, replayError } from "./replay/replay.ts";
export { runCode, type Services, type Work } from "./run-code.ts";
export { runFunction } from "./run-function.ts";
export type { Link, Outcome } from "./thread/inside.ts";
export { CodeProcess, killGroup } from "./thread/process.ts";
export { CLEAN_UP_MS, CodeThread, type Offers, serving } from "./thread/thread.ts";
