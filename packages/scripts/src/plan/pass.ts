import {
	type Attempt,
	hasEnded,
	type JsonValue,
	messageOf,
	type PlanChange,
	type PlanContext,
	type Task,
	TaskError,
} from "@piw/engine/internal";
import { clip, hashOf, isFilled } from "@piw/tasks/internal";
import type { Agents } from "../calls/agents.ts";
import { type CallOutput, CallReader } from "../calls/call.ts";
import type { Effect, Input } from "../sandbox/globals.ts";
import { Sandbox } from "../sandbox/sandbox.ts";
import type { Script } from "../source/script.ts";
import type { AnswerOrder } from "./order.ts";
import {
	groupOf,
	LEAD,
	outlineOf,
	type ScriptHost,
	type ScriptInput,
	type ScriptOutput,
	type Snapshot,
} from "./script-run.ts";

const MAX = { agent: 10_000, workflow: 1_000, phases: 200, lines: 10_000, lineChars: 2_000 };

type Of<T extends Effect["type"]> = Extract<Effect, { type: T }>;

interface PassParts {
	context: PlanContext;
	host: ScriptHost;
	agents: Agents;
	order: AnswerOrder;
	/** The run's groups, which a pass adds to. */
	phases: Set<string>;
	attempt: Attempt;
	/** Hands changes to the kernel, which applies them at once and commits them together. */
	apply(changes: PlanChange[]): void;
}

/** One pass through a script from its top. It turns calls into tasks, and results into answers. */
export class Pass {
	readonly #parts: PassParts;
	readonly #sandbox = new Sandbox();
	readonly #reader = new CallReader();
	/** The id by which the script knows each call, by its key. */
	readonly #ids = new Map<string, number>();
	readonly #entering: Of<"workflow">[] = [];
	readonly #counts = { agent: 0, workflow: 0, lines: 0 };
	#changes: PlanChange[] = [];
	#awaited: string[] = [];
	#dropped: ScriptOutput["dropped"];
	#spent = 0;
	#edits: string | undefined;
	#readsBudget = false;

	constructor(parts: PassParts) {
		this.#parts = parts;
	}

	async run({ script, total }: Snapshot): Promise<ScriptOutput> {
		const { attempt, context } = this.#parts;
		const { signal } = attempt;
		const aborted = Promise.withResolvers<never>();
		signal.addEventListener("abort", () => aborted.reject(signal.reason));
		attempt.saveArtifact("output.log", "");
		try {
			const { args } = context.input as ScriptInput;
			return await Promise.race([
				aborted.promise,
				this.#drive({ type: "start", args, total }, script),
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
			const effects = await this.#sandbox.step(input, script);
			for (const effect of effects) await this.#carryOut(effect);
			const returned = effects.find((effect) => effect.type === "returned");
			if (returned) return this.#finish(returned.value ?? null);
			this.#flush();
		}
	}

	#failure(stack: string, message: string): TaskError {
		return new TaskError("script_error", this.#sandbox.locate({ stack, message }));
	}

	async #carryOut(effect: Effect): Promise<void> {
		if (effect.type === "agent" || effect.type === "workflow") {
			const { type, stack } = effect;
			if (++this.#counts[type] > MAX[type]) {
				throw this.#failure(stack, `A run may call ${type}() at most ${MAX[type]} times.`);
			}
		}
		switch (effect.type) {
			case "agent":
				// The script cannot catch this, or `parallel` would hide a slip that every item repeats.
				return this.#ask(effect).catch((error) => {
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
				throw this.#failure(effect.stack, effect.message);
		}
	}

	#addPhase(group: string): void {
		const { phases } = this.#parts;
		if (phases.has(group)) return;
		if (phases.size >= MAX.phases) throw new Error(`A run may have at most ${MAX.phases} phases.`);
		this.#changes.push({ type: "outline", outline: outlineOf(phases.add(group)) });
	}

	#log(text: string): void {
		const { attempt, host, order } = this.#parts;
		if (++this.#counts.lines > MAX.lines) return;
		const isLast = this.#counts.lines === MAX.lines;
		const line = isLast
			? "The log is full, so later lines are left out."
			: clip(text, MAX.lineChars);
		attempt.appendArtifact("output.log", `${line}\n`);
		attempt.reportActivity(line);
		if (!order.isReplaying) host.onLog?.(line);
	}

