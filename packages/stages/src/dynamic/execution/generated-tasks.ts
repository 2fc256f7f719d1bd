import { replayError } from "@piw/code/internal";
import type { EarlierResult } from "@piw/engine/internal";
import {
	type Attempt,
	hasEnded,
	type JsonObject,
	type PlanChange,
	type Task,
	TaskError,
} from "@piw/engine/internal";
import { doneBy, joinUpstreams, type StageTaskOutput, type Upstream } from "@piw/tasks/internal";
import type { DynamicStage } from "../../compile/compiled.ts";
import { cleanId, keyApart } from "../../steps/keys.ts";
import type { StageRun } from "../../steps/stage-run.ts";
import { isLive, type TaskData } from "../../steps/task-state.ts";
import type { ControllerBudget } from "./budget.ts";
import type { ControllerRecord, NewEvent } from "./record.ts";

/** How a generated task is hashed and run. */
export interface Job {
	model?: string;
	timeoutMs?: number;
	hash(task: Task): string;
	/** Says why an earlier run's result with that hash no longer holds. */
	check(earlier: EarlierResult): Promise<string | undefined>;
	run(task: Task, attempt: Attempt): Promise<StageTaskOutput>;
}

/** What generated tasks need of the execution that orders them. */
interface Orderer {
	run: Pick<StageRun, "context" | "sources" | "childrenOf" | "upstreamOf">;
	stage: DynamicStage;
	parts: { jobs: Map<string, Job> };
	lead: Task;
	attempt: Attempt;
	record: ControllerRecord;
	budget: ControllerBudget;
	note(event: NewEvent): unknown;
	change(changes: PlanChange[]): unknown;
}

export interface TaskOrder {
	key: string;
	requestHash: string;
	/** Keys of tasks that were ordered before it. */
	dependsOn: string[];
	data: TaskData & { outputProfile?: string; branchId?: string };
	/** A nested workflow's task stands for other tasks, and is not counted itself. */
	isNested?: boolean;
	prepare(): Promise<Job>;
}

