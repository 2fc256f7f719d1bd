import type { JsonSchema } from "@piw/engine/internal";
import type { AgentDefinition, Place } from "@piw/tasks/internal";
import type { Condition } from "../spec/field-shapes.ts";
import type { Settings } from "../spec/shape.ts";
import type { CompiledWorkflow, Stage, StageBase } from "./compiled.ts";
import type { CompiledRole } from "./roles.ts";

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
	width?: { usual?: number; most?: number };
	/** These three add files to the snapshot. `code` returns the hash of a module and its imports. */
	code(ref: string, at: Place): string;
	file(ref: string, at: Place): void;
	schema(ref: string, at: Place): Promise<JsonSchema | undefined>;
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

const TESTS = ["exists", "equals", "notEquals", "lengthEquals"] as const;

/** Checks a condition, and gives each leaf the stage id that `resolve` returns for its name. */
export function compileCondition(
	context: AgentContext,
	condition: Condition,
	at: Place,
	resolve: (name: string, at: Place) => string | undefined,
): Condition {
	const parts = (key: string, list: Condition[]): Condition[] =>
		list.map((part, i) => compileCondition(context, part, [...at, key, i], resolve));
	if ("all" in condition) return { all: parts("all", condition.all) };
	if ("any" in condition) return { any: parts("any", condition.any) };

	const { source, stage = source, ...test } = condition;
	const [first, ...ignored] = TESTS.filter((key) => test[key] !== undefined);
	if (!first) context.error(at, `needs one of: ${TESTS.join(", ")}.`);
	for (const key of ignored) context.warn([...at, key], `has no effect beside "${first}".`);
	if (stage === undefined) context.error(at, 'needs a "stage".');
	else if (source !== undefined && source !== stage) {
		context.error([...at, "source"], 'is another name for "stage". Keep one of them.');
	}
	const key = condition.stage === undefined ? "source" : "stage";
	return { ...test, stage: stage && resolve(stage, [...at, key]) };
}
