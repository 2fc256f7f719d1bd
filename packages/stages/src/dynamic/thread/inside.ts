// Each function here is sent to the thread as its own source text. That needs no file, so it works
// however this package was loaded. In return, none of them may use a name from outside itself.

import type { MessagePort } from "node:worker_threads";
import type { HelperContext } from "../../tasks/helper-context.ts";
import type { AgentRequest, ControllerContext } from "../types.ts";

export type Outcome = { value?: unknown; error?: { message: string; stack?: string } };

export type Invocation =
	| { type: "controller" | "helper"; url: string; argument: object }
	| { type: "callback"; key: number; argument: object };

export type ToThread =
	| { type: "invoke"; id: number; invocation: Invocation }
	| { type: "settle"; ticket: number; outcome: Outcome }
	/** Nothing is under way for the first `tickets` calls, so the thread may run dry. */
	| { type: "idle"; tickets: number }
	| { type: "abort" };

export interface Link {
	/** Blocks until the owner answers, so a controller cannot send faster than it is heard. */
	ask<T>(name: string, ...args: unknown[]): T;
	/** Issues its request at once, and resolves when the owner says so. */
	call<T>(name: string, ...args: unknown[]): Promise<T>;
	keep(callback: (argument: never) => unknown): number;
	signal: AbortSignal;
}

export function createContext({ ask, call, keep }: Link, given: object): ControllerContext {
	let agentsUnderWay = 0;
	/** While `parallel` calls its functions: the requests that depend on one still to come. */
	let held: { request: AgentRequest; release(): void }[] | undefined;
	const firstReady = (requests: AgentRequest[]): number =>
		ask(
			"firstReady",
			requests.map((request) => request.dependsOn),
		);

	/** Only this side knows which requests were made after a result had arrived. */
	function callForTask(name: string, ...args: unknown[]): Promise<never> {
		const result = call<never>(name, ...args);
		result.then(({ specId }) => ask("received", specId)).catch(() => {});
		return result;
	}

	function issue(request: AgentRequest): Promise<never> {
		const result = callForTask("agent", request);
		const leave = (): number => agentsUnderWay--;
		agentsUnderWay++;
		result.then(leave, leave);
		return result;
	}

	function startTogether<T>(thunks: (() => T)[]): Promise<T>[] {
		const outer = held;
		const own: NonNullable<typeof held> = [];
		held ??= own;
		const started = thunks.map(async (thunk) => thunk());
		held = outer;
		while (own.length > 0) {
			// When none is ready, the first is refused for what it lacks.
			const next = Math.max(0, firstReady(own.map(({ request }) => request)));
			own.splice(next, 1)[0]?.release();
		}
		return started;
	}

	const printable = (value: unknown): unknown => {
		try {
			return value instanceof Error ? String(value) : JSON.parse(JSON.stringify(value));
		} catch {
			return String(value);
		}
	};
	return {
		...(given as Pick<ControllerContext, "task" | "input" | "sources" | "dryRun">),
		phase: (name) => ask("phase", name),
		log: (...values) => ask("log", values.map(printable)),
		publishUpdate: (update) => call("publishUpdate", update),
		artifact: (name, options) => ({ kind: "workflow-artifact-ref", name, options }),
		agent(request) {
			if (!held || !request?.dependsOn || firstReady([request]) === 0) return issue(request);
			const { promise, resolve } = Promise.withResolvers<never>();
			held.push({ request, release: () => resolve(issue(request)) });
			promise.catch(() => {});
			return promise;
		},
		async parallel(thunks) {
			if (!Array.isArray(thunks) || thunks.some((thunk) => typeof thunk !== "function")) {
				throw new TypeError("ctx.parallel takes functions, as in [() => ctx.agent(…)].");
			}
			const results = await Promise.allSettled(startTogether(thunks));
			const errors = results.flatMap((one) => (one.status === "rejected" ? [one.reason] : []));
			if (errors.length === 0) return results as never;
			const first = errors[0]?.message ?? errors[0];
			throw new AggregateError(errors, `${errors.length} of ${results.length} failed. ${first}`);
		},
		helper: (name, input) => call("helper", name, input),
		workflow: (name, request) => callForTask("workflow", name, request),
		result: (task) => callForTask("result", task),
		graph: {
			generatedTaskIds: () => ask("generatedTaskIds"),
			generatedBranchTaskIds: () => ask("generatedBranchTaskIds"),
			generatedTaskSpecId: (id) => ask("generatedTaskSpecId", id),
		},
		budget: {
			remaining: () => ask("remaining", agentsUnderWay),
			check: () => ask("check", agentsUnderWay),
		},
		tools: { available: () => ask("tools") },
		dynamic: {
			config: () => ask("config"),
			recordDecisionLoopStatus: (status) => ask("loopStatus", status),
			runDecisionLoop: ({ buildPlannerPrompt, ...options } = {}) =>
				call("decisionLoop", options, buildPlannerPrompt && keep(buildPlannerPrompt)),
		},
		decision: { validateAndPersist: async (raw, context) => ask("decision", raw, context) },
		stateIndex: { extractAndPersist: async (request) => ask("stateIndex", request) },
		fanout: { plan: async (plan) => ask("fanout", plan) },
	};
}

