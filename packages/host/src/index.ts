export { VERIFICATION_OUTCOMES } from "@piw/workflows";
export { peekFlags } from "./commands/execute.ts";
export type { HostRun, RunTerms, StartRequest } from "./embedding.ts";
export { createHost, type Host, printNotifications } from "./host.ts";
export {
	listWorkflows,
	type ResolvedWorkflowRef,
	resolveWorkflowRef,
	type WorkflowEntry,
} from "./kinds/lookup.ts";
export type { DueRun } from "./operations/continue.ts";
export type { Settings } from "./project/settings.ts";
export { storePathOf } from "./project/store.ts";
export type { CommandResult } from "./syntax/command.ts";
export type { Completion } from "./syntax/complete.ts";
