import type { Condition } from "../spec/field-shapes.ts";
import type { Place } from "../spec/issues.ts";
import type { AgentContext } from "./context.ts";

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
