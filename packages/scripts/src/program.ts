import type { Program } from "@piw/engine/internal";
import { createScriptPlan } from "./plan/script-plan.ts";
import { type ScriptHost, SNAPSHOT, type Snapshot } from "./plan/script-run.ts";

/** A program for `engine.resume`. It needs none of the script's files. */
export function storedScriptProgram(name: string, host: ScriptHost): Program {
	return { name, kind: "script", createPlan: (setup) => createScriptPlan(setup, host) };
}

/** A program for `engine.start`, whose input is a `ScriptInput`. */
export function scriptProgram(snapshot: Snapshot, host: ScriptHost): Program {
	const documents = { [SNAPSHOT]: JSON.stringify(snapshot) };
	return { ...storedScriptProgram(snapshot.script.meta.name, host), documents };
}
