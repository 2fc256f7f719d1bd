import type { AgentDefinition } from "../agents/discovery.ts";
import type { CompiledRole } from "../agents/roles.ts";
import type { ControlSchema } from "../spec/control-schema.ts";
import type { Place } from "../spec/issues.ts";
import type { Settings } from "../spec/shape.ts";
import type { CompiledWorkflow, Stage, StageBase } from "./compiled.ts";

/** Settings at one level of a spec. */
export interface Layer {
	settings: Settings;
	at: Place;
}

/** What it takes to compile an agent. It needs no files, so it also serves while a run goes on. */
export interface AgentContext {
	agents: readonly AgentDefinition[];
	roles: readonly CompiledRole[];
	error(at: Place, message: string): void;
	warn(at: Place, message: string): void;
}

/** Compiling goes on after an error, so that one pass finds them all. */
export interface CompileContext extends AgentContext {
	/** The stages and dags compiled so far. */
	stages: Map<string, Stage>;
	dags: CompiledWorkflow["dags"];
	/** These three add files to the snapshot. `code` returns the hash of a module and its imports. */
	code(ref: string, at: Place): string;
	file(ref: string, at: Place): void;
	schema(ref: string, at: Place): Promise<ControlSchema | undefined>;
}

/** Where a stage stands, once its edges are resolved. */
export interface Position {
	base: StageBase;
	at: Place;
	/** From `defaults`, through its containers, to the stage itself. */
	layers: Layer[];
}

/** The value of a setting at the innermost level that has one. */
export function setting<K extends keyof Settings>(
	layers: readonly Layer[],
	key: K,
): { value: Settings[K]; at: Place } {
	const layer = layers.findLast(({ settings }) => settings[key] !== undefined);
	return {
		value: layer?.settings[key],
		at: layer ? [...layer.at, key] : (layers.at(-1)?.at ?? []),
	};
}

export function warnUnused(
	context: AgentContext,
	spec: object,
	at: Place,
	kind: string,
	keys: readonly string[],
): void {
	for (const key of keys) {
		if (key in spec) context.warn([...at, key], `has no effect on a ${kind} stage.`);
	}
}
