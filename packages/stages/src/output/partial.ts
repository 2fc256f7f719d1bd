import { isJsonObject, type JsonObject, type JsonValue } from "@piw/engine";
import { indexOutsideStrings } from "./sections.ts";

export type PartialItems = { path: string; items: JsonObject[] };

const OPEN = "<partial-control>";
const CLOSE = "</partial-control>";

function parseBlock(body: string, paths: readonly string[]): PartialItems | undefined {
	let block: JsonValue;
	try {
		block = JSON.parse(body);
	} catch {
		return undefined;
	}
	if (!isJsonObject(block) || block.schema !== "workflow-partial-output-v1") return undefined;
	const path = paths.find((declared) => declared === block.path);
	if (path === undefined || !Array.isArray(block.items)) return undefined;
	const items = block.items.filter(isJsonObject);
	return { path, items: items.filter(({ id }) => typeof id === "string" && id.trim() !== "") };
}

/**
 * Finds early items in one reply as it streams. A block that breaks the rules is passed over, so
 * its items wait for the final control. Once that begins, tags are only being quoted.
 */
export function createPartialScanner(
	paths: readonly string[],
	publish: (found: PartialItems) => void,
): (delta: string) => void {
	let pending = "";
	let recent = "";
	let finished = false;
	return (delta) => {
		if (finished) return;
		pending += delta;
		const window = recent + delta;
		recent = window.slice(1 - CLOSE.length);
		if (!window.includes(CLOSE)) return;
		for (;;) {
			const start = pending.indexOf(OPEN);
			finished = (start < 0 ? pending : pending.slice(0, start)).includes("<control>");
			const end = start < 0 || finished ? -1 : indexOutsideStrings(pending, CLOSE, start);
			if (end < 0) return;
			const found = parseBlock(pending.slice(start + OPEN.length, end), paths);
			if (found) publish(found);
			pending = pending.slice(end + CLOSE.length);
		}
	};
}
