/** One message of a request, reduced to its text. */
export interface ModelMessage {
	role: "user" | "assistant" | "tool";
	text: string;
}

export interface ModelRequest {
	/** Counts the server's requests from 0. */
	index: number;
	model: string;
	system: string;
	messages: ModelMessage[];
	/** The latest user message. */
	prompt: string;
	/** Every tool result since the latest user message, oldest first. */
	toolResults: string[];
	/** The names of the tools on offer. */
	tools: string[];
	/** The request as Pi sent it. */
	body: WireRequest;
	/** Aborts if the client hangs up before the reply is complete. */
	signal: AbortSignal;
}

export interface ModelAnswer {
	/** An iterable is streamed chunk by chunk; an async one can hold back between chunks. */
	text?: string | Iterable<string> | AsyncIterable<string>;
	toolCalls?: { name: string; input: unknown; id?: string }[];
	/** The default is 80 input and 20 output tokens: $0.01 on a priced model. */
	usage?: { input: number; output: number };
	/** Cuts the connection after the text, in place of finishing the reply. */
	drop?: boolean;
	/** Ends the reply as one that reached the output limit. */
	cutOff?: boolean;
}

export interface ModelRefusal {
	status: number;
	message?: string;
	/** OpenAI's error code, such as `insufficient_quota`. */
	code?: string;
	headers?: Record<string, string>;
}

export type ModelReply = string | ModelAnswer | ModelRefusal;

/** A script that throws answers with status 400, and makes closing the server reject. */
export type ModelScript = (request: ModelRequest) => ModelReply | Promise<ModelReply>;

export interface WireRequest {
	model: string;
	messages: { role: string; content: string | { text?: string }[] | null }[];
	tools?: { function: { name: string; description: string; parameters: unknown } }[];
	[field: string]: unknown;
}

export function describeRequest(
	body: WireRequest,
	index: number,
	signal: AbortSignal,
): ModelRequest {
	const system: string[] = [];
	const messages: ModelMessage[] = [];
	for (const { role, content } of body.messages) {
		const text = Array.isArray(content)
			? content.map((part) => part.text ?? "").join("")
			: (content ?? "");
		if (role === "user" || role === "assistant" || role === "tool") messages.push({ role, text });
		else system.push(text);
	}
	const promptAt = messages.findLastIndex(({ role }) => role === "user");
	return {
		index,
		model: body.model,
		system: system.join("\n"),
		messages,
		prompt: messages[promptAt]?.text ?? "",
		toolResults: messages
			.slice(promptAt + 1)
			.filter(({ role }) => role === "tool")
			.map(({ text }) => text),
		tools: body.tools?.map((tool) => tool.function.name) ?? [],
		body,
		signal,
	};
}

/** A reply that calls one tool. */
export function callTool(name: string, input: unknown = {}): ModelAnswer {
	return { toolCalls: [{ name, input }] };
}

/** A reply that never comes. */
export function hang(): Promise<never> {
	return new Promise(() => {});
}

/** Gives the replies in order, one for each request, and fails if asked for more. */
export function inOrder(...replies: (ModelReply | ModelScript)[]): ModelScript {
	let next = 0;
	return (request) => {
		const reply = replies[next++];
		if (reply === undefined) throw new Error(`Request ${next} has no scripted reply.`);
		return typeof reply === "function" ? reply(request) : reply;
	};
}

/** Holds replies back: a script awaits `opened`, and the test calls `open`. */
export function createGate(): { opened: Promise<void>; open(): void } {
	const { promise, resolve } = Promise.withResolvers<void>();
	return { opened: promise, open: () => resolve() };
}
