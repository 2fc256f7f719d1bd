import type { JsonValue } from "@piw/engine/internal";
import type { Global } from "../source/options.ts";

/** What a script is told. After each, it runs until it has nothing more to do. */
export type Input =
	| { type: "start"; args?: JsonValue; total: number | null; limit?: number }
	| {
			type: "answer";
			id: number;
			value: JsonValue;
			spent: { tokens: number; outputTokens: number };
	  }
	/** Answers `workflow()`: the script that was sent along is to run, unless there is an `error`. */
	| { type: "enter"; id: number; error?: string };

/** In a pilot, the fan-out that a call is in, and how many calls of the whole run it stands for. */
export interface Scope {
	cut?: number;
	weights: [low: number, high: number];
	/** The last fan-out that was made here: its size, and by how much the whole run's may be larger. */
	last?: { total: number; growth: number };
}

/** What a script did. `stack` says where, and `script` counts the scripts in order of loading. */
export type Effect =
	| {
			type: "call";
			global: Global;
			id: number;
			script: number;
			/** A prompt or a command. */
			text?: JsonValue;
			options: JsonValue;
			phase?: string;
			stack: string;
			scope?: Scope;
	  }
	| {
			type: "workflow";
			id: number;
			ref?: JsonValue;
			args?: JsonValue;
			phase?: string;
			stack: string;
			scope?: Scope;
	  }
	| { type: "cut"; cut: number; ran: number; total: number }
	| { type: "phase"; title: string }
	| { type: "log"; text: string }
	/** `parallel` or `pipeline` turned a throw into `null`. */
	| { type: "dropped"; message: string; stack: string }
	| { type: "threw"; message: string; stack: string; isText: boolean }
	| { type: "returned"; value?: JsonValue };

type Body = (globals: object) => () => Promise<unknown>;
type Stage = (previous: unknown, item: unknown, index: number) => unknown;

interface Port {
	tell(json: string, body?: Body): void;
	/** The effects since the last call, as a JSON list. */
	take(): string;
}

export const GLOBALS =
	"agent, shell, checkpoint, parallel, pipeline, workflow, phase, log, console, args, budget, __watch";

