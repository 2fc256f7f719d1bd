import type { Store } from "@piw/store-sqlite";
import type { JsonValue } from "../model/json.ts";
import {
	REOPENED,
	SKIPPED_ON_REQUEST,
	type SteeringMessage,
	type SteeringRequest,
} from "../model/steering.ts";
import { hasEnded, isNestedIn } from "../model/task.ts";
import { KERNEL_PREFIX, type RunSetup } from "./documents.ts";
import type { Scheduler } from "./scheduler.ts";
import { followedUp, Standing } from "./standing.ts";
import type { TaskRecord } from "./task-record.ts";
import type { Transitions } from "./transitions.ts";
import type { Recorder } from "./writer.ts";

interface InboxParts {
	store: Store;
	/** The run's number in the store, once it has one. */
	run(): number | undefined;
	setup: Pick<RunSetup, "steering" | "followUp">;
	isStepwise: boolean;
	transitions: Transitions;
	scheduler: Pick<Scheduler, "lineage">;
	recorder: Recorder;
	/** Its agent has given an answer, which may yet be sent back. */
	isAnswering?(task: TaskRecord): boolean;
	/** Whether the live plan can take an ended task back. */
	mayReopen?(task: TaskRecord): boolean;
	/** The task's question, if it has one, no longer needs an answer. */
	onRetry?(task: TaskRecord): void;
}

/** The result that a task's next conversation goes on from. This is a stored format. */
type Followed = { inputHash: string; output: JsonValue } | null;

const followedName = ({ number }: TaskRecord): string => `${KERNEL_PREFIX}follows/${number}`;

/**
 * Carries out the requests to steer, skip and retry a run's tasks. Each is decided once, in the
 * same commit as what it changes, and then stands for the rest of the run.
 */
export class Inbox {
	readonly #parts: InboxParts;
	readonly #standing: Standing;
	/** Without those that the run took over, which the results before it already reflect. */
	readonly #own: Standing;
	#undecided: { id: number; request: SteeringRequest }[] = [];
	#lastId = 0;

	constructor(parts: InboxParts) {
		const { setup } = parts;
		this.#parts = parts;
		this.#standing = new Standing([...(setup.steering ?? []), ...followedUp(setup)]);
		this.#own = new Standing(followedUp(setup));
	}

	get hasUndecided(): boolean {
		return this.#undecided.length > 0;
	}

	/** Reads the new requests, and returns true if it decided any. Without `isLive`, there is no plan yet. */
	read({ isLive = true } = {}): boolean {
		const { store, run, recorder, transitions, isAnswering } = this.#parts;
		const stored = run();
		for (const row of stored === undefined ? [] : store.steering.requests(stored, this.#lastId)) {
			this.#lastId = row.id;
			const request: SteeringRequest = JSON.parse(row.request);
			if (row.isTaken === null) this.#undecided.push({ id: row.id, request });
			else if (row.isTaken) this.#keep(request);
		}
		const waiting = this.#undecided;
		this.#undecided = waiting.filter(({ id, request }) => {
			const { action, by, text, group } = request;
			const task = request.task === undefined ? undefined : transitions.tasks.get(request.task);
			if (task && action === "steer" && isAnswering?.(task)) return true;
			const isTaken = task ? this.#apply(request, task, isLive) : group !== undefined;
			recorder.push("steering", { id, isTaken });
			if (!isTaken) return false;
			this.#keep(request);
			recorder.event("steering", task, {
				action,
				by,
				...(text && { text }),
				...(group && { group }),
			});
			return false;
		});
		return this.#undecided.length < waiting.length;
	}

	messagesFor({ key, group }: TaskRecord): SteeringMessage[] {
		return this.#standing.messages(key, () => this.#parts.scheduler.lineage(group));
	}

	wasRetried({ key }: TaskRecord): boolean {
		return this.#own.wasRetried(key);
	}

	/** A task that has not started is skipped only when its turn comes, so that the order holds. */
	skipIfAsked(task: TaskRecord): boolean {
		const isSkipped = this.#standing.isSkipped(task.key);
		if (isSkipped) this.#skip(task);
		return isSkipped;
	}

	/** Whether it must run, whatever results other runs have for it. */
	mustRun(task: TaskRecord): boolean {
		const [nested = null] = this.#parts.setup.followUp?.through ?? [];
		return this.wasRetried(task) || isNestedIn(nested, task.key);
	}

	/** A follow-up redoes only what comes after its task. Until that has ended, results stand unchecked. */
	get keepsResults(): boolean {
		const { request, through = [] } = this.#parts.setup.followUp ?? {};
		const { tasks } = this.#parts.transitions;
		const key = request && (through[0] ?? request.task);
		if (key === undefined) return false;
		const task = tasks.get(key) ?? (through[0] && tasks.get(key.slice(0, key.lastIndexOf(":"))));
		return !task || !hasEnded(task.status);
	}

	/** Whether it has a message that no result of another run can have heard. */
	hasNews({ key, group }: TaskRecord): boolean {
		return this.#own.messages(key, () => this.#parts.scheduler.lineage(group)).length > 0;
	}

	/** Has the task go on from this result, for as long as its inputs are those. */
	follow(task: TaskRecord, followed: Followed): void {
		this.#parts.recorder.push("documents", {
			name: followedName(task),
			text: JSON.stringify(followed),
		});
	}

	followedBy(task: TaskRecord): JsonValue | undefined {
		const { store, run } = this.#parts;
		const text = this.hasNews(task) && store.read.document(run() ?? 0, followedName(task));
		const followed: Followed = text ? JSON.parse(text) : null;
		return followed && followed.inputHash === task.nextHash ? followed.output : undefined;
	}

	#keep(request: SteeringRequest): void {
		this.#standing.add(request);
		this.#own.add(request);
	}

	#skip(task: TaskRecord): void {
		const error = { message: "Skipped on request." };
		this.#parts.transitions.settle(task, { status: "skipped", detail: SKIPPED_ON_REQUEST, error });
	}

	/** False if the request has come too late. */
	#apply({ action }: SteeringRequest, task: TaskRecord, isLive: boolean): boolean {
		const { transitions, recorder, isStepwise, mayReopen, onRetry } = this.#parts;
		const { status, inputHash, output } = task;
		if (action === "skip") {
			if (isLive && !hasEnded(status) && task.waitingFor === 0) this.#skip(task);
			return status !== "completed";
		}
		const isOver = hasEnded(status) && status !== "superseded";
		const isPassed = isStepwise && task.number < transitions.tasks.size;
		if (isOver && (isLive ? !mayReopen?.(task) : isPassed)) return false;
		if (action === "retry") {
			this.follow(task, null);
			onRetry?.(task);
			task.thread = undefined;
		} else if (inputHash !== undefined && output !== undefined) {
			this.follow(task, { inputHash, output });
		}
		task.inputHash = undefined;
		recorder.touch(task);
		if (status === "superseded" || (action === "steer" && !isOver)) return true;
		transitions.reset(task);
		task.statusDetail = undefined;
		if (isOver && !isLive) {
			task.statusDetail = REOPENED;
			transitions.tasks.setStatus(task, "cancelled");
		}
		return true;
	}
}
