import type { JsonObject, JsonValue, ToolCall, Turn, WorkerTurn } from "@piw/engine/internal";
import type { PiReply, Sdk } from "../pi/sdk.ts";

// Pi's session entries as turns, and back. What a turn says in the open is left out of its `data`,
// so that each text is stored once.

type Entry = Sdk.FileEntry;
export type PiMessage = Sdk.SessionMessageEntry["message"];
export type PiToolResult = Extract<PiMessage, { role: "toolResult" }>;
export type ToolOutput = Pick<PiToolResult, "content" | "details" | "isError">;
type PiCall = Extract<PiReply["content"][number], { type: "toolCall" }>;
type Block = { type: string; text?: string; arguments?: unknown };

/** What this worker keeps with a turn. */
export interface TurnData {
	/** The session's entries since the last turn. The turn's own comes last, if it has one. */
	entries?: Entry[];
	/** Where the conversation works from here on. */
	checkout?: string;
	/** The result of a call that ended while others of its reply were still running. */
	early?: { index: number; output: ToolOutput };
	/** A reply that Pi asked for on the way to a compaction, and the hash of that request. */
	summary?: { key: string; reply: PiReply };
}

/** A conversation, as its stored turns give it. */
export interface History {
	/** Empty if there is nothing to go on from. */
	entries: Entry[];
	checkouts: string[];
	/** Of the last reply's calls, by position. */
	early: Map<number, ToolOutput>;
	summaries: Map<string, PiReply>;
}

export function textIn(content: string | readonly Block[]): string {
	if (typeof content === "string") return content;
	return content.map((block) => (block.type === "text" ? block.text : "")).join("");
}

export function callsOf({ content }: PiReply): PiCall[] {
	return content.filter((block) => block.type === "toolCall");
}

export function hasFailed({ stopReason }: PiReply): boolean {
	return stopReason === "error" || stopReason === "aborted";
}

/** An extension's tool may keep anything in `details`. */
export function asJson(value: unknown): JsonValue | undefined {
	try {
		return JSON.parse(JSON.stringify(value));
	} catch {
		return undefined;
	}
}

function lean(content: string | readonly Block[], text: string): unknown {
	if (typeof content === "string") return content;
	return content.map((block) => {
		if (block.type === "toolCall") return { ...block, arguments: null };
		return block.type === "text" && block.text === text ? { ...block, text: null } : block;
	});
}

function split(message: PiMessage): [Turn, rest: object] | undefined {
	if (message.role === "system") {
		// Equal prompts make equal turns, which the store keeps once.
		const { timestamp, ...prompt } = message;
		return [{ role: "system", text: JSON.stringify(prompt) }, { timestamp }];
	}
	if (message.role !== "user" && message.role !== "assistant" && message.role !== "toolResult")
		return undefined;
	const text = textIn(message.content);
	const rest = { ...message, content: lean(message.content, text) };
	if (message.role === "user") return [{ role: "user", text }, rest];
	if (message.role === "toolResult") {
		const { toolName: name, toolCallId: callId, isError } = message;
		const details = message.details === undefined ? undefined : asJson(message.details);
		const turn: Turn = { role: "tool", text, name, callId, isError, details };
		return [turn, { ...rest, details: undefined }];
	}
	// The engine has noted the failure already.
	if (hasFailed(message)) return undefined;
	const toolCalls = callsOf(message).map(
		({ id, name, arguments: input }): ToolCall => ({ id, name, input: input as JsonObject }),
	);
	return [{ role: "assistant", text, ...(toolCalls.length > 0 && { toolCalls }) }, rest];
}

/** A message of Pi's as a transcript shows it. */
export function toTurn(message: PiMessage): Turn | undefined {
	return split(message)?.[0];
}

function join(turn: Turn, rest: PiMessage): PiMessage {
	if (turn.role === "system") return { ...JSON.parse(turn.text), ...rest };
	const { content } = rest as { content: string | Block[] };
	const inputs = (turn.toolCalls ?? []).map(({ input }) => input);
	const whole = (block: Block): Block => {
		if (block.type === "toolCall") return { ...block, arguments: inputs.shift() };
		return block.text === null ? { ...block, text: turn.text } : block;
	};
	return {
		...rest,
		content: typeof content === "string" ? content : content.map(whole),
		...(turn.details !== undefined && { details: turn.details }),
	} as PiMessage;
}

export function toWorkerTurn(turn: Turn, data: TurnData): WorkerTurn {
	return { ...turn, data: data as JsonValue };
}

/** One turn for each message. Other entries go with the message after them, if there is one. */
export function toTurns(entries: readonly Entry[]): WorkerTurn[] {
	const turns: WorkerTurn[] = [];
	let before: Entry[] = [];
	for (const entry of entries) {
		const parts = entry.type === "message" ? split(entry.message) : undefined;
		if (!parts) {
			before.push(entry);
			continue;
		}
		const [turn, message] = parts;
		turns.push(toWorkerTurn(turn, { entries: [...before, { ...entry, message } as Entry] }));
		before = [];
	}
	if (before.length > 0)
		turns.push(toWorkerTurn({ role: "system", text: "" }, { entries: before }));
	return turns;
}

/** The engine answers the calls that an earlier task left open. Such a turn has no entry of Pi's. */
function suppliedResult(turn: Turn, parent: Sdk.SessionEntry): Entry {
	const message: PiToolResult = {
		role: "toolResult",
		toolCallId: turn.callId ?? "",
		toolName: turn.name ?? "",
		content: [{ type: "text", text: turn.text }],
		isError: turn.isError === true,
		timestamp: Date.parse(parent.timestamp),
	};
	const { id: parentId, timestamp } = parent;
	return { type: "message", id: `${parentId}+`, parentId, timestamp, message };
}

export function readHistory(turns: readonly WorkerTurn[] = []): History {
	const history: History = { entries: [], checkouts: [], early: new Map(), summaries: new Map() };
	for (const turn of turns) {
		const { entries = [], checkout, early, summary }: TurnData = Object(turn.data);
		if (checkout) history.checkouts.push(checkout);
		if (early) history.early.set(early.index, early.output);
		if (summary) history.summaries.set(summary.key, summary.reply);
		else if (turn.role === "assistant") history.early.clear();
		if (entries[0]?.type === "session") history.entries = [];
		else if (history.entries.length === 0) continue;

		const last = entries.at(-1);
		if (last?.type === "message" && (turn.role !== "system" || turn.text !== "")) {
			history.entries.push(...entries.slice(0, -1), { ...last, message: join(turn, last.message) });
		} else if (turn.role === "tool") {
			history.entries.push(suppliedResult(turn, history.entries.at(-1) as Sdk.SessionEntry));
		} else {
			history.entries.push(...entries);
		}
	}
	return history;
}
