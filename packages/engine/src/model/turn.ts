import type { JsonObject, JsonValue } from "./json.ts";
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

	/** A message that was put in between two requests, and asks for no answer of its own. */
	interjected?: true;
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
