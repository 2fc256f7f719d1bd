import type { JsonObject, JsonValue } from "@piw/engine";

/** `$`, or `$` followed by `.key` steps. */
export const DOT_PATH = /^\$(\.[^\s.[\]*]+)*$/;

function stepsOf(path: string): string[] {
	return path.split(".").slice(1);
}

/** The value at a dot path, or `undefined` when there is none. */
export function valueAt(root: JsonValue | undefined, path: string): JsonValue | undefined {
	let value = root;
	for (const step of stepsOf(path)) {
		if (typeof value !== "object" || value === null) return;
		const key = Object.hasOwn(value, step)
			? step
			: Object.keys(value).find((other) => other.normalize() === step.normalize());
		if (key === undefined) return;
		value = (value as JsonObject)[key];
	}
	return value;
}

/** A copy of `root` with `value` at a dot path. Missing levels become objects. */
export function withValueAt(root: JsonValue, path: string, value: JsonValue): JsonValue {
	const put = (node: JsonValue | undefined, [step, ...rest]: string[]): JsonValue => {
		if (step === undefined) return value;
		const level = (typeof node === "object" ? { ...node } : {}) as JsonObject;
		return { ...level, [step]: put(Object.hasOwn(level, step) ? level[step] : undefined, rest) };
	};
	return put(root, stepsOf(path));
}
