import { hash } from "node:crypto";
import type { ConversationHost } from "@piw/engine/internal";
import type { PiReply, Sdk } from "../pi/sdk.ts";
import type { StreamFunction } from "./exchange.ts";
import {
	asJson,
	callsOf,
	type History,
	type TurnData,
	textIn,
	toTurns,
	toWorkerTurn,
} from "./history.ts";

type Context = Parameters<StreamFunction>[1];

export interface Recorder {
	/** Records what the session has gained since its last message, such as a compaction. */
	flush(): void;
	/** A compaction may take two requests, so each reply is stored before Pi has its entry. */
	keepSummary(context: Context, reply: PiReply): void;
	storedSummary(context: Context): PiReply | undefined;
}

function keyOf({ messages }: Context): string {
	return hash("sha256", JSON.stringify(messages.map(({ content }) => content)), "base64url");
}

/** Hands each of a session's messages to `record`, as soon as it is complete. */
export function recordSession(
	{ agent, sessionManager }: Sdk.AgentSession,
	history: History,
	given: ConversationHost["record"],
	{ checkout, isRepeatable }: { checkout?: string; isRepeatable(tool: string): boolean },
): Recorder {
	if (!given) return { flush() {}, keepSummary() {}, storedSummary: () => undefined };
	const record = given;
	const note = (data: TurnData): void => record(toWorkerTurn({ role: "system", text: "" }, data));
	let lastId = history.entries.at(-1)?.id;
	if (checkout && !history.checkouts.includes(checkout)) note({ checkout });

	function flush(): void {
		const entries: Sdk.FileEntry[] = [];
		let entry = sessionManager.getLeafEntry();
		for (; entry && entry.id !== lastId; entry = sessionManager.getEntry(entry.parentId ?? ""))
			entries.push(entry);
		if (entries.length === 0) return;
		if (lastId === undefined) entries.push(sessionManager.getHeader() as Sdk.SessionHeader);
		lastId = entries[0]?.id;
		for (const turn of toTurns(entries.reverse())) record(turn);
	}

	agent.subscribe(({ type }) => {
		if (type === "message_end") flush();
	});

	// Pi holds a reply's results back until all its calls have ended. One that is still running must
	// not leave the outcome of the others unknown.
	const afterToolCall = agent.afterToolCall;
	agent.afterToolCall = async (context, signal) => {
		const changes = await afterToolCall?.(context, signal);
		const { assistantMessage, toolCall, result } = context;
		const calls = callsOf(assistantMessage);
		if (calls.length > 1 && !isRepeatable(toolCall.name) && !signal?.aborted) {
			const output = {
				content: changes?.content ?? result.content ?? [],
				details: asJson(changes?.details ?? result.details),
				isError: changes?.isError ?? context.isError,
			};
			note({ early: { index: calls.indexOf(toolCall), output } });
		}
		return changes;
	};

	return {
		flush,
		keepSummary(context, reply) {
			const turn = { role: "assistant", text: textIn(reply.content), summary: true } as const;
			record(toWorkerTurn(turn, { summary: { key: keyOf(context), reply } }));
		},
		storedSummary: (context) => history.summaries.get(keyOf(context)),
	};
}
