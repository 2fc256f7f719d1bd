import {
	type AgentOptions,
	type Attempt,
	isJsonObject,
	type JsonObject,
	mendJson,
} from "@piw/engine/internal";
import { assertJson } from "@piw/updates-core";
import { valueAt, withValueAt } from "../values/dot-path.ts";
import type { OutputContract } from "./contract.ts";

export type PartialItems = { path: string; items: JsonObject[] };

const SCHEMA = "workflow-partial-output-v1";
const OPEN = "<partial-control>";
const CLOSE = "</partial-control>";

function parseBlock(body: string, paths: readonly string[]): PartialItems | undefined {
	const read = mendJson(body);
	const block = "value" in read ? read.value : null;
	try {
		assertJson(block, "block");
	} catch {
		return undefined;
	}
	if (!isJsonObject(block) || (block.schema ?? SCHEMA) !== SCHEMA) return undefined;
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
	/** What has come since the opening tag, while a block is open. */
	let body: string | undefined;
	/** What has come since the last `<`, while that may still be a tag. */
	let tag = "";
	let inString = false;
	let escaped = false;
	let finished = false;
	/** Inside the reasoning that some models write first, where items are only drafts. */
	let isThinking = false;

	function take(char: string): void {
		if (body !== undefined) body += char;
		if (inString) {
			// No JSON string spans lines, so a stray quote does not hide the blocks after it.
			inString = char !== "\n" && (escaped || char !== '"');
			escaped = inString && !escaped && char === "\\";
			return;
		}
		inString = body !== undefined && char === '"';
		if (char === "<") tag = char;
		else tag = tag !== "" && tag.length < CLOSE.length ? tag + char : "";
		if (char !== ">") return;
		if (body === undefined && /^<\/?(think|thinking|reasoning)>$/.test(tag))
			isThinking = tag[1] !== "/";
		if (isThinking) return;
		if (tag === OPEN) body = "";
		else if (tag === "<control>") finished = true;
		else if (tag === CLOSE && body !== undefined) {
			const found = parseBlock(body.slice(0, -CLOSE.length), paths);
			body = undefined;
			if (found) publish(found);
		}
	}

	return (delta) => {
		for (let at = 0; at < delta.length && !finished; at++) take(delta.charAt(at));
	};
}

/** Signals the plan with each block of early items, as a conversation streams. */
export function watchForItems(
	paths: readonly string[],
	contract: Pick<OutputContract, "tidy">,
	attempt: Pick<Attempt, "signalPlan">,
): AgentOptions["onText"] {
	if (paths.length === 0) return undefined;
	let current: { reply: number; scan(delta: string): void } | undefined;
	return (delta, reply) => {
		if (current?.reply !== reply) {
			const scan = createPartialScanner(paths, ({ path, items }) => {
				// They are compared with the final items, so they must be mended as those will be.
				const tidy = valueAt(contract.tidy(withValueAt({}, path, items) as JsonObject), path) ?? [];
				// A signal is refused only when the attempt is over, and then the items no longer matter.
				attempt.signalPlan({ path, items: tidy }).catch(() => {});
			});
			current = { reply, scan };
		}
		current.scan(delta);
	};
}
