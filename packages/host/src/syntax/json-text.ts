/** Also escapes the C1 controls, which JSON allows and a terminal would obey. */
export function toJsonText(data: unknown, indent?: number): string {
	return JSON.stringify(data, null, indent).replaceAll(
		/[\u007f-\u009f]/g,
		(char) => `\\u00${char.charCodeAt(0).toString(16)}`,
	);
}
