import type { JsonValue, PlanChange, PlanContext, Task } from "@piw/engine/internal";
import {
	doneBy,
	followUp,
	hashOf,
	isFilled,
	joinUpstreams,
	lastOfEach,
	quote,
	suggest,
	type TaskBranch,
	untrustedText,
} from "@piw/tasks/internal";
import type { Options } from "../source/options.ts";
import type { Agents } from "./agents.ts";
import {
	type AgentCall,
	basisOf,
	type Call,
	type CallOutput,
	type CallReader,
	type CommandCall,
	FINISHED_LATER,
	idsOf,
	upstreamOf,
	type WorkflowCall,
} from "./call.ts";

const MAX_GATE_CHARS = 16_000;

/** A task that the script waits for. */
export interface Entry<T extends Call = Call> {
	key: string;
	group: string;
	call: T;
	line: Line;
}

/** A call with those that resume it and their gates, which all have one conversation and one folder. */
interface Line {
	entries: Entry[];
	isOpen: boolean;
	/** Another call had its label while both were under way. */
	isAmbiguous?: boolean;
}

/** What an ended task leads to: the script's answer, or a gate to wait for first. */
export type Outcome = { value: JsonValue; changes: PlanChange[] } | { gate: Entry };

const isAgent = (entry: Entry): entry is Entry<AgentCall> => "prompt" in entry.call;

/** What an agent is told of a gate that it did not pass. */
function describeGate({ status, output, error, inputHash }: Task): string {
	if (status === "completed") return "";
	const result = inputHash ? (output as CallOutput).control : undefined;
	const text = result
		? `${result.digest}\n${String(result.output).slice(-MAX_GATE_CHARS).toWellFormed()}`
		: error?.message;
	return text ? `Your work did not pass its check.\n${untrustedText(text.trim())}\n\n` : "";
}

/**
 * What one pass has asked for. A key holds all that its task builds on, so a finished task never
 * answers a call that starts from other work.
 */
export class CallBook {
	readonly #context: Pick<PlanContext, "runId" | "task">;
	readonly #agents: Agents;
	readonly #reader: CallReader;
	readonly #labelled = new Map<string, Line>();
	/** The calls that have answered, by key. */
	readonly #answered = new Map<string, Entry>();
	readonly #replaced = new Set<string>();
	/** Stands for the edits that the answered calls made to the project. */
	#edits: string | undefined;

	constructor(context: Pick<PlanContext, "runId" | "task">, agents: Agents, reader: CallReader) {
		this.#context = context;
		this.#agents = agents;
		this.#reader = reader;
	}

