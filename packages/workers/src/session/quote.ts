import type { ReplyUsage, RequestQuote } from "@piw/engine/internal";
import type { PiModel, PiReply } from "../pi/sdk.ts";
import type { StreamFunction } from "./exchange.ts";
import { hasFailed } from "./history.ts";

type Request = Parameters<StreamFunction>;
type Message = Request[1]["messages"][number];

/** On the low side, since a cap may rest on it. */
const BYTES_PER_TOKEN = 3;
const IMAGE_TOKENS = { most: 5_000, likely: 1_400 };
/** What a provider wraps around a message, and around a request with tools. */
const FRAME_TOKENS = { message: 16, request: 600 };
/** With less room than this beside its thinking budget, Pi would lower that budget. */
const MIN_ANSWER_TOKENS = 1_024;
/** Pi's defaults. */
const THINKING_TOKENS = { minimal: 1_024, low: 2_048, medium: 8_192, high: 16_384 };
const TAKES_LIMIT = /^(anthropic|openai|azure-openai|google|bedrock|mistral|pi)-/;

interface Size {
	most: number;
	likely: number;
}

/**
 * No tokenizer makes more than one token of a byte, or of two lower-case letters and spaces in a
 * row. That is about twice the real count for prose and code, and close to it for base64.
 */
function sizeOf(message: Message): Size {
	let images = 0;
	const { content } = message;
	const blocks = typeof content === "string" ? [{ type: "text", text: content } as const] : content;
	const parts = blocks.map((block) => {
		if (block.type === "text") return block.text;
		if (block.type === "thinking") return block.thinking;
		if (block.type === "toolCall") return block.name + JSON.stringify(block.arguments);
		images++;
		return "";
	});
	if (message.role === "system")
		parts.push(
			...Object.values(message.sections ?? {}).map(String),
			JSON.stringify(message.toolsAdded ?? ""),
		);
	const text = parts.join("");
	let plain = 0;
	for (let at = 0; at < text.length; at++) {
		const code = text.charCodeAt(at);
		if (code === 32 || (code >= 97 && code <= 122)) plain++;
	}
	const bytes = Buffer.byteLength(text);
	return {
		most: Math.ceil(bytes - plain / 2) + images * IMAGE_TOKENS.most + FRAME_TOKENS.message,
		likely:
			Math.ceil(bytes / BYTES_PER_TOKEN) + images * IMAGE_TOKENS.likely + FRAME_TOKENS.message,
	};
}

export function usageOf({ usage }: PiReply): ReplyUsage {
	return {
		tokens: usage.input + usage.output + usage.cacheRead + usage.cacheWrite,
		costUsd: usage.cost.total,
		inputTokens: usage.input,
		outputTokens: usage.output,
		cacheReadTokens: usage.cacheRead,
		cacheWriteTokens: usage.cacheWrite,
	};
}

/** The provider has counted everything up to its last reply. Only what follows must be measured. */
function inputOf(model: PiModel, messages: readonly Message[]): Size & { cached: number } {
	let counted: { at: number; reply: PiReply } | undefined;
	let newest = 0;
	for (const [at, message] of messages.entries()) {
		// After a compaction, a newer summary stands before replies that never saw it.
		const isSound =
			message.role === "assistant" && message.timestamp >= newest && !hasFailed(message);
		if (isSound && message.model === model.id && message.usage.input + message.usage.cacheRead > 0)
			counted = { at, reply: message };
		newest = Math.max(newest, message.timestamp);
	}
	const known = counted ? usageOf(counted.reply).tokens : 0;
	const size = {
		most: counted ? known + FRAME_TOKENS.message : FRAME_TOKENS.request,
		likely: known,
	};
	for (const { most, likely } of messages.slice((counted?.at ?? -1) + 1).map(sizeOf)) {
		size.most += most;
		size.likely += likely;
	}
	const { cacheRead = 0, cacheWrite = 0 } = counted?.reply.usage ?? {};
	return { ...size, cached: cacheRead + cacheWrite };
}

const MAX_KNOWN_PROMPTS = 100;
/** By model and system prompt: the fewest input tokens that a request which began with it had. */
const knownPrompts = new Map<string, number>();

