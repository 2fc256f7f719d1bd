import { hash } from "node:crypto";
import type { PiModel } from "../pi/sdk.ts";
import type { StreamFunction } from "./exchange.ts";
import { textIn } from "./history.ts";

// Lets the tasks of a fan-out read what they have in common from the provider's cache.

type Request = Parameters<StreamFunction>;

/** A piece of a request in Anthropic's format, OpenAI's with Anthropic's markers, or Bedrock's. */
interface Block {
	text?: string;
	cache_control?: object;
	cachePoint?: object;
}

interface Payload {
	system?: string | Block[];
	tools?: Block[];
	messages?: { role: string; content?: string | Block[] | null }[];
	prompt_cache_key?: string;
	promptCacheKey?: string;
}

const MAX_BREAKPOINTS = 4;
/** About 1,024 tokens, below which no provider caches. */
const MIN_CACHED_CHARS = 4_000;

/** The system prompt, the tools, and the first message up to `heading`. */
function prefixOf([model, { messages }]: Request, heading: string | undefined): string {
	const [system] = messages;
	const first = textIn(messages.find(({ role }) => role === "user")?.content ?? "");
	const shared = first.slice(0, heading ? Math.max(0, first.indexOf(heading)) : 0);
	const standing = system?.role === "system" && { ...system, timestamp: 0 };
	return JSON.stringify([model.provider, model.id, standing, shared]);
}

const keyOf = (prefix: string): string => `piw-${hash("sha256", prefix).slice(0, 32)}`;

function hasCache({ api, cost, compat }: PiModel): boolean {
	const isMarked = api === "anthropic-messages" || Object(compat).cacheControlFormat !== undefined;
	return isMarked || (cost.cacheRead > 0 && cost.cacheRead < cost.input);
}

/** Names the prefix of a conversation's first request, if the provider would cache it. */
export function cachedPrefix(request: Request, heading: string | undefined): string | undefined {
	const [model, { messages }, options] = request;
	if (!hasCache(model) || options?.cacheRetention === "none") return undefined;
	if (messages.some(({ role }) => role === "assistant")) return undefined;
	const prefix = prefixOf(request, heading);
	return prefix.length < MIN_CACHED_CHARS ? undefined : keyOf(prefix);
}

/** Ends the shared part of the first message with a breakpoint, where the provider takes those. */
function addBreakpoint({ system, tools, messages = [] }: Payload, heading: string): void {
	const blocksOf = (part: unknown): Block[] => (Array.isArray(part) ? part : []);
	const marked = [system, tools, ...messages.map(({ content }) => content)]
		.flatMap(blocksOf)
		.filter((block) => block.cache_control ?? block.cachePoint);
	const [mark] = marked;
	const first = messages.find(({ role }) => role === "user");
	if (!mark || !first?.content) return;
	const { content } = first;
	const [block, ...rest]: Block[] = typeof content === "string" ? [textBlock(content)] : content;
	const at = block?.text?.indexOf(heading) ?? -1;
	if (!block?.text || at <= 0) return;
	const { cache_control, cachePoint } = mark;
	const shared = { ...block, text: block.text.slice(0, at) };
	const own = { ...block, text: block.text.slice(at) };
	first.content = [
		...(cachePoint ? [shared, { cachePoint }] : [{ ...shared, cache_control }]),
		own,
		...rest,
	];
	// A subscription's requests use all four. The first only covers a line before the system prompt.
	if (marked.length >= MAX_BREAKPOINTS) delete mark.cache_control;
}

const textBlock = (text: string): Block & { type: "text" } => ({ type: "text", text });

/** The request, changed so that those with the same prefix meet in the provider's cache. */
export function sharingPrefix(request: Request, heading: string | undefined): Request {
	const [model, context, options] = request;
	async function onPayload(given: unknown, to: PiModel): Promise<unknown> {
		const payload: Payload = Object((await options?.onPayload?.(given, to)) ?? given);
		if (heading) addBreakpoint(payload, heading);
		for (const name of ["prompt_cache_key", "promptCacheKey"] as const)
			if (payload[name]) payload[name] = keyOf(prefixOf(request, heading));
		return payload;
	}
	return [model, context, { ...options, onPayload }];
}
