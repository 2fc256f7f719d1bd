import { distance } from "fastest-levenshtein";

export function clip(text: string, maxChars: number): string {
	return text.length > maxChars ? text.slice(0, maxChars).toWellFormed() : text;
}

export function isFilled(value: unknown): value is string {
	return typeof value === "string" && value.trim() !== "";
}

/** A name as it appears in a message: quoted, escaped and short. */
export function quote(name: string): string {
	return JSON.stringify(name.length > 80 ? `${name.slice(0, 80)}…` : name);
}

/** A sentence, with a space before it, that offers the closest name or else lists a few. */
export function suggest(wrong: string, known: Iterable<string>): string {
	const names = [...known];
	const twin = names.find((name) => name !== wrong && name.normalize() === wrong.normalize());
	if (twin)
		return ` Copy the name from here, where its accents are encoded differently: ${quote(twin)}.`;
	const typed = wrong.slice(0, 80).toLowerCase();
	let best: string | undefined;
	let limit = Math.max(2, Math.floor(typed.length / 3));
	for (const name of names) {
		const edits = distance(typed, name.toLowerCase());
		if (edits > limit || edits >= name.length) continue;
		best = name;
		limit = edits - 1;
	}
	if (best !== undefined) return ` Did you mean ${quote(best)}?`;
	return names.length > 0 && names.length <= 12 ? ` Choose from: ${names.join(", ")}.` : "";
}

/** Fences JSON that came from an agent or a helper. Nothing in it can close the fence. */
export function untrusted(json: string): string {
	return `<untrusted-data>\n${json.replaceAll("<", "\\u003c")}\n</untrusted-data>`;
}

/** Fences text that is to be read as it is, such as a diff. Only the fence's own tag is changed. */
export function untrustedText(text: string): string {
	const safe = text.replaceAll(/<(?=[\s/]{0,20}untrusted-data)/gi, "&lt;");
	return `<untrusted-data>\n${safe}\n</untrusted-data>`;
}