/** Equal for two ways of writing one id, such as `Part A` and `part-a`. */
export const spelling = (id: string): string =>
	id
		.normalize()
		.toLowerCase()
		.replaceAll(/[^\p{L}\p{N}_.+#]+/gu, " ")
		.trim();

/** The tasks that one execution of a controller has asked for. */
export class GeneratedTasks {
	readonly #execution: Orderer;
	readonly #orders = new Map<string, { order: TaskOrder; ended: Promise<Task> }>();
	readonly #recorded = new Map<string | undefined, string | undefined>();
	/** The request id behind each key. */
	readonly #holders = new Map<string, string>();
	readonly #keysById = new Map<string, string>();
	/** The tasks and helper calls whose results the controller has had, by name, in that order. */
	readonly #received = new Map<string, Upstream>();
	/** How many of those each task was ordered after. */
	readonly #follows = new Map<string, number>();
	/** Tasks are added in the order of their requests, however long each takes to prepare. */
	#line: Promise<unknown> = Promise.resolve();
	#isClosed = false;

	constructor(execution: Orderer) {
		this.#execution = execution;
		for (const { type, name, requestHash } of execution.record.events) {
			if (type === "task.generated") this.#recorded.set(name, requestHash);
		}
	}

	orders(): TaskOrder[] {
		return Array.from(this.#orders.values(), ({ order }) => order);
	}

	/** The key that a request with this `id` has, or would get now. */
	keyFor(id: string): string {
		const cleaned = cleanId(id) || (/[\p{L}\p{N}]/u.test(id) ? keyApart("id", id) : "");
		const usual = `${this.#execution.stage.id}.${cleaned}`;
		return (this.#holders.get(usual) ?? id) === id ? usual : keyApart(usual, id);
	}

	/** Like `keyFor`, and no other id gets that key afterwards. */
	claim(id: string): string {
		const key = this.keyFor(id);
		this.#holders.set(key, id);
		return key;
	}

	/** The key of an ordered task, given its key, its request's `id` or its `taskId`. */
	find(name: string): string | undefined {
		const usual = `${this.#execution.stage.id}.${cleanId(name)}`;
		const isRespelt = spelling(this.#holders.get(usual) ?? "") === spelling(name);
		const keys = [name, this.keyFor(name), this.#keysById.get(name), isRespelt && usual];
		return keys.find((key) => key && this.#orders.has(key)) || undefined;
	}

	ended(key: string): Promise<Task> | undefined {
		return this.#orders.get(key)?.ended;
	}

	/** The controller has this result, so whatever it asks for next starts from these changes. */
	receive(name: string, done: Upstream = this.#doneBy(name)): void {
		if (done.changes.length + done.inPlace.length > 0) this.#received.set(name, done);
	}

	/** What an ordered task starts from or, with no key, what a call that is made now does. */
	upstream(key?: string): Upstream {
		const { run, stage } = this.#execution;
		const parts = new Map([...this.#received].slice(0, this.#follows.get(key ?? "")));
		const named = new Set(this.#orders.get(key ?? "")?.order.dependsOn);
		for (const one of named)
			for (const other of this.#orders.get(one)?.order.dependsOn ?? []) named.add(other);
		for (const one of named.size > 0 ? this.#orders.keys() : []) {
			if (named.has(one)) parts.set(one, this.#doneBy(one));
		}
		return joinUpstreams([run.upstreamOf(stage), ...parts.values()]);
	}

	#doneBy(key: string): Upstream {
		const task = this.#orders.has(key) ? this.#execution.run.context.task(key) : undefined;
		return doneBy(task ? [task] : []);
	}

	/** Resolves with the task once it has ended. An order that is repeated shares its task. */
	order(order: TaskOrder): Promise<Task> {
		const { key, requestHash } = order;
		const known = this.#orders.get(key);
		if (known?.order.requestHash === requestHash) return known.ended;
		if (known) {
			const message = `${key} was asked for twice, in different ways. Give each agent its own id.`;
			throw new TaskError("dynamic_replay_invariant", message);
		}
		if ((this.#recorded.get(key) ?? requestHash) !== requestHash) {
			throw replayError(`the request for ${key} has changed.`);
		}
		if (order.isNested) this.#execution.budget.spend("maxGraphMutations");
		else this.#execution.budget.spend("maxAgents", "maxGraphMutations");
		this.#execution.note({ type: "task.generated", name: key, requestHash });
		this.#follows.set(key, this.#received.size);
		const placed = this.#line.then(() => this.#place(order));
		this.#line = placed;
		const ended = placed.then(({ waiting }) => waiting).then(() => this.#conclude(key));
		ended.catch(() => {});
		this.#orders.set(key, { order, ended });
		return ended;
	}

	/** Waits for tasks that the controller left running, and drops those it no longer asks for. */
	async finish(): Promise<void> {
		await Promise.all(Array.from(this.#orders.values(), ({ ended }) => ended));
		const { run, lead } = this.#execution;
		const unwanted = run.childrenOf(lead.key).filter(({ key }) => !this.#orders.has(key));
		this.#execution.change(unwanted.map(({ key }) => ({ type: "supersede", key })));
	}

	/** Starts nothing more. Running tasks go on, so that their results are there for a resume. */
	abandon(): void {
		const { run, lead } = this.#execution;
		this.#isClosed = true;
		const waiting = run.childrenOf(lead.key).filter(({ status }) => status === "pending");
		this.#execution.change(waiting.map(({ key }) => ({ type: "supersede", key })));
	}

	/** Whether a task's stored end still answers this order. */
	#stands(task: Task, { requestHash, dependsOn }: TaskOrder): boolean {
		const { context, sources } = this.#execution.run;
		if (!hasEnded(task.status) || (task.data as JsonObject).requestHash !== requestHash)
			return false;
		if (!dependsOn.every((key) => hasEnded(context.task(key)?.status ?? "pending"))) return false;
		const isCurrent = task.inputHash?.split(".").includes(sources.for(task).hash) ?? false;
		return task.status !== "completed" || isCurrent;
	}

	async #place(order: TaskOrder): Promise<{ waiting?: Promise<unknown> }> {
		const { run, stage, lead, attempt, parts } = this.#execution;
		const { key, requestHash, dependsOn } = order;
		const earlier = run.context.task(key);
		if (isLive(earlier) && this.#stands(earlier, order)) {
			this.#keysById.set(earlier.taskId, key);
			return {};
		}
		const job = await order.prepare();
		if (this.#isClosed) throw new Error("The controller has been stopped.");
		parts.jobs.set(key, job);
		const { model, timeoutMs } = job;
		const data = JSON.parse(JSON.stringify({ ...order.data, requestHash }));
		const task = { key, group: stage.id, parent: lead.key, dependsOn, model, timeoutMs, data };
		const changes: PlanChange[] = [{ type: "add", task: { ...task, structural: order.isNested } }];
		this.#execution.change(isLive(earlier) ? [{ type: "supersede", key }, ...changes] : changes);
		this.#keysById.set(run.context.task(key)?.taskId ?? "", key);
		return { waiting: attempt.waitFor([key]) };
	}

	#conclude(key: string): Task {
		const task = this.#execution.run.context.task(key) as Task;
		if (task.status === "blocked") {
			const message = `${key}: ${task.error?.message}`;
			throw new TaskError(task.statusDetail ?? "blocked", message, { status: "blocked" });
		}
		if (task.status !== "completed" && !this.#isClosed) {
			this.#execution.note({ type: "task.failed", name: key });
		}
		return task;
	}
}

export function whyUnfinished({ key, status, statusDetail, error }: Task): string {
	return `${key} ${status === "failed" ? "failed" : `was ${status}`}: ${error?.message ?? statusDetail}`;
}