	async agent(prompt: string, options: Options<"agent">, group: string): Promise<Entry> {
		const line = options.resume === undefined ? undefined : this.#find("resume", options.resume);
		const call: AgentCall = line
			? await this.#resuming(line, prompt, options)
			: { ...options, prompt, ...(await this.#startOf(options)) };
		const { label = "", schema, agentType, model, effort, isolation } = call;
		const parts = [call.prompt, label, schema, agentType?.toLowerCase(), model, effort, isolation];
		return this.#enter(label.trim() || "agent", [...parts, ...basisOf(call)], group, call, line);
	}

	async shell(command: string, options: Options<"shell">, group: string): Promise<Entry> {
		const call = { ...options, command, ...(await this.#startOf(options)) };
		const { phase: _phase, from: _from, changes = [], ...rest } = call;
		const parts = [Object.entries(rest).sort(), idsOf(changes)];
		return this.#enter(options.label?.trim() || "shell", parts, group, call);
	}

	/** An answer holds only for the work that the person could have had in mind. */
	checkpoint(question: string, options: Options<"checkpoint">, group: string): Entry {
		const work = [...this.#answered.values()].filter(isAgent).map((entry) => {
			const { status, output } = this.#task(entry);
			return `${entry.key} ${status} ${(output as CallOutput | undefined)?.conversation}`;
		});
		const { label, choices, allowOther } = options;
		const parts = [question, choices, allowOther, this.#edits, work.sort()];
		return this.#enter(label?.trim() || "checkpoint", parts, group, { ...options, question });
	}

	workflow(call: WorkflowCall, group: string): Entry {
		return this.#enter(call.label, [call.workflow, call.args], group, call);
	}

	async ended(entry: Entry): Promise<Outcome> {
		const { line } = entry;
		const { status, output } = this.#task(entry);
		const { editedInPlace, replaces = [] } = (output ?? {}) as CallOutput;
		this.#answered.set(entry.key, entry);
		if (status === "completed") for (const branch of replaces) this.#replaced.add(branch);
		// A gate that failed has run all the same.
		if (editedInPlace && this.#task(entry).inputHash)
			this.#edits = hashOf([this.#edits, editedInPlace]);
		if (status === "completed" && isAgent(entry) && entry.call.gate) {
			return { gate: await this.#gate(entry, entry.call.gate) };
		}
		line.isOpen = false;
		if (status !== "completed") return { value: null, changes: [] };
		const source = "judges" in entry.call ? (line.entries.at(-2) as Entry) : entry;
		const { value, control } = this.#task(source).output as CallOutput;
		const changes = line.entries.flatMap((earlier): PlanChange[] => {
			const { key, status, error } = this.#task(earlier);
			if (status !== "failed") return [];
			const message = error?.message ?? "";
			return [{ type: "revise", key, status: "skipped", detail: FINISHED_LATER, message }];
		});
		return { value: value === undefined ? this.#withLabels(control) : value, changes };
	}

	/** A script knows its calls by their labels, and not by their keys. */
	#withLabels(result: CallOutput["control"]): JsonValue {
		if (!Array.isArray(result?.leftOut)) return result ?? null;
		const labels = result.leftOut.map((key) => {
			const { line } = this.#answered.get(String(key)) ?? {};
			return line?.entries.findLast(({ call }) => call.label)?.call.label ?? key;
		});
		return { ...result, leftOut: [...new Set(labels)] };
	}

	#task({ key }: Entry): Task {
		return this.#context.task(key) as Task;
	}

	#enter(name: string, parts: unknown[], group: string, call: Call, given?: Line): Entry {
		const line = given ?? { entries: [], isOpen: true };
		if (isFilled(call.label) && !("workflow" in call)) {
			const other = this.#labelled.get(call.label);
			const before = other?.entries.findLast((one) => one.call.label === call.label);
			if (other !== line && other?.isOpen) line.isAmbiguous = true;
			else if (before) call.succeeds = before.key;
			this.#labelled.set(call.label, line);
		}
		const entry = { key: this.#reader.keyFor(name, parts), group, call, line };
		line.entries.push(entry);
		line.isOpen = true;
		return entry;
	}

	#find(option: string, label: string): Line {
		const line = this.#labelled.get(label);
		const refuse = (why: string): never => {
			throw new Error(`${option}: ${why}`);
		};
		if (!line) {
			const hint = suggest(label, [...this.#labelled.keys()]);
			return refuse(`no earlier call has the label ${quote(label)}.${hint}`);
		}
		if (line.isAmbiguous)
			refuse(`calls that ran side by side have the label ${quote(label)}. Give each its own.`);
		if (line.isOpen) refuse(`the call ${quote(label)} has not answered yet. Await it first.`);
		return line;
	}

	/** Where a line's last piece of work left off. A gate leaves nothing. */
	async #endOf({ entries }: Line): Promise<{ changes: TaskBranch[]; conversation?: string }> {
		const entry = entries.findLast(isAgent) ?? (entries[0] as Entry<CommandCall>);
		const [task, upstream] = [this.#task(entry), upstreamOf(entry.call)];
		const placement = isAgent(entry) && (await this.#agents.prepare(entry.call)).placement;
		const left = placement ? followUp(this.#context, task, { placement, upstream }) : undefined;
		const { changes } = left?.upstream ?? joinUpstreams([upstream, doneBy([task])]);
		return { changes, conversation: left?.conversation };
	}

	async #changesOf(lines: Line[]): Promise<TaskBranch[]> {
		const ends = await Promise.all(lines.map((line) => this.#endOf(line)));
		const all = lastOfEach(ends.flatMap(({ changes }) => changes));
		return all.filter(({ branch }) => !this.#replaced.has(branch));
	}

	async #startOf({
		from,
	}: Pick<AgentCall, "from">): Promise<Pick<AgentCall, "after" | "changes" | "isolation">> {
		if (!from) return { after: this.#edits };
		const changes = await this.#changesOf(from.map((label) => this.#find("from", label)));
		return { after: this.#edits, changes, isolation: "worktree" };
	}

	async #resuming(line: Line, prompt: string, options: Options<"agent">): Promise<AgentCall> {
		const last = line.entries.findLast(isAgent);
		if (!last) throw new Error(`resume: the call ${quote(options.resume ?? "")} is not an agent.`);
		const { agentType, model, effort, isolation, runsOn, after, label } = last.call;
		const isIsolated = (await this.#agents.prepare(last.call)).placement.worktree !== undefined;
		if (options.from && !isIsolated) {
			throw new Error(
				"from: the call that it resumes works in the project, and not in a worktree.",
			);
		}
		const others = options.from?.map((name) => this.#find("from", name)) ?? [];
		const { conversation } = await this.#endOf(line);
		const tip = line.entries.at(-1) as Entry;
		const news = tip === last ? "" : describeGate(this.#task(tip));
		return {
			...{ label, ...options, agentType, model, effort, isolation, runsOn, after },
			// One that never began has no conversation, so its prompt is still to be given.
			prompt: conversation ? `${news}${prompt}` : `${last.call.prompt}\n\n${prompt}`,
			conversation: conversation ?? last.call.conversation,
			// In a conflict the later change is left out, and its own is the one that it can make again.
			changes: await this.#changesOf([...others, line]),
			...(options.from && { own: line.entries.map(({ key }) => key) }),
			follows: [last.key, tip.key],
		};
	}

	async #gate({ line, group, call }: Entry<AgentCall>, command: string): Promise<Entry> {
		const { placement } = await this.#agents.prepare(call);
		const { conversation } = await this.#endOf(line);
		const changes = await this.#changesOf([line]);
		const gate: CommandCall = {
			command,
			...(call.runsOn && { runsOn: call.runsOn }),
			judges: line.entries.filter(isAgent).map(({ key }) => key),
			...(placement.worktree && { isolation: "worktree", after: call.after, changes }),
		};
		const name = `${call.label?.trim() || "agent"} gate`;
		return this.#enter(name, [command, conversation], group, gate, line);
	}
}
