/** The first `maxChars` of a text, without cutting a surrogate pair in two. */
export function clip(text: string, maxChars: number): string {
	if (text.length <= maxChars) return text;
	const splitsPair = (text.codePointAt(maxChars - 1) ?? 0) > 0xffff;
	return text.slice(0, splitsPair ? maxChars - 1 : maxChars);
}

export function oneLine(text: string, maxChars: number): string {
	return clip(text.replace(/[\s\p{Cc}]+/gu, " ").trim(), maxChars);
}
