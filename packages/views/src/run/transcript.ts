import type { Speaker, ToolCall, TranscriptTurn } from "@piw/engine/internal";
import { dotted, formatTokens, formatUsd } from "../style/figures.ts";
import type { Tone } from "../style/theme.ts";
import { safeLine } from "../style/untrusted.ts";

/** One turn, as any display shows it. Only `title` and `facts` are safe as they are. */
export interface TranscriptEntry {
	/** Set on the first turn of each attempt but the first. */
	attempt?: number;
	title: string;
	tone?: Tone;
	facts: string;
	/** A tool's result hangs under its reply. */
	isResult: boolean;
	text: string;
	calls: string[];
	/** It is long and of piw's making, so a display may show only its start. */
	isFolded: boolean;
	/** What people said with this turn. One that is nothing else has no title and no text. */
	messages: { title: string; text: string }[];
}

export function titleOfMessage(by: Speaker): string {
	return by === "person" ? "Your message" : "Message from a model";
}

const SUBJECTS = ["command", "pattern", "path", "query", "url"];

function describeCall({ name, input }: ToolCall): string {
	const [[key, value] = [], ...others] = Object.entries(input);
	const isPlain = others.length === 0 && typeof value === "string" && SUBJECTS.includes(key ?? "");
	return `${name} ${isPlain ? value : key === undefined ? "" : JSON.stringify(input)}`.trimEnd();
}

const isOnlyMessages = ({ interjected, messages, question }: TranscriptTurn): boolean =>
	question !== undefined || (interjected === true && messages !== undefined);

function messagesOf({
	question,
	text,
	messages = [],
}: TranscriptTurn): TranscriptEntry["messages"] {
	if (question === undefined)
		return messages.map(({ by, text }) => ({ title: titleOfMessage(by), text }));
	return [
		{ title: "Question from a guard", text: question },
		{ title: "Answer", text },
	];
}

/** Gives a function that takes a task's turns in order. It numbers the replies as they come. */
export function createTranscript(): (turn: TranscriptTurn) => TranscriptEntry {
	let attempt = 1;
	let replies = 0;
	let calls: ToolCall[] = [];
	let model: string | undefined;

	function heading(turn: TranscriptTurn): Pick<TranscriptEntry, "title" | "tone"> {
		if (isOnlyMessages(turn)) return { title: "" };
		if (turn.follows) return { title: "Follow-up" };
		if (turn.role === "user") return { title: turn.interjected ? "Message" : "Prompt" };
		if (turn.role === "tool") {
			const call = calls.shift();
			const title = safeLine(call ? describeCall(call) : (turn.name ?? ""), 60);
			return turn.isError ? { title: `✗ ${title}`, tone: "error" } : { title: `← ${title}` };
		}
		if (turn.error !== undefined) return { title: "No reply", tone: "warning" };
		if (turn.summary) return { title: "Summary" };
		calls = [...(turn.toolCalls ?? [])];
		return { title: `Reply ${++replies}` };
	}

	return (turn) => {
		const { usage, toolCalls = [] } = turn;
		const about = usage?.estimated ? "about " : "";
		const entry = {
			...(turn.attempt !== attempt && { attempt: turn.attempt }),
			...heading(turn),
			facts: dotted(
				turn.model !== model && safeLine(turn.model ?? ""),
				!!usage?.costUsd && about + formatUsd(usage.costUsd),
				!!usage?.tokens && `${about}${formatTokens(usage.tokens)} tokens`,
			),
			isResult: turn.role === "tool",
			text: isOnlyMessages(turn) ? "" : (turn.error ?? turn.text),
			isFolded: turn.role !== "assistant" || turn.summary === true,
			messages: messagesOf(turn),
			calls: toolCalls.map(describeCall),
		};
		attempt = turn.attempt;
		model = turn.model ?? model;
		return entry;
	};
}
