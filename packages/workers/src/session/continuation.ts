import type { PiReply, Sdk } from "../pi/sdk.ts";
import {
	callsOf,
	type History,
	hasFailed,
	type PiMessage,
	type PiToolResult,
	type ToolOutput,
} from "./history.ts";
import type { SteadyPrompt } from "./steady-prompt.ts";

/** The engine has its own words for this, which code that runs in a Pi child cannot import. */
const OUTCOME_UNKNOWN =
	"This call was interrupted, and its outcome is unknown: it may or may not have happened, in whole or in part. It was not run again. Check before you repeat it.";

/** The stored reply that Pi's loop is being taken through again. */
interface Replay {
	reply: PiReply;
	entryId: string;
	results: { id: string; message: PiToolResult }[];
}

export interface Continuation {
	/**
	 * Makes Pi's next run go on from the history, and drop the prompt that it is given. If there is
	 * nothing left to do, it gives the last reply instead.
	 */
	prepare(): PiReply | undefined;
	/** The reply to give in place of the next request, if there is one. */
	takeReply(): PiReply | undefined;
}

interface ContinuationOptions {
	steady: SteadyPrompt;
	/** Whether a call of this tool that has no result may run now. */
	mayRun(tool: string): boolean;
}

/** The last reply and its results, unless the conversation has moved on from them. */
function lastStep(entries: readonly Sdk.SessionEntry[]): Replay | undefined {
	const results: Replay["results"] = [];
	for (const entry of entries.toReversed()) {
		if (entry.type === "compaction" || entry.type === "context_edit") return undefined;
		if (entry.type !== "message") continue;
		const { id, message } = entry;
		if (message.role === "user") return undefined;
		if (message.role === "toolResult") results.unshift({ id, message });
		if (message.role === "assistant") return { reply: message, entryId: id, results };
	}
	return undefined;
}

/**
 * Pi can only start a run with a new message, or continue one after tool results. To go on from
 * any turn, its loop is handed the last stored reply as if that had just arrived. It then does all
 * that it would have done next: run the open calls, stop at a final answer, compact a full context.
 */
export function continueSession(
	session: Sdk.AgentSession,
	history: History,
	{ steady, mayRun }: ContinuationOptions,
): Continuation {
	const { agent, sessionManager } = session;
	let isResuming = false;
	let toGive: PiReply | undefined;

	const prompt = agent.prompt.bind(agent) as (messages: PiMessage[]) => Promise<void>;
	agent.prompt = ((messages: PiMessage[]) => {
		if (!isResuming) return prompt(steady(messages));
		isResuming = false;
		steady(messages, { isDropped: true });
		if (toGive) agent.state.messages = session.messages.slice(0, lastReplyAt(session.messages));
		return agent.continue();
	}) as typeof agent.prompt;

	const prepareNextTurn = agent.prepareNextTurnWithContext;
	agent.prepareNextTurnWithContext = async (turn, signal) => {
		const next = await prepareNextTurn?.(turn, signal);
		return next?.messages ? { ...next, messages: steady(next.messages) } : next;
	};

	function replay({ reply, entryId, results }: Replay): void {
		toGive = reply;
		const calls = callsOf(reply);
		const outputs = calls.map(({ name }, index): ToolOutput | undefined => {
			const known = results[index]?.message ?? history.early.get(index);
			if (known || mayRun(name) || reply.stopReason === "length") return known;
			return { content: [{ type: "text", text: OUTCOME_UNKNOWN }], details: {}, isError: true };
		});

		// A call that has its output is blocked, and the output takes the place of the refusal.
		const { beforeToolCall } = agent;
		agent.beforeToolCall = async (context, signal) =>
			outputs[calls.indexOf(context.toolCall)]
				? { block: true }
				: beforeToolCall?.(context, signal);

		// The reply and the stored results have their entries already.
		const storedIds = [entryId, ...results.map(({ id }) => id)];
		const { appendMessage } = sessionManager;
		sessionManager.appendMessage = (message) =>
			(message.role !== "system" && storedIds.shift()) ||
			appendMessage.call(sessionManager, message);

		let index = 0;
		const stop = agent.subscribe((event) => {
			if (event.type === "message_start" && event.message.role === "toolResult") {
				const { content, details, isError } = outputs[index++] ?? event.message;
				Object.assign(event.message, { content, details, isError });
			} else if (event.type === "turn_end") {
				agent.beforeToolCall = beforeToolCall;
				sessionManager.appendMessage = appendMessage;
				outputs.length = 0;
				stop();
			}
		});
	}

	return {
		prepare() {
			const step = lastStep(sessionManager.getBranch());
			if (step && hasFailed(step.reply)) {
				sessionManager.appendContextEdit(step.entryId, null);
				session.refreshContext();
			} else if (step) {
				replay(step);
			}
			const last = session.messages.findLast(({ role }) => role !== "system");
			if (!toGive && last?.role === "assistant") return last;
			isResuming = true;
			return undefined;
		},
		takeReply() {
			const reply = toGive;
			toGive = undefined;
			return reply;
		},
	};
}

function lastReplyAt(messages: readonly PiMessage[]): number {
	return messages.findLastIndex(({ role }) => role === "assistant");
}