/** A fan-out's tasks share their system prompt, so the provider's count for one bounds it for all. */
function tighten(
	model: PiModel,
	messages: readonly Message[],
	input: Size,
): ((reply: PiReply) => void) | undefined {
	const [system] = messages;
	if (system?.role !== "system" || messages.some(({ role }) => role === "assistant"))
		return undefined;
	const key = JSON.stringify([model.baseUrl, model.id, { ...system, timestamp: 0 }]);
	const known = knownPrompts.get(key) ?? Number.POSITIVE_INFINITY;
	input.most -= Math.max(0, sizeOf(system).most + FRAME_TOKENS.request - known);
	input.likely = Math.min(input.likely, input.most);
	return ({ usage }) => {
		const tokens = usage.input + usage.cacheRead + usage.cacheWrite;
		if (knownPrompts.size >= MAX_KNOWN_PROMPTS) knownPrompts.clear();
		if (tokens > 0) knownPrompts.set(key, Math.min(known, tokens));
	};
}

/** One request's price, and the means to hold it to a limit. */
export interface Pricing {
	quote: RequestQuote;
	/** Hears the reply, if it can make later quotes tighter. */
	learn: ((reply: PiReply) => void) | undefined;
	/** The `maxTokens` to give Pi, so that it sends this limit. */
	maxTokensFor(limit: number): number;
	/** For a request that was cut short, or whose provider reports no usage. */
	estimate(reply: PiReply | undefined, limit?: number): ReplyUsage;
}

/** `signsIn` says that the provider is used through a subscription, and not with a key. */
export function priceRequest(
	[model, { messages }, options = {}]: Request,
	signsIn: boolean,
): Pricing {
	const input = inputOf(model, messages);
	const learn = tighten(model, messages, input);
	const tiers = (model.cost.tiers ?? []).filter((tier) => input.most > tier.inputTokensAbove);
	const dearest = (kind: "input" | "output" | "cacheWrite"): number =>
		Math.max(...[model.cost, ...tiers].map((rates) => rates[kind])) / 1e6;
	const keepsLong = (options.cacheRetention ?? process.env.PI_CACHE_RETENTION) === "long";
	const inputRate = Math.max(dearest("input") * (keepsLong ? 2 : 1), dearest("cacheWrite"));
	const likelyUsd =
		((input.likely - input.cached) * model.cost.input + input.cached * model.cost.cacheRead) / 1e6;

	const compat: { supportsMaxOutputTokens?: boolean; forceAdaptiveThinking?: boolean } = Object(
		model.compat,
	);
	const { reasoning } = options;
	const level = reasoning === "xhigh" || reasoning === "max" ? "high" : reasoning;
	const thinking = level ? { ...THINKING_TOKENS, ...options.thinkingBudgets }[level] : 0;
	// For these, Pi adds the thinking budget to the limit that it is given.
	const added =
		/^(anthropic|bedrock)-/.test(model.api) && !compat.forceAdaptiveThinking ? thinking : 0;
	const most = Math.min(model.maxTokens, (options.maxTokens ?? model.maxTokens) + added);
	const takesLimit =
		TAKES_LIMIT.test(model.api) &&
		compat.supportsMaxOutputTokens !== false &&
		!(model.provider === "openai" && signsIn);

	const quote: RequestQuote = {
		input: { tokens: input.most, costUsd: input.most * inputRate },
		likelyInput: { tokens: input.likely, costUsd: likelyUsd },
		usdPerOutputToken: dearest("output"),
		maxOutputTokens: takesLimit ? most : model.maxTokens,
		minOutputTokens: takesLimit ? Math.min(most, thinking + MIN_ANSWER_TOKENS) : model.maxTokens,
	};
	return {
		quote,
		learn,
		maxTokensFor: (limit) => limit - added,
		estimate(reply, limit = quote.maxOutputTokens) {
			const outputTokens = Math.min(limit, reply ? sizeOf(reply).likely : 0);
			return {
				tokens: input.likely + outputTokens,
				costUsd: likelyUsd + outputTokens * quote.usdPerOutputToken,
				outputTokens,
				estimated: true,
			};
		},
	};
}
