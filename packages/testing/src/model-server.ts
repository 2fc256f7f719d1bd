import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import {
	type AnthropicRequest,
	answerAsAnthropic,
	type InputUsage,
	PrefixCache,
	toWireRequest,
} from "./anthropic.ts";
import {
	describeRequest,
	type ModelAnswer,
	type ModelRefusal,
	type ModelRequest,
	type ModelScript,
	type WireRequest,
} from "./model-script.ts";
import { waitFor } from "./wait-for.ts";

/** On the priced models, 1,000 tokens of any kind cost $0.10. */
export const MODELS = {
	priced: "scripted/paid",
	unpriced: "scripted/free",
	/** Priced, and takes a thinking level, which requests carry as `reasoning_effort`. */
	reasoning: "scripted/thinker",
	/** Speaks Anthropic's format, counts a token for four characters, and has a prefix cache. */
	cached: "scripted/cached",
} as const;

export interface ModelServer {
	baseUrl: string;
	/** Pi's configuration for this server: an entry of `providers` in `models.json`. */
	provider: Record<string, unknown>;
	/** May be replaced at any time. */
	script: ModelScript;
	readonly requests: ModelRequest[];
	/** The input of all requests to the cached model. */
	readonly cacheUsage: InputUsage;
	waitForRequests(count: number): Promise<ModelRequest[]>;
	close(): Promise<void>;
}

function refuse(response: ServerResponse, { status, message, code, headers }: ModelRefusal): void {
	response.writeHead(status, { "content-type": "application/json", ...headers });
	response.end(JSON.stringify({ error: { message: message ?? "Refused by the script", code } }));
}

async function answer(
	response: ServerResponse,
	request: ModelRequest,
	{ text = [], toolCalls = [], usage = { input: 80, output: 20 }, drop, cutOff }: ModelAnswer,
): Promise<void> {
	const head = { id: `reply_${request.index}`, object: "chat.completion.chunk" };
	const send = (fields: object): boolean =>
		response.write(`data: ${JSON.stringify({ ...head, model: request.model, ...fields })}\n\n`);
	const sendDelta = (delta: object, finish: string | null = null): boolean =>
		send({ choices: [{ index: 0, delta, finish_reason: finish }] });

	response.writeHead(200, { "content-type": "text/event-stream" });
	sendDelta({ role: "assistant" });
	for await (const content of typeof text === "string" ? [text] : text) sendDelta({ content });
	if (drop) {
		response.socket?.end();
		return;
	}
	for (const [index, { name, input, id }] of toolCalls.entries()) {
		const call = { name, arguments: JSON.stringify(input) };
		const callId = id ?? `call_${request.index}_${index}`;
		sendDelta({ tool_calls: [{ index, id: callId, type: "function", function: call }] });
	}
	sendDelta({}, cutOff ? "length" : toolCalls.length > 0 ? "tool_calls" : "stop");
	send({
		choices: [],
		usage: {
			prompt_tokens: usage.input,
			completion_tokens: usage.output,
			total_tokens: usage.input + usage.output,
		},
	});
	response.end("data: [DONE]\n\n");
}

/** Starts an OpenAI-compatible server on loopback. The default script answers "ok". */
export async function startModelServer(script: ModelScript = () => "ok"): Promise<ModelServer> {
	const requests: ModelRequest[] = [];
	const scriptErrors: unknown[] = [];
	const cache = new PrefixCache();

	async function serve(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
		const hungUp = new AbortController();
		response.once("close", () => response.writableEnded || hungUp.abort());
		// A client that is killed while it sends has made no request.
		const body = await json(incoming).catch(() => undefined);
		if (body === undefined) return refuse(response, { status: 400, message: "Expected JSON" });
		try {
			const isAnthropic = incoming.url?.includes("/messages");
			const wire = isAnthropic ? toWireRequest(body as AnthropicRequest) : (body as WireRequest);
			const request = describeRequest(wire, requests.length, hungUp.signal);
			requests.push(request);
			const begin = isAnthropic && cache.lookUp(body as AnthropicRequest);
			const given = await model.script(request);
			const reply = typeof given === "string" ? { text: given } : given;
			if ("status" in reply) refuse(response, reply);
			else if (begin) await answerAsAnthropic(response, request, reply, begin());
			else await answer(response, request, reply);
		} catch (error) {
			scriptErrors.push(error);
			if (response.headersSent) response.destroy();
			else refuse(response, { status: 400, message: `The script threw: ${error}` });
		}
	}

	// An idle connection that the server closed could be reused by a client on a loaded machine.
	const server = createServer({ keepAliveTimeout: 600_000 }, serve).listen(0, "127.0.0.1");
	await once(server, "listening");
	const baseUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
	const cost = { input: 100, output: 100, cacheRead: 100, cacheWrite: 100 };
	const contextWindow = 1_000_000;
	const model: ModelServer = {
		baseUrl,
		provider: {
			baseUrl,
			api: "openai-completions",
			apiKey: "scripted",
			models: [
				{ id: "paid", cost, contextWindow },
				{ id: "free", contextWindow },
				{ id: "thinker", cost, contextWindow, reasoning: true },
				{
					id: "cached",
					api: "anthropic-messages",
					baseUrl: new URL(baseUrl).origin,
					cost: { input: 3, output: 15, cacheRead: 0.3, cacheWrite: 3.75 },
					contextWindow,
				},
			],
		},
		script,
		requests,
		cacheUsage: cache.total,
		waitForRequests: (count) =>
			waitFor(
				() => requests.length >= count && requests,
				() => `${count} model requests; ${requests.length} came`,
			),
		async close() {
			const closed = new Promise((resolve) => server.close(resolve));
			server.closeAllConnections();
			await closed;
			if (scriptErrors.length > 0) throw scriptErrors[0];
		},
	};
	return model;
}