/** Runs inside QuickJS, from its own text, so it can use nothing else of this module. */
export function install(unrepeatable: string): Port {
	const { parse, stringify } = JSON;
	const open = new Map<number, (input: Input, body?: Body) => void>();
	let effects: string[] = [];
	let [ids, scripts] = [0, 0];
	let spent = { tokens: 0, outputTokens: 0 };
	let total: number | null = null;
	let limit = Number.POSITIVE_INFINITY;
	/** Of the code that is running. Each answer and each fan-out sets it for what follows. */
	let scope: Scope | undefined;
	let cuts = 0;

	const refuse = (message: string) =>
		function refused(): never {
			throw new Error(message);
		};
	const noDate = refuse(`new Date() ${unrepeatable}`);
	Date.now = refuse(`Date.now() ${unrepeatable}`);
	Math.random = refuse(`Math.random() ${unrepeatable}`);
	globalThis.Date = Date.prototype.constructor = new Proxy(Date, {
		apply: noDate,
		construct: (...call) => (call[1].length === 0 ? noDate() : Reflect.construct(...call)),
	});
	const noEval = refuse("A script cannot run text as code.");
	for (const sample of [() => {}, async () => {}, function* () {}, async function* () {}]) {
		Object.defineProperty(Object.getPrototypeOf(sample), "constructor", { value: noEval });
	}
	noEval.prototype = Function.prototype;
	Object.assign(globalThis, { eval: noEval, Function: noEval });
	for (const name of ["WeakRef", "FinalizationRegistry"]) Reflect.deleteProperty(globalThis, name);

	const scopeOf = new Map<number, Scope>();
	function emit(effect: Effect): void {
		if (scope && "id" in effect) scopeOf.set(effect.id, scope);
		effects.push(stringify(effect));
	}
	const here = (): string => new Error().stack ?? "";
	function readable(_key: string, value: unknown): unknown {
		if (value instanceof Map || value instanceof Set) return [...value];
		return value instanceof Error || typeof value === "bigint" ? String(value) : value;
	}
	/** Never throws, since a line of the log must not cost a run its result. */
	function show(value: unknown): string {
		try {
			const isData = typeof value === "object" && !(value instanceof Error);
			return isData ? stringify(value, readable) : String(value);
		} catch (error) {
			return `(a value that cannot be shown: ${Object(error).message})`;
		}
	}
	const fault = (error: unknown): { message: string; stack: string } => ({
		message: show(error),
		stack: String(Object(error).stack ?? ""),
	});
	const dropped = (error: unknown): null => {
		emit({ type: "dropped", ...fault(error) });
		return null;
	};
	const log = (...parts: unknown[]): void => emit({ type: "log", text: parts.map(show).join(" ") });

	/** What each promise threw, while nothing has awaited it or given it a handler. */
	const unheard = new Map<Promise<unknown>, unknown>();
	let hasReturned = false;
	const { then } = Promise.prototype;
	function watch<T>(promise: Promise<T>): Promise<T> {
		let isHeard = false;
		then.call(promise, undefined, (error) => isHeard || unheard.set(promise, error));
		// Both `await` and `then` read a promise's constructor.
		const { constructor: made } = promise;
		return Object.defineProperty(promise, "constructor", {
			configurable: true,
			get() {
				isHeard = true;
				unheard.delete(promise);
				return made;
			},
		});
	}
	const watched = <A extends unknown[]>(make: (...given: A) => Promise<unknown>) =>
		function (this: unknown, ...given: A): Promise<unknown> {
			return watch(make.apply(this, given));
		};
	Reflect.set(Promise.prototype, "then", watched(then));
	for (const name of ["all", "any", "race", "reject"])
		Reflect.set(Promise, name, watched(Reflect.get(Promise, name)));

	const console = {
		...Object.fromEntries(
			["log", "info", "warn", "error", "debug", "trace", "dir", "table", "group"].map((name) => [
				name,
				log,
			]),
		),
		groupEnd() {},
	};

	/** Refuses what `JSON.stringify` would lose in silence. */
	function onlyJson(key: string, value: unknown): unknown {
		const kind = Object.prototype.toString.call(value).slice(8, -1);
		if (/^(Object|Array|String|Number|Boolean|Null|Undefined)$/.test(kind)) return value;
		const hint = kind === "Promise" ? " Await it first." : "";
		throw new TypeError(
			`The result must be JSON, but ${key ? `"${key}"` : "it"} is a ${kind}.${hint}`,
		);
	}

	function need(isMet: boolean, message: string): void {
		if (!isMet) throw new TypeError(message);
	}

	const isFunction = (value: unknown): boolean => typeof value === "function";

	/** One arrow too many would otherwise pass for an item that is done. */
	function called(result: unknown): unknown {
		need(!isFunction(result), "An item gave a function, which nothing calls. Remove its `() =>`.");
		return result;
	}

	/** The scope of the items of a fan-out of this size. `isAlone`: nothing else runs beside them. */
	function scopeFor(size: number, isAlone = true): Scope | undefined {
		if (!scope || size === 0) return scope;
		const ran = Math.min(size, limit);
		const { last, weights } = scope;
		// A list of the same size is the same list, and not one made from the last fan-out's results.
		const growth = (size / ran) * (isAlone && last && last.total !== size ? last.growth : 1);
		if (growth > 1) scope.last = { total: size, growth };
		if (ran < size) emit({ type: "cut", cut: ++cuts, ran, total: size });
		const cut = ran < size ? cuts : scope.cut;
		return { cut, weights: [(weights[0] * size) / ran, weights[1] * growth] };
	}

	async function fanOut<T>(items: T[], pass: (item: T, index: number) => Promise<unknown>) {
		const outer = scope;
		const results = Promise.all(
			items.map((item, index) => pass(item, index).then(called).catch(dropped)),
		);
		scope = outer;
		await results;
		scope = outer;
		return results;
	}

	/** Functions with the same text are one fan-out's items. Others are separate branches. */
	function withinLimit(thunks: (() => unknown)[]): (() => unknown)[] {
		const sizes = new Map<string, number>();
		const ranks = thunks.map((thunk) => {
			const rank = sizes.get(String(thunk)) ?? 0;
			sizes.set(String(thunk), rank + 1);
			return rank;
		});
		const scopes = new Map(
			[...sizes].map(([text, size]) => [text, scopeFor(size, sizes.size === 1)]),
		);
		return thunks
			.filter((_thunk, index) => (ranks[index] ?? 0) < limit)
			.map((thunk) => () => {
				scope = scopes.get(String(thunk));
				return thunk();
			});
	}

	async function parallel(thunks: (() => unknown)[]): Promise<unknown[]> {
		const usage = "parallel() takes a list of functions, such as [() => agent(…)].";
		need(Array.isArray(thunks) && thunks.every(isFunction), usage);
		return fanOut(scope ? withinLimit(thunks) : thunks, async (thunk) => thunk());
	}

	async function pipeline(items: unknown[], ...stages: Stage[]): Promise<unknown[]> {
		const usage = "pipeline() takes a list of items, and then a function for each stage.";
		need(Array.isArray(items) && stages.every(isFunction), usage);
		const inner = scopeFor(items.length);
		return fanOut(items.slice(0, limit), async (item, index) => {
			let value = item;
			for (const stage of stages) {
				scope = inner;
				value = await stage(value, item, index);
			}
			return value;
		});
	}

	function enter(ref: JsonValue, given: unknown, phase?: string): Promise<unknown> {
		const args = given === undefined ? undefined : parse(stringify(given));
		emit({ type: "workflow", id: ++ids, ref, args, phase, stack: here(), scope });
		const refusal = new Error();
		return new Promise((resolve, reject) => {
			open.set(ids, (input, body) => {
				if (body) resolve(run(body, args));
				else if (input.type === "answer") resolve(input.value);
				else reject(Object.assign(refusal, { message: Object(input).error }));
			});
		});
	}

	async function run(body: Body, args: unknown): Promise<unknown> {
		const script = scripts++;
		let phase: string | undefined;
		const call = (global: Global) => (text: JsonValue, given?: JsonValue) => {
			// A failed call's null ends only its own item of a fan-out.
			if (text === null || text === undefined || text === "") {
				const message = `${global}() got ${text === "" ? "an empty string" : text} as its text.`;
				return Promise.reject(new TypeError(message));
			}
			const options = given ?? {};
			emit({ type: "call", global, id: ++ids, script, text, options, phase, stack: here(), scope });
			return new Promise((resolve) => open.set(ids, (input) => resolve(Object(input).value)));
		};
		return body({
			agent: call("agent"),
			shell: call("shell"),
			checkpoint: call("checkpoint"),
			args,
			parallel: watched(parallel),
			pipeline: watched(pipeline),
			workflow: watched((ref: JsonValue, given?: unknown) => enter(ref, given, phase)),
			__watch: watch,
			log,
			console,
			budget: Object.freeze({
				total,
				spent: () => spent.outputTokens,
				// Input uses up the run's budget too. A loop that overlooked it would pause and never end.
				remaining: () =>
					total === null ? Number.POSITIVE_INFINITY : Math.max(0, total - spent.tokens),
			}),
			phase(title: unknown, work?: unknown): void {
				need(!isFunction(work), "phase() takes only a title. Put the work after it.");
				phase = String(title);
				emit({ type: "phase", title: phase });
			},
		})();
	}

	return {
		tell(json, body) {
			const input: Input = parse(json);
			if (input.type === "start") {
				total = input.total;
				if (input.limit) [limit, scope] = [input.limit, { weights: [1, 1] }];
				run(body as Body, input.args)
					.then((value) => {
						effects.push(stringify({ type: "returned", value }, onlyJson));
						hasReturned = true;
					})
					.catch((error) =>
						emit({ type: "threw", ...fault(error), isText: typeof error === "string" }),
					);
				return;
			}
			if (input.type === "answer") spent = input.spent;
			scope = scopeOf.get(input.id);
			open.get(input.id)?.(input, body);
			open.delete(input.id);
		},
		take() {
			// Until the script has returned, or has nothing left to wait for, it may yet await them.
			if (unheard.size > 0 && (hasReturned || open.size === 0)) {
				const { message, stack } = fault(unheard.values().next().value);
				const note = "(in an async call that nothing awaits)";
				emit({ type: "threw", message: `${message} ${note}`, stack, isText: false });
			}
			const json = `[${effects.join()}]`;
			effects = [];
			return json;
		},
	};
}
