import type { ToolCall, TranscriptTurn } from "@piw/engine/internal";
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
}

const SUBJECTS = ["command", "pattern", "path", "query", "url"];

function describeCall({ name, input }: ToolCall): string {
	const [[key, value] = [], ...others] = Object.entries(input);
	const isPlain = others.length === 0 && typeof value === "string" && SUBJECTS.includes(key ?? "");
	return `${name} ${isPlain ? value : key === undefined ? "" : JSON.stringify(input)}`.trimEnd();
}

/** Gives a function that takes a task's turns in order. It numbers the replies as they come. */
export function createTranscript(): (turn: TranscriptTurn) => TranscriptEntry {
	let attempt = 1;
	let replies = 0;
	let calls: ToolCall[] = [];
	let model: string | undefined;

	function heading(turn: TranscriptTurn): Pick<TranscriptEntry, "title" | "tone"> {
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
			text: turn.error ?? turn.text,
			calls: toolCalls.map(describeCall),
		};
		attempt = turn.attempt;
		model = turn.model ?? model;
		return entry;
	};
}
