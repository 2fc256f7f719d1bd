import { isJsonObject } from "@piw/engine";
import { formatPlace, problemsWith, quote, suggest } from "@piw/tasks/internal";
import type * as v from "valibot";

const MAX_PROBLEMS = 20;

/** Models write what is absent as `null`, and requests are often filled from their JSON. */
export function withoutNulls(given: unknown): unknown {
	if (Array.isArray(given)) return given.map(withoutNulls);
	if (!isJsonObject(given)) return given;
	const entries = Object.entries(given).filter(([, value]) => value !== null);
	return Object.fromEntries(entries.map(([key, value]) => [key, withoutNulls(value)]));
}

export function listProblems(shape: v.GenericSchema, value: unknown): string[] {
	return problemsWith(shape, value)
		.slice(0, MAX_PROBLEMS)
		.map(({ at, message }) =>
			at.length > 0 ? `${formatPlace(at).slice(2)}: ${message}` : message,
		);
}

/** Checks what a controller passed to `ctx.member`. It may catch the error. */
export function readArgument<T extends v.GenericSchema>(
	member: string,
	shape: T,
	value: unknown,
): v.InferOutput<T> {
	const problems = listProblems(shape, value);
	if (problems.length > 0) throw new TypeError(`ctx.${member}: ${problems.join(" ")}`);
	return value;
}

/** Looks up a helper or a workflow, which only the spec can declare. */
export function readDeclared<T>(
	member: "helper" | "workflow",
	declared: Record<string, T> = {},
	name: unknown,
): [string, T] {
	const wanted = String(name);
	if (Object.hasOwn(declared, wanted)) return [wanted, declared[wanted] as T];
	throw new TypeError(
		`ctx.${member}: ${quote(wanted)} is not declared in dynamic.${member}s.${suggest(wanted, Object.keys(declared))}`,
	);
}
