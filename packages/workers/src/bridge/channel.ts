import type { Socket } from "node:net";
import { textOf } from "../base/setup-error.ts";

/** One end's methods. Parameters and results are plain JSON. */
type Methods<T> = { [Name in keyof T]: (params: never) => unknown };
type Params<F> = F extends (params: infer P) => unknown ? P : never;
type Result<F> = F extends (params: never) => infer R ? Awaited<R> : never;

/** A handler's signal aborts when the caller gives up or goes away. */
export type Handlers<T> = {
	[Name in keyof T]: (
		params: Params<T[Name]>,
		signal: AbortSignal,
	) => Result<T[Name]> | Promise<Result<T[Name]>>;
};

export interface Channel<Remote extends Methods<Remote>> {
	/** Aborting `signal` aborts the handler's signal. The call still waits for the answer. */
	call<Name extends keyof Remote>(
		method: Name,
		params: Params<Remote[Name]>,
		signal?: AbortSignal,
	): Promise<Result<Remote[Name]>>;
	/** Expects no answer. */
	notify<Name extends keyof Remote>(method: Name, params: Params<Remote[Name]>): void;
	closed: Promise<void>;
}

type Message =
	| { type: "call"; id?: number; method: string; params: unknown }
	| { type: "cancel"; id: number }
	| { type: "answer"; id: number; result?: unknown; error?: string };

/** Calls in both directions over a socket, one JSON message a line, handled in order. */
export function openChannel<Local, Remote extends Methods<Remote>>(
	socket: Socket,
	handlers: Handlers<Local>,
): Channel<Remote> {
	const awaited = new Map<number, PromiseWithResolvers<unknown>>();
	const serving = new Map<number, AbortController>();
	const byName = handlers as Record<string, (params: unknown, signal: AbortSignal) => unknown>;
	const gone = new Error("The connection between piw and its Pi child closed.");
	let lastId = 0;

	const send = (message: Message): void => {
		if (socket.writable) socket.write(`${JSON.stringify(message)}\n`);
	};

	async function serve({ id, method, params }: Message & { type: "call" }): Promise<void> {
		const controller = new AbortController();
		if (id !== undefined) serving.set(id, controller);
		try {
			const result = await byName[method]?.(params, controller.signal);
			if (id !== undefined) send({ type: "answer", id, result });
		} catch (error) {
			if (id !== undefined) send({ type: "answer", id, error: textOf(error) });
		} finally {
			if (id !== undefined) serving.delete(id);
		}
	}

	function receive(message: Message): void {
		if (message.type === "call") void serve(message);
		else if (message.type === "cancel") serving.get(message.id)?.abort();
		else if (message.error === undefined) awaited.get(message.id)?.resolve(message.result);
		else awaited.get(message.id)?.reject(new Error(message.error));
	}

	// Node's readline would also break lines at U+2028, which JSON leaves unescaped.
	let partial = "";
	socket.setEncoding("utf8").on("data", (text: string) => {
		const lines = text.split("\n");
		lines[0] = partial + lines[0];
		partial = lines.pop() ?? "";
		try {
			for (const line of lines) receive(JSON.parse(line));
		} catch {
			socket.destroy();
		}
	});
	// An error is always followed by `close`.
	socket.on("error", () => {});
	const closed = new Promise<void>((resolve) => {
		socket.once("close", () => {
			for (const call of awaited.values()) call.reject(gone);
			for (const controller of serving.values()) controller.abort();
			resolve();
		});
	});

	return {
		closed,
		notify: (method, params) => send({ type: "call", method: String(method), params }),
		async call(method, params, signal) {
			signal?.throwIfAborted();
			if (socket.destroyed) throw gone;
			const id = ++lastId;
			const answer = Promise.withResolvers<unknown>();
			const cancel = (): void => send({ type: "cancel", id });
			send({ type: "call", id, method: String(method), params });
			awaited.set(id, answer);
			signal?.addEventListener("abort", cancel, { once: true });
			try {
				return (await answer.promise) as never;
			} finally {
				awaited.delete(id);
				signal?.removeEventListener("abort", cancel);
			}
		},
	};
}
