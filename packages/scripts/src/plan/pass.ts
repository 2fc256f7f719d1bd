import {
	type Attempt,
	hasEnded,
	type JsonValue,
	labelOf,
	messageOf,
	type PlanChange,
	type PlanContext,
	type Task,
	TaskError,
} from "@piw/engine/internal";
import { clip, hashOf } from "@piw/tasks/internal";
import type { Agents } from "../calls/agents.ts";
import { CallBook, type Entry } from "../calls/book.ts";
import { type Call, CallReader, refuseLostValue, standInLabel } from "../calls/call.ts";
import type { Work } from "../calls/work.ts";
import type { Effect, Input } from "../sandbox/globals.ts";
import { Sandbox } from "../sandbox/sandbox.ts";
import { refOf, type Script } from "../source/script.ts";
import type { AnswerOrder, Spend } from "./order.ts";
import type { PilotNotes } from "./pilot.ts";
import {
	type Called,
	groupOf,
	LEAD,
	outlineOf,
	type ScriptHost,
	type ScriptInput,
	type ScriptOutput,
	type Snapshot,
} from "./script-run.ts";

const MAX = { call: 10_000, workflow: 1_000, phases: 200, lines: 10_000, lineChars: 2_000 };

type Of<T extends Effect["type"]> = Extract<Effect, { type: T }>;

export interface PassParts {
	context: PlanContext;
	host: ScriptHost;
	agents: Agents;
	workFor(call: Call): Work;
	order: AnswerOrder;
	pilot?: PilotNotes;
	/** The run's groups, which a pass adds to. */
	phases: Set<string>;
	/** Absent in a rehearsal, which stores nothing and stops where the script would have to wait. */
	attempt?: Attempt;
	/** Hands changes to the kernel, and sees that `order` hears of each awaited task. */
	apply(changes: PlanChange[], awaited: string[]): Promise<void> | void;
}

/** One pass through a script from its top. It turns calls into tasks, and results into answers. */
export class Pass {
	readonly #parts: PassParts;
	readonly #sandbox = new Sandbox();
	readonly #reader = new CallReader();
	readonly #book: CallBook;
	/** Each task that it has asked for, and the id by which the script knows its call. */
	readonly #asked = new Map<string, { id: number; entry: Entry }>();
	readonly #entering: Of<"workflow">[] = [];
	readonly #counts = { call: 0, workflow: 0, lines: 0 };
	readonly #changes: PlanChange[] = [];
	readonly #awaited: string[] = [];
	#dropped: ScriptOutput["dropped"];
	readonly #spent = { tokens: 0, outputTokens: 0 };
	#readsBudget = false;

	constructor(parts: PassParts) {
		this.#parts = parts;
		this.#book = new CallBook(parts.context, parts.agents, this.#reader);
	}

	async run({ script, total }: Snapshot): Promise<ScriptOutput> {
		const { attempt, context } = this.#parts;
		const aborted = Promise.withResolvers<never>();
		attempt?.signal.addEventListener("abort", () => aborted.reject(attempt.signal.reason));
		attempt?.saveArtifact("output.log", "");
		try {
			const { args } = context.input as ScriptInput;
			return await Promise.race([
				aborted.promise,
				this.#drive({ type: "start", args, total, limit: context.limit }, script),
			]);
		} finally {
			await this.#sandbox.close();
		}
	}

	async #drive(start: Input, main: Script): Promise<ScriptOutput> {
		for (let next: [Input, Script?] = [start, main]; ; next = await this.#nextInput()) {
			const [input, script] = next;
			// Counting tokens reads whole transcripts, so it is done only for scripts that can ask.
			this.#readsBudget ||= /\b(budget|workflow\s*\()/.test(script?.source ?? "");
			const step = this.#step(input, script);
			const effects = await (this.#parts.attempt?.meanwhile(step) ?? step);
			const returned = effects.find((effect) => effect.type === "returned");
			if (returned) return this.#finish(returned.value ?? null);
		}
	}

