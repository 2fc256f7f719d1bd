// `serve` is sent to the thread as its own source text. That needs no file, so it works however
// this package was loaded. In return, it may use no name from outside itself.

import type { MessagePort } from "node:worker_threads";

export type Outcome = {
	value?: unknown;
	error?: { message: string; stack?: string; name?: string; code?: string };
};

export type Invocation =
	/** Calls a module's default export, with what the named API makes of `argument`. */
	| { type: "module"; api: string; url: string; argument: object }
	| { type: "callback"; key: number; argument: object };

export type ToThread =
	| { type: "invoke"; id: number; invocation: Invocation }
	| { type: "settle"; ticket: number; outcome: Outcome }
	/** Nothing is under way for the first `tickets` calls, so the thread may run dry. */
	| { type: "idle"; tickets: number }
	| { type: "abort"; mayCleanUp: boolean };

export interface Link {
	/** Blocks until the owner answers, so code cannot send faster than it is heard. */
	ask<T>(name: string, ...args: unknown[]): T;
	/** Issues its request at once, and resolves when the owner says so. */
	call<T>(name: string, ...args: unknown[]): Promise<T>;
	keep(callback: (argument: never) => unknown): number;
	signal: AbortSignal;
}

/** Builds what a module is called with. It too travels as source text, under the same rule. */
export type Api = (link: Link, given: object) => object;

export function serve(
	load: (url: string) => Promise<{ default?: unknown }>,
	apis: Record<string, Api>,
): void {
	const threads = process.getBuiltinModule("node:worker_threads");
	const owner = threads.parentPort as MessagePort;
	const { answers, answered } = threads.workerData as {
		answers: MessagePort;
		answered: Int32Array;
	};
	const tickets = new Map<number, (outcome: Outcome) => void>();
	const callbacks: ((argument: never) => unknown)[] = [];
	const modules = new Map<string, unknown>();
	let aborter = new AbortController();
	let issued = 0;

	function send<T>(request: object): T {
		const text = JSON.stringify(request);
		Atomics.store(answered, 0, 0);
		owner.postMessage(text);
		while (Atomics.load(answered, 0) === 0) Atomics.wait(answered, 0, 0);
		const { value, error } = JSON.parse(threads.receiveMessageOnPort(answers)?.message) as Outcome;
		if (error) throw Object.assign(new Error(), error);
		return value as T;
	}

	const link: Link = {
		ask: (name, ...args) => send({ name, args }),
		call(name, ...args) {
			// Made here, so that its stack leads to the caller's own line.
			const failure = new Error();
			const result = new Promise<never>((resolve, reject) => {
				send({ name, args, ticket: issued + 1 });
				owner.ref();
				tickets.set(++issued, ({ value, error }) => {
					if (!error) return resolve(value as never);
					failure.stack = failure.stack?.replace("Error", () => `Error: ${error.message}`);
					reject(Object.assign(failure, error));
				});
			});
			// A call may fail while the code is still awaiting an earlier one.
			result.catch(() => {});
			return result;
		},
		keep: (callback) => callbacks.push(callback) - 1,
		get signal() {
			return aborter.signal;
		},
	};

	async function defaultOf(url: string): Promise<unknown> {
		if (!modules.has(url)) modules.set(url, (await load(url)).default);
		return modules.get(url);
	}

	async function invoke(id: number, invocation: Invocation): Promise<void> {
		try {
			const isCallback = invocation.type === "callback";
			const target = isCallback ? callbacks[invocation.key] : await defaultOf(invocation.url);
			if (typeof target !== "function") {
				throw new TypeError(
					`${isCallback ? "A callback" : "Its default export"} must be a function.`,
				);
			}
			const { argument } = invocation;
			const value = await target(isCallback ? argument : apis[invocation.api]?.(link, argument));
			// A rejection that it left unhandled comes to light first, and so is this call's failure.
			await new Promise((resolve) => setImmediate(resolve));
			link.ask("returned", id, { value });
		} catch (thrown) {
			const { message = thrown, stack } = (thrown ?? {}) as Partial<Error>;
			link.ask("returned", id, { error: { message: String(message), stack } });
		}
	}

	owner.on("message", (text: string) => {
		const message = JSON.parse(text) as ToThread;
		if (message.type === "invoke") void invoke(message.id, message.invocation);
		else if (message.type === "settle") {
			tickets.get(message.ticket)?.(message.outcome);
			tickets.delete(message.ticket);
		} else if (message.type === "abort") {
			aborter.abort();
			if (message.mayCleanUp) owner.unref();
			else process.exit();
		} else if (message.tickets === issued) owner.unref();
	});
	process.on("beforeExit", () => {
		if (aborter.signal.aborted) return;
		// What listens to the signal now belongs to code that is over.
		aborter = new AbortController();
		owner.ref();
		link.ask("drained");
	});

	// Sent this way, output is stored before the result is, and cannot outrun the owner.
	for (const stream of ["stdout", "stderr"] as const) {
		const decoder = new TextDecoder();
		process[stream].write = (chunk: string | Uint8Array, ...rest: unknown[]): boolean => {
			const text = typeof chunk === "string" ? chunk : decoder.decode(chunk, { stream: true });
			link.ask("printed", stream, text.slice(0, 1024 * 1024));
			const done = rest.at(-1);
			if (typeof done === "function") process.nextTick(done);
			return true;
		};
	}
	// Bun's console does not write through those.
	if (process.versions.bun) {
		const { format } = process.getBuiltinModule("node:util");
		for (const level of ["log", "info", "debug", "warn", "error"] as const) {
			const stream = level === "warn" || level === "error" ? "stderr" : "stdout";
			console[level] = (...args) => process[stream].write(`${format(...args)}\n`);
		}
	}
	link.ask("started");
}
