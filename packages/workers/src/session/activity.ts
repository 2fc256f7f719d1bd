import { subjectOf } from "@piw/engine/internal";
import type { Sdk } from "../pi/sdk.ts";

const MAX_CHARS = 100;
/** How often unchanged work is reported again, to show that it goes on. */
const REPEAT_MS = 5_000;

type Watched = "message_update" | `tool_execution_${"start" | "update" | "end"}`;
export type ActivityEvent =
	| Extract<Sdk.AgentSessionEvent, { type: Watched }>
	| { type: Exclude<Sdk.AgentSessionEvent["type"], Watched> };

function describeCall(name: string, input: unknown): string {
	const line = [name, subjectOf(input)].filter(Boolean).join(": ").slice(0, MAX_CHARS);
	return line
		.toWellFormed()
		.replace(/[\s\p{Cc}]+/gu, " ")
		.trim();
}

/** Turns Pi's events into a few words on what its agent is doing, such as `bash: npm test`. */
export function watchActivity(onActivity: (text: string) => void): (event: ActivityEvent) => void {
	const calls: { id: string; text: string }[] = [];
	let last = { text: "", at: 0 };
	const report = (text: string | undefined): void => {
		if (!text || (text === last.text && performance.now() - last.at < REPEAT_MS)) return;
		last = { text, at: performance.now() };
		onActivity(text);
	};
	return (event) => {
		if (event.type === "message_update") {
			const { type } = event.assistantMessageEvent;
			if (type.startsWith("thinking_")) report("thinking");
			else if (type.startsWith("toolcall_")) report("writing a tool call");
			else last.text = "";
		} else if (event.type === "tool_execution_start") {
			calls.push({ id: event.toolCallId, text: describeCall(event.toolName, event.args) });
			report(calls[0]?.text);
		} else if (event.type === "tool_execution_update") {
			report(calls[0]?.text);
		} else if (event.type === "tool_execution_end") {
			const at = calls.findIndex(({ id }) => id === event.toolCallId);
			if (at >= 0) calls.splice(at, 1);
			report(calls[0]?.text);
		} else if (event.type === "compaction_start") {
			report("compacting the conversation");
		} else if (event.type === "turn_start") {
			calls.length = 0;
			last.text = "";
		}
	};
}
