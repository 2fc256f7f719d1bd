import type { AgentFailure } from "@piw/engine/internal";
import { textOf } from "../base/setup-error.ts";
import { settlesWithin } from "../base/waiting.ts";
import type { PiReply, PiSdk, Sdk } from "../pi/sdk.ts";
import { askPi, classifyFailure, type ProviderResponse } from "./failures.ts";

export type StreamFunction = Sdk.AgentSession["agent"]["streamFunction"];
export type Stream = Awaited<ReturnType<StreamFunction>>;
export type StreamEvent = Stream extends AsyncIterable<infer Event> ? Event : never;

export const ABORTED: AgentFailure = { kind: "aborted", message: "The turn was aborted." };

const BODY_WAIT_MS = 200;
const MAX_BODY_CHARS = 8_000;
/** The adapters that lose the provider's words: Codex rewrites a 429, and all miss an error sent as 200. */
const LOSES_BODY = /^(openai|azure-openai|anthropic)-/;

export interface Watch {
	sdk: PiSdk;
	/** How long the model may send nothing but keep-alives. Zero is for ever. */
	stallMs: number;
}

/** How one request ended. Without a reply, it has a failure. */
export interface Exchanged {
	reply?: PiReply;
	failure?: AgentFailure;
	stalled?: boolean;
}

const awsRequests = new Set<object>();
let awsAttempts: string | undefined;

/**
 * The AWS client retries by itself, past the gate and the budget, and Pi passes it no limit. It
 * reads one from the environment before it sends, so the variable is set for just that long.
 */
function suspendAwsRetries(): () => void {
	if (awsRequests.size === 0) awsAttempts = process.env.AWS_MAX_ATTEMPTS;
	process.env.AWS_MAX_ATTEMPTS = "1";
	const restore = (): void => {
		if (!awsRequests.delete(restore) || awsRequests.size > 0) return;
		if (awsAttempts === undefined) delete process.env.AWS_MAX_ATTEMPTS;
		else process.env.AWS_MAX_ATTEMPTS = awsAttempts;
	};
	awsRequests.add(restore);
	return restore;
}

/** Sends one request, once. Gives every event but the last, and then how it ended. */
export async function* exchange(
	stream: StreamFunction,
	[model, context, options]: Parameters<StreamFunction>,
	watch: Watch,
): AsyncGenerator<StreamEvent, Exchanged> {
	const stall = new AbortController();
	const signal = AbortSignal.any([stall.signal, ...(options?.signal ? [options.signal] : [])]);
	const silence = watch.stallMs > 0 ? setTimeout(() => stall.abort(), watch.stallMs) : undefined;
	const restoreRetries = model.api.startsWith("bedrock") ? suspendAwsRetries() : () => {};
	let response: ProviderResponse | undefined;
	let body: Promise<string> | undefined;
	let reply: PiReply | undefined;
	let message: string;

	const fetchAndKeep: typeof fetch = async (...request) => {
		const received = await (options?.fetch ?? fetch)(...request);
		const isJson = received.headers.get("content-type")?.includes("json");
		const text = isJson ? received.clone().text() : undefined;
		body = text?.catch(() => "");
		return received;
	};

	try {
		const events = await stream(model, context, {
			...options,
			signal,
			...(LOSES_BODY.test(model.api) && { fetch: fetchAndKeep }),
			onResponse(received, from) {
				response = received;
				restoreRetries();
				return options?.onResponse?.(received, from);
			},
		});
		for await (const event of events) {
			silence?.refresh();
			if (event.type !== "done" && event.type !== "error") yield event;
		}
		reply = await events.result();
		if (reply.stopReason !== "error" && reply.stopReason !== "aborted") return { reply };
		message = reply.errorMessage ?? "The model request failed.";
	} catch (error) {
		message = textOf(error);
	} finally {
		clearTimeout(silence);
		restoreRetries();
	}

	if (options?.signal?.aborted) return { reply, failure: ABORTED };
	if (stall.signal.aborted) {
		const message = `The model sent nothing for ${Math.round(watch.stallMs / 1000)} s.`;
		return { reply, failure: { kind: "transient", message }, stalled: true };
	}
	if (response && body && (await settlesWithin(body, BODY_WAIT_MS))) {
		const text = (await body).slice(0, MAX_BODY_CHARS);
		if (/^\s*\{/.test(text) && /"(error|message)"/.test(text) && !text.includes('"choices"'))
			response = { ...response, body: text };
	}
	return { reply, failure: classifyFailure(message, response, await askPi(watch.sdk, message)) };
}
