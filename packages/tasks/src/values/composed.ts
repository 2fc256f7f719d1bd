/**
 * A JSON value with its strings and keys in Unicode's composed form. "é" is one character or two,
 * as the program that saved it chose, so values are compared in this form. They are stored as given.
 */
export function composed<T>(value: T): T {
	if (typeof value === "string") return value.normalize() as T;
	if (Array.isArray(value)) return value.map(composed) as T;
	if (typeof value !== "object" || value === null) return value;
	const entries = Object.entries(value).map(([key, item]) => [key.normalize(), composed(item)]);
	return Object.fromEntries(entries);
}
