import type { CallEvent, Outcome } from "@piw/code/internal";
import type { JsonValue } from "@piw/engine";
import { hashOf, type TaskBranch } from "@piw/tasks/internal";

/** A line of `dynamic/events.jsonl`, and an entry of the run's journal. This is a stored format. */
export interface DynamicEvent extends CallEvent {
	stage: string;
	at: string;
	data?: JsonValue;
}

export type NewEvent = Omit<DynamicEvent, "stage" | "at">;

/** How a helper's call ended in a part of the record that was given up. */
type Leftover = Outcome | "unfinished";

export function eventsOf(journal: readonly JsonValue[], stageId?: string): DynamicEvent[] {
	return (journal as unknown as DynamicEvent[]).filter(
		({ stage }) => stage !== undefined && stage === (stageId ?? stage),
	);
}

export function identityOf({ type, name, requestHash, data }: NewEvent): string {
	return hashOf([type, name, requestHash, data]);
}

/** A failure, or the making of a task whose answer was thrown away or that was `reopened`. */
function firstSetback(events: readonly DynamicEvent[], reopened: string[] = []): number {
	const rejected = new Set([
		...events.flatMap(({ type, name }) => (type === "task.rejected" ? name : [])),
		...reopened,
	]);
	return events.findIndex(
		({ type, name }) =>
			type === "task.failed" ||
			type === "helper.failed" ||
			(type === "task.generated" && rejected.has(name)),
	);
}

/**
 * What a stage's journal amounts to. The journal only grows, but two events wind the record back:
 * a retry, to just before the first setback, and a start with other inputs, to the beginning.
 */
export class ControllerRecord {
	/** What a replay must follow. */
	readonly events: DynamicEvent[] = [];
	/** By request hash, oldest first. They keep a helper's work from being done twice. */
	readonly leftovers = new Map<string, Leftover[]>();
	/** How often each task's answer was thrown away, to be asked for again. */
	readonly rejections = new Map<string, number>();
	/** What each helper call that had a worktree changed there, by request hash. */
	readonly helperChanges = new Map<string, TaskBranch[]>();
	approval: DynamicEvent | undefined;
	#inputs: string | undefined;

	constructor(events: readonly DynamicEvent[]) {
		for (const event of events) this.apply(event);
	}

	apply(event: DynamicEvent): void {
		const { type, requestHash = "" } = event;
		if (type === "controller.retried") {
			const setback = firstSetback(this.events, event.data as string[] | undefined);
			if (setback >= 0) this.#windBack(setback);
		} else if (type === "controller.started") {
			if (requestHash !== this.#inputs) this.#windBack(0);
			this.#inputs = requestHash;
		} else if (type === "helper.recalled") this.leftovers.get(requestHash)?.shift();
		else if (type === "helper.isolated")
			this.helperChanges.set(requestHash, event.data as TaskBranch[]);
		else if (type.startsWith("approval.")) this.approval = event;
		else this.events.push(event);
	}

	#windBack(keep: number): void {
		const calls = new Map<number, DynamicEvent>();
		for (const event of this.events.splice(keep)) {
			const { type, call, name = "" } = event;
			if (type === "task.rejected") this.rejections.set(name, (this.rejections.get(name) ?? 0) + 1);
			if (type.startsWith("helper.") && call !== undefined) calls.set(call, event);
		}
		for (const [, { requestHash = "", outcome }] of [...calls].sort(([a], [b]) => a - b)) {
			const known = this.leftovers.get(requestHash) ?? [];
			known.push(outcome ?? "unfinished");
			this.leftovers.set(requestHash, known);
		}
	}
}
