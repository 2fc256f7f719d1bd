import type { JsonObject, JsonValue } from "./json.ts";
import type { SteeringMessage } from "./steering.ts";
import type { ReplyUsage } from "./usage.ts";

export interface ToolCall {
	/** The provider's: reused, or empty. */
	id: string;
	name: string;
	input: JsonObject;
}

/** One message of a conversation, in no provider's format. */
export interface Turn {
	/** A `system` turn is the worker's own, and no transcript shows it. */
	role: "user" | "assistant" | "tool" | "system";
	text: string;
	/** Of a reply. Their results follow it, in this order. */
	toolCalls?: ToolCall[];
	/** Of a tool's result: the tool, the call, and what the tool kept beside its text. */
	name?: string;
	callId?: string;
	isError?: boolean;
	details?: JsonValue;
	/** A reply that sums the conversation up, so that it fits the model's context again. */
	summary?: true;

	// The engine adds the rest.

	/** A guard's question, to which `text` is the person's answer. The model sees neither. */
	question?: string;
	/** The message that gives a task its work. A fresh start has one of its own. */
	opening?: true;
	/** Of an opening: the task whose conversation it continues, as that attempt left it. */
	follows?: { runId: string; taskId: string; attempt: number };
	/** A message that was put in between two requests, and is not one of the plan's own. */
	interjected?: true;
	/** What it passes on to the agent from the people around the run. */
	messages?: SteeringMessage[];
	/** Of a reply. */
	model?: string;
	usage?: ReplyUsage;
	/** When its request was sent, in milliseconds since the epoch. */
	sentAt?: number;
	/** Why a request gave no reply that could be used. The model never sees such a turn. */
	error?: string;
}

/** A turn with whatever its worker needs to go on from it exactly. The engine does not look inside. */
export interface WorkerTurn extends Turn {
	data?: JsonValue;
}

/** A turn as a transcript has it. */
export interface TranscriptTurn extends Turn {
	role: "user" | "assistant" | "tool";
	/** Rises with each turn of a run. */
	id: number;
	/** The attempt's number, from 1. */
	attempt: number;
	at: string;
}

/** What a call is about, such as its command or its file. */
export function subjectOf(input: unknown): string | undefined {
	const { command, pattern, query, url, action, path, question } = Object(input);
	return [command, pattern, query, url, action, path, question].find((v) => typeof v === "string");
}

/** One line, such as `bash: npm test`. */
export function describeActivity(text: string, input?: object): string {
	const line = [text, subjectOf(input)].filter(Boolean).join(": ");
	return line
		.toWellFormed()
		.replace(/[\s\p{Cc}]+/gu, " ")
		.trim();
}

/** The files that stand for a conversation where people expect files: its prompt and its replies. */
export function filesOf(turns: readonly Turn[]): { "task.md"?: string; "output.log"?: string } {
	const prompt = turns.findLast(({ opening }) => opening)?.text;
	const replies = turns.filter(
		({ role, text, summary }) => role === "assistant" && text && !summary,
	);
	return {
		...(prompt !== undefined && { "task.md": prompt }),
		...(replies.length > 0 && { "output.log": replies.map(({ text }) => text).join("\n") }),
	};
}

/** A draft, unless it has become one of the turns, which must have been read after it. */
export function unstored(draft: string, turns: readonly Turn[]): string {
	const last = turns.at(-1);
	return last?.role === "assistant" && last.text.includes(draft) ? "" : draft;
}
