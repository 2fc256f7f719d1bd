import type { AgentFailure, ConversationHost, ModelPermit, ReplyUsage } from "@piw/engine";
import { textOf } from "../base/setup-error.ts";
import { untilAborted } from "../base/waiting.ts";
import type { PiReply, Sdk } from "../pi/sdk.ts";
import {
	ABORTED,
	type Exchanged,
	exchange,
	type Stream,
	type StreamEvent,
	type StreamFunction,
	type Watch,
} from "./exchange.ts";
import { classifyFailure, type ProviderResponse } from "./failures.ts";
import { pace } from "./pacing.ts";

export interface RequestControl extends Pick<ConversationHost, "admit">, Watch {
	/** Reports a request that can be repeated, and resolves when it should be. */
	hold(failure: AgentFailure): Promise<void>;
}

function usageOf({ usage }: PiReply): ReplyUsage {
	return {
		tokens: usage.input + usage.output + usage.cacheRead + usage.cacheWrite,
		costUsd: usage.cost.total,
		inputTokens: usage.input,
		outputTokens: usage.output,
		cacheReadTokens: usage.cacheRead,
		cacheWriteTokens: usage.cacheWrite,
	};
}

export function failureOf(reply: PiReply, response?: ProviderResponse): AgentFailure | undefined {
	if (reply.stopReason === "aborted") return ABORTED;
	if (reply.stopReason !== "error") return undefined;
	return classifyFailure(reply.errorMessage ?? "The model request failed.", response);
}

/** What one of Pi's replies cost, and how it failed if it did. */
export function outcomeOfReply(
	reply: PiReply,
	response?: ProviderResponse,
): { usage: ReplyUsage; failure?: AgentFailure } {
	return { usage: usageOf(reply), failure: failureOf(reply, response) };
}

async function* request(
	stream: StreamFunction,
	control: RequestControl,
	args: Parameters<StreamFunction>,
): AsyncGenerator<StreamEvent> {
	const signal = args[2]?.signal;
	let { stallMs } = control;
	for (let started = false; ; ) {
		signal?.throwIfAborted();
		const admission = control.admit();
		let permit: ModelPermit;
		try {
			permit = await untilAborted(admission, signal);
		} catch (error) {
			admission.then((late) => late.finish({ failure: ABORTED })).catch(() => {});
			signal?.throwIfAborted();
			await untilAborted(control.hold({ kind: "aborted", message: textOf(error) }), signal);
			continue;
		}

		let ended: Exchanged = { failure: ABORTED };
		try {
			await pace();
			const events = exchange(stream, args, { ...control, stallMs });
			let next = await events.next();
			for (; !next.done; next = await events.next()) {
				if (next.value.type !== "start" || !started) yield next.value;
				started ||= next.value.type === "start";
			}
			ended = next.value;
		} finally {
			permit.finish({ usage: ended.reply && usageOf(ended.reply), failure: ended.failure });
		}

		const { reply, failure, stalled } = ended;
		// A model that thinks in silence for longer than the limit must get its turn in the end.
		if (stalled) stallMs *= 2;
		if (failure && failure.kind !== "fatal" && failure.kind !== "aborted") {
			await untilAborted(control.hold(failure), signal);
			continue;
		}
		if (!reply) throw new Error(failure?.message);
		yield failure
			? { type: "error", reason: failure.kind === "aborted" ? "aborted" : "error", error: reply }
			: { type: "done", reason: "stop", message: reply };
		return;
	}
}

/**
 * Puts every request of a session, a compaction's too, behind `admit`. A request that can be
 * repeated is held open and never reaches Pi as a failure, so nothing enters the history and the
 * repeat is the very same request.
 */
export function controlRequests({ agent }: Sdk.AgentSession, control: RequestControl): void {
	const stream = agent.streamFunction;
	agent.streamFunction = (...args) => {
		let reply: PiReply | undefined;
		async function* watch(): AsyncGenerator<StreamEvent> {
			for await (const event of request(stream, control, args)) {
				if (event.type === "done") reply = event.message;
				if (event.type === "error") reply = event.error;
				yield event;
			}
		}
		const events = watch();
		// The agent reads the events and then the result; a compaction asks for the result alone.
		async function result(): Promise<PiReply | undefined> {
			while (!reply && !(await events.next()).done);
			return reply;
		}
		return { [Symbol.asyncIterator]: () => events, result } as unknown as Stream;
	};
}
