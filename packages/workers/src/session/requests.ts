import type {
	AgentFailure,
	ConversationHost,
	ModelPermit,
	ReplyUsage,
	RequestResult,
} from "@piw/engine/internal";
import { textOf } from "../base/setup-error.ts";
import { untilAborted } from "../base/waiting.ts";
import type { PiReply, Sdk } from "../pi/sdk.ts";
import type { Continuation } from "./continuation.ts";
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
import { hasFailed } from "./history.ts";
import { pace } from "./pacing.ts";
import { type Pricing, priceRequest, usageOf } from "./quote.ts";
import type { Recorder } from "./recorder.ts";
import { cachedPrefix, sharingPrefix } from "./shared-prefix.ts";

const UNSENT: ReplyUsage = { tokens: 0, costUsd: 0 };

export interface RequestControl extends Pick<ConversationHost, "admit">, Watch {
	/** Reports a request that can be repeated, and resolves when it should be. */
	hold(failure: AgentFailure): Promise<void>;
	recorder: Recorder;
	ownHeading: string | undefined;
	continuation: Pick<Continuation, "takeReply">;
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

async function leaveFor(
	control: RequestControl,
	{ quote }: Pricing,
	signal: AbortSignal | undefined,
): Promise<ModelPermit> {
	for (;;) {
		signal?.throwIfAborted();
		const admission = control.admit(quote);
		try {
			return await untilAborted(admission, signal);
		} catch (error) {
			admission.then((late) => late.finish({ usage: UNSENT, failure: ABORTED })).catch(() => {});
			signal?.throwIfAborted();
			await untilAborted(control.hold({ kind: "aborted", message: textOf(error) }), signal);
		}
	}
}

function resultOf(
	{ reply, failure, stalled }: Exchanged,
	pricing: Pricing,
	limit: number | undefined,
): RequestResult {
	const reported = reply && usageOf(reply);
	// A refusal is free. A request that was dropped in mid-reply is billed, and seldom says for what.
	const wasServed = !failure || stalled || failure.kind === "aborted" || reply?.content.length;
	const isWhole = reported?.tokens && (!failure || (reported.outputTokens ?? 0) > 1);
	const usage = isWhole || !wasServed ? reported : pricing.estimate(reply, limit);
	// Near the end of its context, a model stops short of any limit.
	const atLimit = (sent: number): boolean => !isWhole || (usage?.outputTokens ?? 0) >= 0.9 * sent;
	const hitLimit =
		limit !== undefined && reply?.stopReason === "length" && atLimit(pricing.maxTokensFor(limit));
	return { usage, failure, ...(hitLimit && { hitLimit }) };
}

/** Gives a request's events but the last, and then its reply. */
async function* request(
	stream: StreamFunction,
	control: RequestControl,
	[model, context, options]: Parameters<StreamFunction>,
	pricing: Pricing,
): AsyncGenerator<StreamEvent, PiReply> {
	const signal = options?.signal;
	let { stallMs } = control;
	for (let started = false; ; ) {
		const permit = await leaveFor(control, pricing, signal);
		const limit = permit.maxOutputTokens;
		const limited = limit ? { ...options, maxTokens: pricing.maxTokensFor(limit) } : options;
		let ended: Exchanged = { failure: ABORTED };
		let result: RequestResult;
		try {
			await pace();
			const events = exchange(stream, [model, context, limited], { ...control, stallMs });
			let next = await events.next();
			for (; !next.done; next = await events.next()) {
				if (next.value.type !== "start" || !started) yield next.value;
				started ||= next.value.type === "start";
			}
			ended = next.value;
		} finally {
			result = resultOf(ended, pricing, limit);
			permit.finish(result);
		}

		const { reply, failure, stalled } = ended;
		// A model that thinks in silence for longer than the limit must get its turn in the end.
		if (stalled) stallMs *= 2;
		if (failure && failure.kind !== "fatal" && failure.kind !== "aborted") {
			await untilAborted(control.hold(failure), signal);
		} else if (!result.hitLimit) {
			if (!reply) throw new Error(failure?.message);
			return reply;
		}
	}
}

/**
 * Puts every request of a session, a compaction's too, behind `admit`. A request that can be
 * repeated is held open and never reaches Pi as a failure, so nothing enters the history and the
 * repeat is the very same request.
 */
export function controlRequests(session: Sdk.AgentSession, control: RequestControl): void {
	const { agent } = session;
	const { recorder, continuation, ownHeading } = control;
	const stream = agent.streamFunction;

	async function* answer(args: Parameters<StreamFunction>): AsyncGenerator<StreamEvent, PiReply> {
		const [model, context, options] = args;
		const isSummary = options?.sessionId !== session.sessionId;
		const stored = isSummary ? recorder.storedSummary(context) : continuation.takeReply();
		if (stored) return stored;
		if (!isSummary) recorder.flush();
		const pricing = priceRequest(args, session.modelRuntime.isUsingOAuth(model.provider));
		pricing.quote.prefix = isSummary ? undefined : cachedPrefix(args, ownHeading);
		const sent = isSummary ? args : sharingPrefix(args, ownHeading);
		const reply = yield* request(stream, control, sent, pricing);
		if (!hasFailed(reply)) pricing.learn?.(reply);
		if (isSummary && reply.stopReason === "stop") recorder.keepSummary(context, reply);
		return reply;
	}

	agent.streamFunction = (...args) => {
		let reply: PiReply | undefined;
		async function* watch(): AsyncGenerator<StreamEvent> {
			reply = yield* answer(args);
			const { stopReason } = reply;
			yield stopReason === "error" || stopReason === "aborted"
				? { type: "error", reason: stopReason, error: reply }
				: { type: "done", reason: "stop", message: reply };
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