	async #ask({ id, script, prompt, options, phase }: Of<"agent">): Promise<void> {
		const { agents, context, order } = this.#parts;
		const call = this.#reader.read(prompt, options);
		const group = groupOf(call.phase ?? phase);
		const declared = this.#sandbox.scripts[script]?.meta.phases;
		call.model ??= declared?.find(({ title }) => groupOf(title) === group)?.model;
		const key = this.#reader.keyFor(call);
		this.#addPhase(group);
		this.#ids.set(key, id);
		order.asked(key);
		const status = context.task(key)?.status ?? "superseded";
		if (status === "superseded") {
			const { definition } = await agents.prepare(call);
			const data = { ...call, after: this.#edits } as JsonValue;
			this.#changes.push({ type: "add", task: { key, group, data, ...definition } });
		} else if (hasEnded(status)) {
			order.arrived(key);
			return;
		}
		this.#awaited.push(key);
	}

	/** While the attempt waits it holds no slot, and does not keep the run from pausing. */
	#flush(): void {
		const { attempt, order, apply } = this.#parts;
		if (this.#changes.length > 0) apply(this.#changes);
		for (const key of this.#awaited) {
			attempt.waitFor([key]).then(
				() => order.arrived(key),
				() => {},
			);
		}
		[this.#changes, this.#awaited] = [[], []];
	}

	async #nextInput(): Promise<[Input, Script?]> {
		const { context, order } = this.#parts;
		const entering = this.#entering.shift();
		if (entering) return this.#enter(entering);
		if (order.open.size === 0)
			throw this.#failure("", "It awaits a promise that nothing will settle.");
		const { entry, isNew } = await order.next((key) => this.#outputTokens(key));
		if (isNew) this.#changes.push({ type: "journal", entry });
		const { status, output, error } = context.task(entry.key) as Task;
		if (status === "blocked")
			throw new TaskError("blocked", `${entry.key}: ${error?.message}`, { status });
		const { value = null, editedInPlace } = status === "completed" ? (output as CallOutput) : {};
		if (editedInPlace) this.#edits = hashOf([this.#edits, editedInPlace]);
		this.#spent += entry.outputTokens ?? 0;
		return [{ type: "answer", id: this.#ids.get(entry.key) as number, value, spent: this.#spent }];
	}

	#outputTokens(key: string): number | undefined {
		const { context, host } = this.#parts;
		if (!this.#readsBudget) return undefined;
		return host.runs
			.turns(context.runId, (context.task(key) as Task).taskId)
			.reduce((sum, { usage }) => sum + (usage?.outputTokens ?? 0), 0);
	}

	/** A script that is called is stored, so that a resume does not depend on its file. */
	async #enter({ id, ref: given }: Of<"workflow">): Promise<[Input, Script?]> {
		const { context, host } = this.#parts;
		const ref: unknown = typeof given === "string" ? given : Object(given).scriptPath;
		if (!isFilled(ref))
			return [{ type: "enter", id, error: "workflow() takes a name or { scriptPath }." }];
		const name = `called/${hashOf(ref)}.json`;
		const stored = context.document(name);
		const found: { script?: Script; error?: string } = stored
			? JSON.parse(stored)
			: await host.load(ref).then(
					(script) => ({ script }),
					(error) => ({ error: messageOf(error) }),
				);
		if (!stored && found.script) await context.saveDocument(name, JSON.stringify(found));
		return [{ type: "enter", id, error: found.error }, found.script];
	}

	#finish(result: JsonValue): ScriptOutput {
		const { context, order } = this.#parts;
		const unawaited = order.open.size + this.#entering.length;
		if (unawaited > 0) {
			const message = `It returned before ${unawaited} of its calls had ended. Await every agent() and workflow(), even one that lost a race.`;
			throw this.#failure("", message);
		}
		// An earlier pass made these calls, on a path that a failure had led it down.
		for (const { key } of context.tasks()) {
			if (key !== LEAD && !this.#ids.has(key)) this.#changes.push({ type: "supersede", key });
		}
		this.#flush();
		return { result, ...(this.#dropped && { dropped: this.#dropped }) };
	}
}
