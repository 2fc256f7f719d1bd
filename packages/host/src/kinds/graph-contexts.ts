import type { Offers } from "@piw/code/internal";
import type { WorkflowActionContext } from "@piw/engine";
import { type Argument, KEPT_CONTEXTS, pack, type Steps } from "./graph-wire.ts";

/** The members of a run's state that grow with the run. */
const LARGE = ["input", "outputs", "results", "steps", "updates", "finalOutput"];

export function signalOf(argument: unknown): AbortSignal | undefined {
	const { signal } = Object(argument);
	return signal instanceof AbortSignal ? signal : undefined;
}

/** The contexts that a graph's functions were given, which their thread reads and uses from afar. */
export class LentContexts {
	readonly #ids = new WeakMap<object, number>();
	readonly #contexts = new Map<number, WorkflowActionContext>();
	readonly #onAbort: (signalId: number, reason: unknown) => void;
	#lastId = 0;

	constructor(onAbort: (signalId: number, reason: unknown) => void) {
		this.#onAbort = onAbort;
	}

	/** A context is known by its signal. Any other argument is copied. */
	lend(argument: unknown): Argument {
		const signal = signalOf(argument);
		if (!signal) return { value: argument };
		const context = argument as WorkflowActionContext;
		const isNew = !this.#ids.has(signal);
		const signalId = this.#idOf(signal);
		if (isNew) signal.addEventListener("abort", () => this.#onAbort(signalId, signal.reason));
		const id = this.#idOf(context);
		this.#contexts.set(id, context);
		const oldest = this.#contexts.keys().next().value;
		if (this.#contexts.size > KEPT_CONTEXTS) this.#contexts.delete(oldest as number);
		return { lent: { id, signalId, keys: Object.keys(context) } };
	}

	readonly offers: Offers = {
		questions: {
			now: (id: number) => this.#context(id).now(),
			read: (id: number, ...path: string[]) =>
				pack(path.reduce<unknown>((value, key) => Object(value)[key], this.#context(id))),
			state: (id: number) => {
				const state: Record<string, unknown> = { ...this.#context(id).state };
				const large = LARGE.filter((key) => key in state);
				for (const key of large) state[key] = null;
				return pack({ state, large });
			},
			steps: (id: number, knownListId: number, known: number) => {
				const { steps } = this.#context(id).state;
				const listId = this.#idOf(steps);
				const from = listId === knownListId ? known : 0;
				return pack({ listId, from, steps: steps.slice(from) } satisfies Steps);
			},
		},
		passing: {
			use: (id: number, method: "publishUpdate" | "sleepUntil", ...args: [never, never]) =>
				this.#context(id)[method](...args),
		},
	};

	#idOf(value: object): number {
		if (!this.#ids.has(value)) this.#ids.set(value, ++this.#lastId);
		return this.#ids.get(value) as number;
	}

	#context(id: number): WorkflowActionContext {
		const context = this.#contexts.get(id);
		if (!context) throw new Error("This context belongs to a step that ended long ago.");
		return context;
	}
}
