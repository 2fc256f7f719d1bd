import { isJsonObject, type JsonValue } from "@piw/engine";
import { isFilled } from "@piw/tasks/internal";

const LOCATOR_KEYS = ["url", "ref", "source", "href", "uri", "link", "path", "file"];
const CODE = /```.*?```|`[^`\n]*`/gs;
/** A path has a folder or an extension, which tells it from `RFC:9110` or `localhost:3000`. */
const FILE_PLACE = /^([^:]*(?:[/\\][^:]+|\.[a-z]\w*)):(\d+)(?:[-–:]\d+)?$/i;

export interface FilePlace {
	file: string;
	line: number;
}

export function locatorsIn(refs: JsonValue | undefined): string[] {
	return (Array.isArray(refs) ? refs : []).flatMap((ref) => {
		if (!isJsonObject(ref)) return isFilled(ref) ? ref : [];
		const suffix = typeof ref.line === "number" ? `:${ref.line}` : "";
		return LOCATOR_KEYS.flatMap((key) => {
			const value = ref[key];
			return isFilled(value) ? value + (key === "path" || key === "file" ? suffix : "") : [];
		});
	});
}

/** Drops the punctuation of the sentence or the link around a URL, but not its own brackets. */
function trimUrl(found: string): string {
	const count = (text: string, mark: string): number => text.split(mark).length;
	let url = found;
	while (/[.,;:!?\]*'’”]$/.test(url) || (url.endsWith(")") && count(url, ")") > count(url, "(")))
		url = url.slice(0, -1);
	return url;
}

/** The web addresses among some refs, without fragments. */
export function urlsIn(refs: JsonValue | undefined): string[] {
	return locatorsIn(refs)
		.flatMap((locator) => locator.match(/https?:\/\/(?:(?!\]\()[^\s<>"`]){1,2048}/gi) ?? [])
		.map((found) => trimUrl(found).split("#")[0] as string)
		.map((url) => URL.parse(url)?.href ?? url);
}

/** The addresses that a reader of some Markdown could click. Those in code are examples. */
export function linksIn(markdown: string): string[] {
	return urlsIn([markdown.replaceAll(CODE, " ")]);
}

/** The refs of the form `file:line`. */
export function placesIn(refs: JsonValue | undefined): FilePlace[] {
	return locatorsIn(refs).flatMap((locator) => {
		const [, file, line] = FILE_PLACE.exec(locator.trim().slice(0, 1000)) ?? [];
		return file === undefined ? [] : { file, line: Number(line) };
	});
}
