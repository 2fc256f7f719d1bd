import type { Link } from "@piw/code/internal";
import {
	type AnyWorkflow,
	isJsonObject,
	toJson,
	type WorkflowActionContext,
} from "@piw/engine/internal";
import { validateWorkflowUpdate } from "@piw/updates-core";
import type { Imported, Lent, Request, Steps } from "./graph-wire.ts";
import { errorOf, FUNCTION, faultOf, KEPT_CONTEXTS, unpack } from "./graph-wire.ts";
import { createImporter } from "./importer.ts";

/** The callbacks whose result is a node's output. A copy could hide what makes one invalid. */
const GIVES_OUTPUT = ["run", "parse", "validate"];

const FIRST_ENV = { ...process.env };

/** The owner runs a node's command, and has not seen what the graph's code put in `process.env`. */
function withOwnEnv(command: unknown): unknown {
	if (!isJsonObject(command) || !isJsonObject(command.env ?? {})) return command;
	const changed = Object.keys({ ...FIRST_ENV, ...process.env })
		.filter((name) => process.env[name] !== FIRST_ENV[name])
		.map((name) => [name, process.env[name]]);
	return { ...command, env: { ...Object.fromEntries(changed), ...(command.env as object) } };
}

/** Gives `target` a member that is fetched when it is first read. */
function defineLazy(target: object, key: string, fetch: () => unknown): void {
	const set = (value: unknown): unknown => {
		Object.defineProperty(target, key, { value, writable: true });
		return value;
	};
	const get = (): unknown => set(fetch());
	Object.defineProperty(target, key, { get, set, enumerable: true, configurable: true });
}

/** The thread's side of a `RemoteGraph`: it imports the graph, and calls its functions. */
export class GraphGuest {
	readonly #link: Link;
	readonly #importer = createImporter();
	readonly #functions = new Map<string, (...args: unknown[]) => unknown>();
	readonly #aborters = new Map<number, AbortController>();
	#latest: { id: number; context: object } | undefined;
	#steps = { listId: 0, all: [] as unknown[] };

	constructor(link: Link) {
		this.#link = link;
	}

	handle(request: Request): unknown {
		if (request.type === "import") return this.#import(request.file);
		if (request.type === "abort")
			return this.#aborter(request.signalId).abort(errorOf(request.reason));
		const callback = this.#functions.get(request.key);
		if (!callback) throw new Error("The workflow was loaded again, and no longer has this node.");
		return callback(
			...request.args.map((arg) => ("lent" in arg ? this.#context(arg.lent) : arg.value)),
		);
	}

	async #import(file: string): Promise<Imported> {
		const exports = Object(await this.#importer.importFile(file));
		const homes: Imported["homes"] = new Map();
		const copies = new Map<object, object>();

		// A function's key is its path, so it is the same in a thread that loads the file again.
		const copy = (holder: object, name: string, path: string): unknown => {
			const value = Reflect.get(holder, name);
			if (typeof value === "function") {
				this.#functions.set(path, async (...args) => {
					const result = await value.apply(holder, args);
					if (name === "exec") return withOwnEnv(result);
					return GIVES_OUTPUT.includes(name) ? toJson(result, "output") : result;
				});
				return { [FUNCTION]: path, ...(value.decision && { decision: value.decision }) };
			}
			if (typeof value !== "object" || value === null) return value;
			if (copies.has(value)) return copies.get(value);
			const made = Array.isArray(value) ? [] : {};
			copies.set(value, made);
			for (const key of Object.keys(value)) {
				Reflect.set(made, key, copy(value, key, `${path}\0${key}`));
			}
			const home = this.#importer.homes.get(value as AnyWorkflow);
			if (home) homes.set(made, home);
			return made;
		};
		if (typeof exports.default?.nodes === "object") {
			return { exports: { default: copy(exports, "default", file) }, homes };
		}
		return { exports: Object.hasOwn(exports, "default") ? { default: null } : {}, homes };
	}

	#aborter(signalId: number): AbortController {
		const aborter = this.#aborters.get(signalId) ?? new AbortController();
		this.#aborters.set(signalId, aborter);
		const oldest = this.#aborters.keys().next().value;
		if (this.#aborters.size > KEPT_CONTEXTS) this.#aborters.delete(oldest as number);
		return aborter;
	}

	#context({ id, signalId, keys }: Lent): object {
		if (this.#latest?.id === id) return this.#latest.context;
		const { ask, call } = this.#link;
		const { signal } = this.#aborter(signalId);
		const callOwner = async <T>(...args: unknown[]): Promise<T> => {
			try {
				return await call<T>("use", id, ...args);
			} catch (error) {
				throw errorOf(faultOf(error));
			}
		};
		const own: Partial<WorkflowActionContext> = {
			signal,
			now: () => ask("now", id),
			publishUpdate(update) {
				const receipt = (async () =>
					callOwner<never>("publishUpdate", validateWorkflowUpdate(update)))();
				// An update that nobody awaits must not fail the step when it is refused.
				receipt.catch(() => {});
				return receipt;
			},
			sleepUntil: (timeMs, options = {}) =>
				callOwner<void>("sleepUntil", timeMs, options).catch((error) => {
					throw signal.reason ?? error;
				}),
		};
		const context = {};
		for (const key of keys) {
			if (key in own) Reflect.set(context, key, Reflect.get(own, key));
			else if (key !== "state") defineLazy(context, key, () => unpack(ask("read", id, key)));
			else Object.defineProperty(context, key, { get: () => this.#state(id), enumerable: true });
		}
		this.#latest = { id, context };
		return context;
	}

	/** It is made afresh for each read, since its updates change while a step runs. */
	#state(id: number): object {
		const { ask } = this.#link;
		const { state, large } = unpack<{ state: object; large: string[] }>(ask("state", id));
		for (const key of large) {
			const fetch = (): unknown => unpack(ask("read", id, "state", key));
			defineLazy(state, key, key === "steps" ? () => this.#allSteps(id) : fetch);
		}
		return state;
	}

	/** Steps are only ever added, so a long loop that reads them fetches each once. */
	#allSteps(id: number): unknown[] {
		const known = this.#steps;
		const { listId, from, steps } = unpack<Steps>(
			this.#link.ask("steps", id, known.listId, known.all.length),
		);
		this.#steps = { listId, all: from === 0 ? [] : known.all };
		for (const step of steps) this.#steps.all.push(step);
		return this.#steps.all;
	}
}
