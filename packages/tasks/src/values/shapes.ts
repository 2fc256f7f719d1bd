import { isJsonObject, type JsonValue, THINKING_LEVELS } from "@piw/engine/internal";
import * as v from "valibot";
import { DOT_PATH } from "./dot-path.ts";
import { quote, suggest } from "./text.ts";

/** Keys and indexes, from the root of a JSON document. */
export type Place = readonly (string | number)[];

export interface Problem {
	at: Place;
	message: string;
}

export function formatPlace(place: Place): string {
	const step = (key: string | number): string =>
		typeof key === "string" && /^[\w$-]+$/.test(key) ? `.${key}` : `[${JSON.stringify(key)}]`;
	return `$${place.map(step).join("")}`;
}

/**
 * Has the type and the JSON Schema of `whole`, but validates with the schema that `pick` chooses
 * for the input. That gives one precise message where a union would list every alternative.
 */
export function picking<T extends v.GenericSchema>(
	whole: T,
	pick: (input: unknown) => v.GenericSchema,
): T {
	const run: v.GenericSchema["~run"] = (dataset, config) =>
		pick(dataset.value)["~run"](dataset, config);
	return { ...whole, "~run": run };
}

const MAX_UNKNOWN_KEYS = 100;

const notAnObject = v.never("must be an object.");

/** An object that reports each unknown key. `refused` explains keys that are not just typos. */
export function closed<const T extends v.ObjectEntries>(
	entries: T,
	refused: Record<string, string> = {},
): v.StrictObjectSchema<T, undefined> {
	const explain = (key: string): string =>
		Object.hasOwn(refused, key)
			? `${quote(key)} ${refused[key]}`
			: `unknown key ${quote(key)}.${suggest(key, Object.keys(entries))}`;
	return picking(v.strictObject(entries), (input) => {
		if (!isJsonObject(input)) return notAnObject;
		const unknown = Object.keys(input)
			.filter((key) => !Object.hasOwn(entries, key))
			.slice(0, MAX_UNKNOWN_KEYS);
		const refusals = Object.fromEntries(unknown.map((key) => [key, v.never(explain(key))]));
		return v.object({ ...entries, ...refusals }, "is required.");
	});
}

export function oneOf<const T extends readonly string[]>(
	options: T,
	refused: Record<string, string> = {},
): v.PicklistSchema<T, v.ErrorMessage<v.PicklistIssue>> {
	return v.picklist(options, ({ input }) => {
		if (typeof input !== "string") return `must be one of: ${options.join(", ")}.`;
		if (Object.hasOwn(refused, input)) return `${quote(input)} ${refused[input]}`;
		return `${quote(input)} is not allowed here.${suggest(input, options)}`;
	});
}

export function listOf<T extends v.GenericSchema>(item: T): v.ArraySchema<T, string> {
	return v.array(item, "must be an array.");
}

export function mapOf<T extends v.GenericSchema>(
	key: v.GenericSchema<string>,
	value: T,
): v.GenericSchema<Record<string, v.InferOutput<T>>> {
	const record = v.record(key, value) as v.GenericSchema<Record<string, v.InferOutput<T>>>;
	return picking(record, (input) => (isJsonObject(input) ? record : notAnObject));
}

/** A string, or else `other`. */
export function stringOr<T extends v.GenericSchema>(
	string: v.GenericSchema<string>,
	other: T,
): v.UnionSchema<[v.GenericSchema<string>, T], undefined> {
	return picking(v.union([string, other]), (input) =>
		typeof input === "object" && input !== null ? other : string,
	);
}

/** Adds the cause to `message` when the value is right but for its quotes. */
function unquoted(message: string): (issue: { input: unknown }) => string {
	return ({ input }) =>
		typeof input === "string" && /^(\d+|true|false)$/.test(input)
			? `${message} Write it without quotes.`
			: message;
}

export const anyText = v.string("must be a string.");
export const text = v.pipe(anyText, v.regex(/\S/, "must not be empty."));
export const flag = v.boolean(unquoted("must be true or false."));
export const anyJson = v.unknown() as v.GenericSchema<unknown, JsonValue>;

const POSITIVE = "must be a positive integer.";
export const count = v.pipe(
	v.number(unquoted(POSITIVE)),
	v.integer(POSITIVE),
	v.minValue(1, POSITIVE),
);

const WHOLE = "must be an integer, 0 or more.";
export const countFromZero = v.pipe(
	v.number(unquoted(WHOLE)),
	v.integer(WHOLE),
	v.minValue(0, WHOLE),
);

export const dotPath = v.pipe(
	anyText,
	v.regex(DOT_PATH, 'must be a dot path such as "$.items". [n], [*] and [a:b] are not supported.'),
);

export const thinking = oneOf(THINKING_LEVELS, { max: 'is not supported. Use "xhigh".' });

/** Every way in which `input` departs from a shape, one for each place. */
export function problemsWith(shape: v.GenericSchema, input: unknown): Problem[] {
	const { issues = [] } = v.safeParse(shape, input, { abortPipeEarly: true });
	return issues.map(({ path = [], message }) => ({
		at: path.map((step) => step.key as string | number),
		message,
	}));
}

/** A runner's label, whose letter case does not count. */
export const runsOn = v.pipe(
	anyText,
	v.regex(/^[\w.-]{1,63}$/, 'must be one label of a runner, such as "gpu", or else "local".'),
);