export function createHelperCall({ ask, call, signal }: Link, given: object): object {
	const { context, hasWeb, ...rest } = given as { context: HelperContext; hasWeb: boolean };
	const live: Partial<HelperContext> = {
		signal,
		publishUpdate: (update) => call("publishUpdate", update),
		saveFile: (name, text) => call("saveFile", name, text),
		trackProcessGroup(pid) {
			ask("trackProcessGroup", pid);
			return () => ask("forgetProcessGroup", pid);
		},
	};
	if (hasWeb) {
		live.sources = {
			check: (url) => call("checkSource", url),
			read: (ref, options) => call("readSource", ref, options),
		};
	}
	return { ...rest, context: { ...context, ...live } };
}

export function serve(
	threads: typeof import("node:worker_threads"),
	load: (url: string) => Promise<{ default?: unknown }>,
	builders: Record<"controller" | "helper", (link: Link, given: object) => object>,
): void {
	const owner = threads.parentPort as MessagePort;
	const { answers, answered } = threads.workerData as {
		answers: MessagePort;
		answered: Int32Array;
	};
	const tickets = new Map<number, (outcome: Outcome) => void>();
	const callbacks: ((argument: never) => unknown)[] = [];
	const aborter = new AbortController();
	let issued = 0;

	function send<T>(request: object): T {
		const text = JSON.stringify(request);
		Atomics.store(answered, 0, 0);
		owner.postMessage(text);
		while (Atomics.load(answered, 0) === 0) Atomics.wait(answered, 0, 0);
		const { value, error } = JSON.parse(threads.receiveMessageOnPort(answers)?.message) as Outcome;
		if (error) throw new Error(error.message);
		return value as T;
	}

	const link: Link = {
		ask: (name, ...args) => send({ name, args }),
		call(name, ...args) {
			// Made here, so that its stack leads to the controller's own line.
			const failure = new Error();
			const result = new Promise<never>((resolve, reject) => {
				send({ name, args, ticket: issued + 1 });
				owner.ref();
				tickets.set(++issued, ({ value, error }) => {
					if (!error) return resolve(value as never);
					failure.stack = failure.stack?.replace("Error", () => `Error: ${error.message}`);
					reject(Object.assign(failure, { message: error.message }));
				});
			});
			// A call may fail while the controller is still awaiting an earlier one.
			result.catch(() => {});
			return result;
		},
		keep: (callback) => callbacks.push(callback) - 1,
		signal: aborter.signal,
	};

	async function invoke(id: number, invocation: Invocation): Promise<void> {
		try {
			const isCallback = invocation.type === "callback";
			const target = isCallback ? callbacks[invocation.key] : (await load(invocation.url)).default;
			if (typeof target !== "function") {
				throw new TypeError(
					`${isCallback ? "A callback" : "Its default export"} must be a function.`,
				);
			}
			const { argument } = invocation;
			const value = await target(isCallback ? argument : builders[invocation.type](link, argument));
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
			process.exit();
		} else if (message.tickets === issued) owner.unref();
	});
	// Bun 1.3 gives a thread no streams of its own, so it would print over Pi's screen.
	if (process.versions.bun) {
		const { format } = process.getBuiltinModule("node:util");
		for (const level of ["log", "info", "debug", "warn", "error"] as const) {
			const stream = level === "warn" || level === "error" ? "stderr" : "stdout";
			console[level] = (...args) => link.ask("printed", stream, `${format(...args)}\n`);
		}
	}
	link.ask("started");
}
