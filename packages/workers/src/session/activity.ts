import type { ConversationHost } from "@piw/engine/internal";
import type { Sdk } from "../pi/sdk.ts";

const MAX_CHARS = 100;
/** How often unchanged work is reported again, to show that it goes on. */
const REPEAT_MS = 5_000;

type Watched = "message_update" | `tool_execution_${"start" | "update" | "end"}`;
export type ActivityEvent =
	| Extract<Sdk.AgentSessionEvent, { type: Watched }>
	| { type: Exclude<Sdk.AgentSessionEvent["type"], Watched> };

type Activity = Parameters<ConversationHost["onActivity"]>;

/** A call's input may hold a whole file, and may have to cross to another process. */
function shorten(input: unknown): Record<string, string> {
	const texts = Object.entries(Object(input)).filter(([, value]) => typeof value === "string");
	return Object.fromEntries(texts.map(([key, text]) => [key, String(text).slice(0, MAX_CHARS)]));
}

/** Turns Pi's events into reports of what its agent is doing. */
export function watchActivity(
	onActivity: ConversationHost["onActivity"],
): (event: ActivityEvent) => void {
	const calls: { id: string; activity: Activity }[] = [];
	let last = { text: "", at: 0 };
	const report = (...activity: Activity): void => {
		const text = JSON.stringify(activity);
		if (text === last.text && performance.now() - last.at < REPEAT_MS) return;
		last = { text, at: performance.now() };
		onActivity(...activity);
	};
	const reportOldest = (): void => calls[0] && report(...calls[0].activity);
	return (event) => {
		if (event.type === "message_update") {
			const { type } = event.assistantMessageEvent;
			if (type.startsWith("thinking_")) report("thinking");
			else if (type.startsWith("toolcall_")) report("writing a tool call");
			else last.text = "";
		} else if (event.type === "tool_execution_start") {
			calls.push({ id: event.toolCallId, activity: [event.toolName, shorten(event.args)] });
			reportOldest();
		} else if (event.type === "tool_execution_update") {
			reportOldest();
		} else if (event.type === "tool_execution_end") {
			const at = calls.findIndex(({ id }) => id === event.toolCallId);
			if (at >= 0) calls.splice(at, 1);
			reportOldest();
		} else if (event.type === "compaction_start") {
			report("compacting the conversation");
		} else if (event.type === "turn_start") {
			calls.length = 0;
			last.text = "";
		}
	};
}
