// What piw's own packages share. It may change in any release.

export { missingAgents } from "./calls/agents.ts";
export { scriptProgram, storedScriptProgram } from "./plan/script-plan.ts";
export {
	type Called,
	outlineOf,
	phasesOf,
	type ScriptHost,
	type ScriptInput,
	snapshotOf,
} from "./plan/script-run.ts";
export { type PreviewOptions, previewScriptRun } from "./preview.ts";
export { loadScript, parseScript, type Script, ScriptError } from "./source/script.ts";
export { GLOBAL_TYPES, starterScript } from "./source/starter.ts";
