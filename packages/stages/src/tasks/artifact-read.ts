import type { JsonObject, JsonValue, PlanContext } from "@piw/engine";
import { valueAt } from "../json-path.ts";
import { formatSections } from "../output/sections.ts";
import { outputOf } from "../plan/result.ts";
import type { SourceSet } from "../plan/sources.ts";
import type { ArtifactName } from "../spec/field-shapes.ts";
import { quote, suggest } from "../spec/issues.ts";
import { clip } from "./manifest.ts";

export const MAX_READ_BYTES = 50 * 1024;
const MAX_READ_LINES = 2000;

export interface ReadRequest {
	source: string;
	artifact: ArtifactName;
	path?: string;
	maxItems?: number;
	maxChars?: number;
	/** Items to pass over in an array, or characters in anything else. */
	offset?: number;
}

/** A line of `read-ledger.jsonl`. */
export interface LedgerRow extends ReadRequest {
	specId: string;
	returnedBytes: number;
	truncated: boolean;
}

function clipToLimits(text: string): string {
	const fits = new TextEncoder().encodeInto(text, new Uint8Array(MAX_READ_BYTES)).read;
	return text.slice(0, fits).split("\n", MAX_READ_LINES).join("\n");
}

function readWhole(
	whole: string,
	offset: number,
): { text: string; content: string; truncated: boolean } {
	const content = clipToLimits(whole.slice(offset));
	const next = offset + content.length;
	const more = `\n\n[Cut at character ${next} of ${whole.length}. Go on with "offset": ${next}.]`;
	return {
		text: next < whole.length ? content + more : content,
		content,
		truncated: content !== whole,
	};
}

function readPath(
	found: JsonValue,
	{ path = "$", maxItems = Infinity, maxChars = Infinity, offset = 0 }: ReadRequest,
): { text: string; content: string; truncated: boolean } {
	const items = Array.isArray(found) ? found.slice(offset, offset + maxItems) : undefined;
	const json = JSON.stringify(items ?? found);
	const content = clipToLimits(clip(items ? json : json.slice(offset), maxChars));
	const itemsTruncated = Array.isArray(found) && items?.length !== found.length;
	const charsTruncated = content.length < json.length;
	const projection: JsonObject = {
		path,
		valueType: found === null ? "null" : items ? "array" : typeof found,
		...(Array.isArray(found) && {
			totalItems: found.length,
			itemsReturned: items?.length,
			itemsTruncated,
		}),
		originalChars: json.length,
		charsReturned: content.length,
		charsTruncated,
	};
	const body = charsTruncated ? { preview: content } : { value: items ?? found };
	return {
		text: JSON.stringify({ projection, ...body }),
		content,
		truncated: itemsTruncated || charsTruncated,
	};
}

/** Reads one artifact of a source. Throws an error that tells an agent what to ask for instead. */
export function readArtifact(
	context: Pick<PlanContext, "artifacts">,
	sources: SourceSet,
	request: ReadRequest,
): { text: string; row: LedgerRow } {
	const { artifact, path } = request;
	const source = sources.find(request.source);
	if (!source) {
		const names = sources.list.slice(0, 1000).map(({ name }) => name);
		throw new Error(`No source ${quote(request.source)}.${suggest(request.source, names)}`);
	}
	const output = outputOf(source.task);
	if (!output)
		throw new Error(`${quote(source.name)} is ${source.task.status}, so it has no artifacts.`);
	const value =
		artifact === "raw"
			? (context.artifacts(source.task.key)["raw.md"] ?? formatSections(output))
			: output[artifact];

	let result: ReturnType<typeof readWhole>;
	if (path === undefined) {
		if ((request.maxItems ?? request.maxChars) !== undefined) {
			throw new Error(
				'"maxItems" and "maxChars" need a "path". Use "$" for all of control or refs.',
			);
		}
		result = readWhole(
			typeof value === "string" ? value : JSON.stringify(value),
			request.offset ?? 0,
		);
	} else {
		if (typeof value === "string") throw new Error(`${artifact} is text, so it takes no "path".`);
		const found = valueAt(value, path);
		if (found === undefined) {
			const known = Object.keys(value).map((key) => `$.${key}`);
			throw new Error(`${source.name}.${artifact} has nothing at ${path}.${suggest(path, known)}`);
		}
		result = readPath(found, request);
	}
	const { text, content, truncated } = result;
	const returnedBytes = Buffer.byteLength(content);
	return {
		text,
		row: { ...request, source: source.name, specId: source.task.key, returnedBytes, truncated },
	};
}
