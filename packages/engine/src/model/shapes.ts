import * as v from "valibot";
import { WorkflowError, type WorkflowErrorCode } from "./errors.ts";

// The pieces from which the authoring API's schemas are built. Each message completes a sentence
// that begins with the field's path, and none repeats the value, which may be private.

export const callback = () => v.function("must be a function");
export const text = () =>
	v.pipe(
		v.string("must be a string"),
		v.check((value) => value.trim() !== "", "must not be blank"),
	);
/** What the system can hand to a command. */
export const argument = () =>
	v.pipe(v.string("must be a string"), v.excludes("\0", "must not hold a NUL character"));
export const flag = () => v.boolean("must be true or false");
export const positive = () =>
	v.pipe(
		v.number("must be a number"),
		v.finite("must be finite"),
		v.gtValue(0, "must be above zero"),
	);
export const count = (max = Number.MAX_SAFE_INTEGER) =>
	v.pipe(
		positive(),
		v.integer("must be a whole number"),
		v.maxValue(max, `must be at most ${max}`),
	);
export const identifier = () =>
	v.pipe(
		v.string("must be a string"),
		v.regex(
			/^(?!__proto__$)[A-Za-z_][A-Za-z0-9_-]*$/,
			"must be an id: a letter or _, then letters, digits, _ or -",
		),
	);
export const oneOf = <const Options extends readonly string[]>(options: Options) =>
	v.picklist(options, `must be one of ${options.join(", ")}`);
export const list = <Item extends v.GenericSchema>(item: Item) => v.array(item, "must be an array");
export const byId = <Item extends v.GenericSchema>(item: Item) =>
	v.record(identifier(), item, "must be an object");

export function fields<const Entries extends v.ObjectEntries>(entries: Entries) {
	return v.strictObject(entries, (issue) => {
		if (issue.expected === "Object") return "must be an object";
		if (issue.expected !== "never") return "is required";
		return `is not a known field (known: ${Object.keys(entries).join(", ")})`;
	});
}

/** Throws one error that lists every problem. */
export function checkShape(
	schema: v.GenericSchema,
	value: unknown,
	subject: string,
	code: WorkflowErrorCode = "invalid_workflow",
): void {
	const { issues } = v.safeParse(schema, value);
	if (!issues) return;
	const problems = issues.map((issue) => `${v.getDotPath(issue) ?? "it"} ${issue.message}`);
	throw new WorkflowError(code, `${subject}: ${problems.join("; ")}`);
}
