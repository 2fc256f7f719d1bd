/** Callers in JavaScript have no compiler to catch a misspelt option. */
export function checkOptions(owner: string, options: unknown, names: readonly string[]): void {
	const isObject = typeof options === "object" && options !== null;
	const unknown = isObject ? Object.keys(options).find((name) => !names.includes(name)) : undefined;
	if (isObject && unknown === undefined) return;
	const problem = isObject ? `has no option ${JSON.stringify(unknown)}` : "takes an object";
	throw new TypeError(`${owner}() ${problem}: its options are ${names.join(", ")}`);
}
