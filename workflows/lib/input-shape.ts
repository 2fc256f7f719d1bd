import * as v from "valibot";

// Each message completes a sentence that begins with the field's name, and none repeats the value.

export const text = () =>
	v.pipe(v.string("must be text"), v.trim(), v.nonEmpty("must not be blank"));

export function numberFrom(min: number, max: number) {
	const rule = `must be a number from ${min} to ${max}`;
	return v.pipe(v.number(rule), v.minValue(min, rule), v.maxValue(max, rule));
}

export const wholeNumberFrom = (min: number, max: number) =>
	v.pipe(numberFrom(min, max), v.integer("must be a whole number"));

export function fields<const Entries extends v.ObjectEntries>(entries: Entries) {
	return v.strictObject(entries, ({ expected }) => {
		if (expected === "Object") return "must be a JSON object";
		if (expected !== "never") return "is required";
		return `is not a known field (known: ${Object.keys(entries).join(", ")})`;
	});
}

/** Returns the value with its defaults, or throws one error that lists every problem. */
export function readShape<Output>(
	shape: v.GenericSchema<unknown, Output>,
	value: unknown,
	name: string,
): Output {
	const result = v.safeParse(shape, value);
	if (result.success) return result.output;
	const problems = result.issues.map((issue) => `${v.getDotPath(issue) ?? name} ${issue.message}`);
	throw new Error(problems.join("; "));
}