	async #step(input: Input, script: Script | undefined): Promise<Effect[]> {
		const effects = await this.#sandbox.step(input, script);
		for (const effect of effects) await this.#carryOut(effect);
		return effects;
	}

	#failure(stack: string, message: string): TaskError {
		return new TaskError("script_error", this.#sandbox.locate({ stack, message }));
	}

	async #carryOut(effect: Effect): Promise<void> {
		this.#parts.pilot?.heard(effect);
		if (effect.type === "call" || effect.type === "workflow") {
			const { type, stack } = effect;
			if (++this.#counts[type] > MAX[type]) {
				const what = type === "call" ? "agents and commands" : "workflows";
				throw this.#failure(stack, `A run may call at most ${MAX[type]} ${what}.`);
			}
		}
		switch (effect.type) {
			case "call":
				// The script cannot catch this, or `parallel` would hide a slip that every item repeats.
				return this.#call(effect).catch((error) => {
					throw this.#failure(effect.stack, messageOf(error));
				});
			case "workflow":
				this.#entering.push(effect);
				return;
			case "phase":
				return this.#addPhase(groupOf(effect.title));
			case "log":
				return this.#log(effect.text);
			case "dropped": {
				const first = clip(this.#sandbox.locate(effect), MAX.lineChars);
				this.#dropped = { first, ...this.#dropped, count: (this.#dropped?.count ?? 0) + 1 };
				return this.#log(first);
			}
			case "threw":
				if (effect.isText) throw new TaskError("gave_up", effect.message);
				throw this.#failure(effect.stack, effect.message);
		}
	}

	#addPhase(group: string): void {
		const { phases, host } = this.#parts;
		if (phases.has(group)) return;
		if (phases.size >= MAX.phases) throw new Error(`A run may have at most ${MAX.phases} phases.`);
		this.#changes.push({ type: "outline", outline: outlineOf(phases.add(group), host) });
	}

	#log(text: string): void {
		const { attempt, host, order } = this.#parts;
		if (!attempt || ++this.#counts.lines > MAX.lines) return;
		const isLast = this.#counts.lines === MAX.lines;
		const line = isLast
			? "The log is full, so later lines are left out."
			: clip(text, MAX.lineChars);
		attempt.appendArtifact("output.log", `${line}\n`);
		attempt.reportActivity(line);
		if (!order.isReplaying) host.onLog?.(line);
	}

	async #call({ global, id, script, text, options, phase }: Of<"call">): Promise<void> {
		const [given, read] = this.#reader.read(global, text, options);
		if (!this.#sandbox.hasSeenObjectTag) refuseLostValue(global, given);
		const group = groupOf(read.phase ?? phase);
		if (global === "shell") return this.#ask(id, await this.#book.shell(given, read, group));
		if (global === "checkpoint") return this.#ask(id, this.#book.checkpoint(given, read, group));
		const declared = this.#sandbox.scripts[script]?.meta.phases;
		const model = declared?.find(({ title }) => groupOf(title) === group)?.model;
		return this.#ask(id, await this.#book.agent(given, { model, ...read }, group));
	}

	async #ask(id: number, entry: Entry): Promise<void> {
		const { workFor, context, order } = this.#parts;
		const { key, group, call } = entry;
		this.#addPhase(group);
		this.#asked.set(key, { id, entry });
		order.asked(key);
		this.#parts.pilot?.asked(id, entry);
		const status = context.task(key)?.status ?? "superseded";
		if (status === "superseded") {
			const definition = await workFor(call).prepare(call);
			const data = call as JsonValue;
			this.#changes.push({
				type: "add",
				task: { key, label: standInLabel(call), group, data, ...definition },
			});
		} else if (hasEnded(status)) {
			order.arrived(key);
			return;
		}
		this.#awaited.push(key);
	}

	#flush(): Promise<void> | void {
		return this.#parts.apply(this.#changes.splice(0), this.#awaited.splice(0));
	}

	/** Some of what the script asks for leads to a further task, before there is anything to tell it. */
	async #nextInput(): Promise<[Input, Script?]> {
		for (;;) {
			await this.#flush();
			const entering = this.#entering.shift();
			const next = await (entering ? this.#enter(entering) : this.#nextAnswer());
			if (next) return next;
		}
	}

	async #nextAnswer(): Promise<[Input] | undefined> {
		const { attempt, context, order } = this.#parts;
		if (order.open.size === 0 || !(attempt || order.hasAnswer))
			throw this.#failure("", "It awaits a promise that nothing will settle.");
		const { entry: answered, isNew } = await order.next((...call) => this.#measure(...call));
		if (isNew) this.#changes.push({ type: "journal", entry: answered });
		const { key, label = labelOf(key), status, error } = context.task(answered.key) as Task;
		if (status === "blocked")
			throw new TaskError("blocked", `${label}: ${error?.message}`, { status });
		this.#spent.tokens += answered.tokens ?? 0;
		this.#spent.outputTokens += answered.outputTokens ?? 0;
		const { id, entry } = this.#asked.get(key) as { id: number; entry: Entry };
		const outcome = await this.#book.ended(entry);
		if ("gate" in outcome) return void (await this.#ask(id, outcome.gate));
		this.#changes.push(...outcome.changes);
		return [{ type: "answer", id, value: outcome.value, spent: { ...this.#spent } }];
	}

	#measure(key: string, before: Spend): Spend {
		const { attempt, context, host } = this.#parts;
		if (!this.#readsBudget || !attempt) return {};
		const { taskId, output, usage: own } = context.task(key) as Task;
		const { runs } = host;
		const nested: string | undefined = Object(output).control?.runId;
		// A nested run that reused everything must leave a loop on `budget` where it was.
		if (nested && own.tokens === 0) return before;
		const turns = nested
			? runs.view(nested).tasks.flatMap((task) => runs.turns(nested, task.taskId))
			: runs.turns(context.runId, taskId);
		const sum = (count: keyof Spend): number =>
			turns.reduce((total, { usage }) => total + (usage?.[count] ?? 0), 0);
		return { tokens: sum("tokens"), outputTokens: sum("outputTokens") };
	}

	/** A script that is called is stored, so that a resume does not depend on its file. */
	async #enter({
		id,
		ref: given,
		args,
		phase,
	}: Of<"workflow">): Promise<[Input, Script?] | undefined> {
		const { attempt, context, host } = this.#parts;
		const ref = refOf(given);
		if (!ref) return [{ type: "enter", id, error: "workflow() takes a name or { scriptPath }." }];
		const name = `called/${hashOf(ref)}.json`;
		const stored = context.document(name);
		const found: Called | { error: string } = stored
			? JSON.parse(stored)
			: await host.find(ref).catch((error) => ({ error: messageOf(error) }));
		if ("error" in found) return [{ type: "enter", id, error: found.error }];
		if (!stored && attempt) await context.saveDocument(name, JSON.stringify(found));
		if ("script" in found) return [{ type: "enter", id }, found.script];
		const call = { label: found.name, workflow: found.path, args };
		return void (await this.#ask(id, this.#book.workflow(call, groupOf(phase))));
	}

	async #finish(result: JsonValue): Promise<ScriptOutput> {
		const { context, order } = this.#parts;
		const unawaited = order.open.size + this.#entering.length;
		if (unawaited > 0) {
			const message = `It returned before ${unawaited} of its calls had ended. Await every call, even one that lost a race.`;
			throw this.#failure("", message);
		}
		// An earlier pass made these calls, on a path that a failure had led it down.
		for (const { key } of context.tasks()) {
			if (key !== LEAD && !this.#asked.has(key)) this.#changes.push({ type: "supersede", key });
		}
		await this.#flush();
		return { result, ...(this.#dropped && { dropped: this.#dropped }) };
	}
}
