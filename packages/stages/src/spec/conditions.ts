import { isDeepStrictEqual } from "node:util";
import type { JsonValue } from "@piw/engine";
import { composed, valueAt } from "@piw/tasks/internal";
import type { Condition, ConditionLeaf } from "./field-shapes.ts";

export function leavesOf(condition: Condition | undefined): ConditionLeaf[] {
	if (!condition) return [];
	if ("all" in condition) return condition.all.flatMap(leavesOf);
	return "any" in condition ? condition.any.flatMap(leavesOf) : [condition];
}

export function lengthOf(value: JsonValue | undefined): number | undefined {
	return Array.isArray(value) || typeof value === "string" ? value.length : undefined;
}

/** Evaluates `until` or `when`. A missing value fails every test but `exists: false`. */
export function holds(
	condition: Condition,
	controlOf: (stageId: string) => JsonValue | undefined,
): boolean {
	if ("all" in condition) return condition.all.every((part) => holds(part, controlOf));
	if ("any" in condition) return condition.any.some((part) => holds(part, controlOf));
	const value = valueAt(controlOf(condition.stage ?? ""), condition.path);
	if (condition.exists !== undefined) return condition.exists === (value !== undefined);
	if (value === undefined) return false;
	const equals = (other: JsonValue): boolean => isDeepStrictEqual(composed(value), composed(other));
	if (condition.equals !== undefined) return equals(condition.equals);
	if (condition.notEquals !== undefined) return !equals(condition.notEquals);
	return lengthOf(value) === condition.lengthEquals;
}
