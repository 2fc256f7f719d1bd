import type { JsonValue } from "@piw/engine/internal";
import type { Global } from "../source/options.ts";

/** What a script is told. After each, it runs until it has nothing more to do. */
export type Input =
	| { type: "start"; args?: JsonValue; total: number | null }
	| { type: "answer"; id: number; value: JsonValue; spent: number }
	/** Answers `workflow()`: the script that was sent along is to run, unless there is an `error`. */
	| { type: "enter"; id: number; error?: string };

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
	  }
	| {
			type: "workflow";
			id: number;
			ref?: JsonValue;
			args?: JsonValue;
			phase?: string;
			stack: string;
	  }
	| { type: "phase"; title: string }
	| { type: "log"; text: string }
	/** `parallel` or `pipeline` turned a throw into `null`. */
	| { type: "dropped"; message: string; stack: string }
	| { type: "threw"; message: string; stack: string }
	| { type: "returned"; value?: JsonValue };

type Body = (globals: object) => () => Promise<unknown>;
type Stage = (previous: unknown, item: unknown, index: number) => unknown;

interface Port {
	tell(json: string, body?: Body): void;
	/** The effects since the last call, as a JSON list. */
	take(): string;
}

export const GLOBALS =
	"agent, shell, checkpoint, parallel, pipeline, workflow, phase, log, console, args, budget";

/** Runs inside QuickJS, from its own text, so it can use nothing else of this module. */
export function install(unrepeatable: string): Port {
	const { parse, stringify } = JSON;
	const open = new Map<number, (input: Input, body?: Body) => void>();
	let effects: string[] = [];
	let [ids, scripts, spent] = [0, 0, 0];
	let total: number | null = null;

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

	const emit = (effect: Effect): void => void effects.push(stringify(effect));
	const here = (): string => new Error().stack ?? "";
	const show = (value: unknown): string =>
		typeof value === "object" && !(value instanceof Error) ? stringify(value) : String(value);
	const fault = (error: unknown): { message: string; stack: string } => ({
		message: show(error),
		stack: String(Object(error).stack ?? ""),
	});
	const dropped = (error: unknown): null => {
		emit({ type: "dropped", ...fault(error) });
		return null;
	};
	const log = (...parts: unknown[]): void => emit({ type: "log", text: parts.map(show).join(" ") });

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

	async function parallel(thunks: (() => unknown)[]): Promise<unknown[]> {
		const usage = "parallel() takes a list of functions, such as [() => agent(…)].";
		need(Array.isArray(thunks) && thunks.every(isFunction), usage);
		return Promise.all(thunks.map((thunk) => (async () => thunk())().catch(dropped)));
	}

	async function pipeline(items: unknown[], ...stages: Stage[]): Promise<unknown[]> {
		const usage = "pipeline() takes a list of items, and then a function for each stage.";
		need(Array.isArray(items) && stages.every(isFunction), usage);
		async function pass(item: unknown, index: number): Promise<unknown> {
			let value = item;
			for (const stage of stages) value = await stage(value, item, index);
			return value;
		}
		return Promise.all(items.map((item, index) => pass(item, index).catch(dropped)));
	}

	function enter(ref: JsonValue, given: unknown, phase?: string): Promise<unknown> {
		const args = given === undefined ? undefined : parse(stringify(given));
		emit({ type: "workflow", id: ++ids, ref, args, phase, stack: here() });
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
			const options = given ?? {};
			emit({ type: "call", global, id: ++ids, script, text, options, phase, stack: here() });
			return new Promise((resolve) => open.set(ids, (input) => resolve(Object(input).value)));
		};
		return body({
			agent: call("agent"),
			shell: call("shell"),
			checkpoint: call("checkpoint"),
			args,
			parallel,
			pipeline,
			workflow: (ref: JsonValue, given?: unknown) => enter(ref, given, phase),
			log,
			console: { log, info: log, warn: log, error: log, debug: log },
			budget: Object.freeze({
				total,
				spent: () => spent,
				remaining: () => (total === null ? Number.POSITIVE_INFINITY : Math.max(0, total - spent)),
			}),
			phase(title: unknown): void {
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
				run(body as Body, input.args)
					.then((value) => effects.push(stringify({ type: "returned", value }, onlyJson)))
					.catch((error) => emit({ type: "threw", ...fault(error) }));
				return;
			}
			if (input.type === "answer") spent = input.spent;
			open.get(input.id)?.(input, body);
			open.delete(input.id);
		},
		take() {
			const json = `[${effects.join()}]`;
			effects = [];
			return json;
		},
	};
}
