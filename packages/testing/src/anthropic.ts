import { createHash } from "node:crypto";
import type { ServerResponse } from "node:http";
import type { ModelAnswer, ModelRequest, WireRequest } from "./model-script.ts";

// The scripted model in Anthropic's format, with a cache that follows Anthropic's rules.

interface Block {
	type?: string;
	text?: string;
	content?: string | Block[];
	cache_control?: object;
}

export interface AnthropicRequest {
	model: string;
	tools?: (Block & { name: string; description: string; input_schema: unknown })[];
	system?: Block[];
	messages: { role: string; content: string | Block[] }[];
}

export interface InputUsage {
	input_tokens: number;
	cache_read_input_tokens: number;
	cache_creation_input_tokens: number;
}

const CHARS_PER_TOKEN = 4;
const MIN_CACHED_TOKENS = 1024;
const MAX_BREAKPOINTS = 4;
const LOOKBACK_BLOCKS = 20;
const LIFETIME_MS = 5 * 60_000;

const blocksOf = (content: string | Block[]): Block[] =>
	typeof content === "string" ? [{ type: "text", text: content }] : content;

export function toWireRequest({
	model,
	tools,
	system = [],
	messages,
}: AnthropicRequest): WireRequest {
	return {
		model,
		tools: tools?.map(({ name, description, input_schema }) => ({
			function: { name, description, parameters: input_schema },
		})),
		messages: [
			{ role: "system", content: system },
			...messages.flatMap(({ role, content }) => {
				const { results = [], rest = [] } = Object.groupBy(blocksOf(content), ({ type }) =>
					type === "tool_result" ? "results" : "rest",
				);
				return [
					...results.map((result) => ({ role: "tool", content: result.content ?? "" })),
					...(rest.length > 0 ? [{ role, content: rest }] : []),
				];
			}),
		],
	};
}

/** A prefix is written only at a breakpoint, and can be read only once its answer has begun. */
export class PrefixCache {
	readonly total: InputUsage = {
		input_tokens: 0,
		cache_read_input_tokens: 0,
		cache_creation_input_tokens: 0,
	};
	readonly #usedAt = new Map<string, number>();

	/** Call it as the request arrives, and what it gives as the answer begins. */
	lookUp({ model, tools = [], system = [], messages }: AnthropicRequest): () => InputUsage {
		const hash = createHash("sha256").update(model);
		let chars = 0;
		const ends = [...tools, ...system, ...messages.flatMap(({ content }) => blocksOf(content))].map(
			({ cache_control, ...block }) => {
				const text = JSON.stringify(block);
				chars += text.length;
				const tokens = Math.ceil(chars / CHARS_PER_TOKEN);
				return { key: hash.update(text).copy().digest("hex"), tokens, isMarked: !!cache_control };
			},
		);
		const marks = ends.flatMap(({ isMarked }, at) => (isMarked ? at : []));
		if (marks.length > MAX_BREAKPOINTS) throw new Error(`${marks.length} cache breakpoints`);
		const hit = ends.findLast(
			({ key }, at) =>
				marks.some((mark) => at <= mark && mark - at < LOOKBACK_BLOCKS) &&
				Date.now() - (this.#usedAt.get(key) ?? 0) < LIFETIME_MS,
		);
		const written = ends.filter(({ isMarked, tokens }) => isMarked && tokens >= MIN_CACHED_TOKENS);
		const read = hit?.tokens ?? 0;
		const cached = Math.max(read, written.at(-1)?.tokens ?? 0);
		const usage: InputUsage = {
			input_tokens: (ends.at(-1)?.tokens ?? 0) - cached,
			cache_read_input_tokens: read,
			cache_creation_input_tokens: cached - read,
		};
		return () => {
			for (const { key } of hit ? [hit, ...written] : written) this.#usedAt.set(key, Date.now());
			for (const name of Object.keys(usage) as (keyof InputUsage)[])
				this.total[name] += usage[name];
			return usage;
		};
	}
}

export async function answerAsAnthropic(
	response: ServerResponse,
	{ index: number, model }: ModelRequest,
	{ text = [], toolCalls = [], cutOff }: ModelAnswer,
	input: InputUsage,
): Promise<void> {
	const send = (type: string, fields: object = {}): boolean =>
		response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`);
	response.writeHead(200, { "content-type": "text/event-stream" });
	const usage = { ...input, output_tokens: 1 };
	send("message_start", { message: { id: `msg_${number}`, role: "assistant", model, usage } });
	let chars = 0;
	send("content_block_start", { index: 0, content_block: { type: "text", text: "" } });
	for await (const piece of typeof text === "string" ? [text] : text) {
		chars += piece.length;
		send("content_block_delta", { index: 0, delta: { type: "text_delta", text: piece } });
	}
	send("content_block_stop", { index: 0 });
	for (const [at, { name, input: given, id = `call_${number}_${at}` }] of toolCalls.entries()) {
		const [index, partial_json] = [at + 1, JSON.stringify(given)];
		chars += partial_json.length;
		send("content_block_start", {
			index,
			content_block: { type: "tool_use", id, name, input: {} },
		});
		send("content_block_delta", { index, delta: { type: "input_json_delta", partial_json } });
		send("content_block_stop", { index });
	}
	send("message_delta", {
		delta: { stop_reason: cutOff ? "max_tokens" : toolCalls.length > 0 ? "tool_use" : "end_turn" },
		usage: { output_tokens: Math.ceil(chars / CHARS_PER_TOKEN) },
	});
	send("message_stop");
	response.end();
}
