import {
	hasEnded,
	type JsonValue,
	type Plan,
	type PlanChange,
	type PlanEvent,
	type Task,
} from "@piw/engine";

export type Draft = { -readonly [K in keyof Task]: Task[K] };

/** Says whether a task with this hash has a result already, or else why it has to run. */
export type Judge = (task: Task, inputHash: string) => { output: JsonValue } | { why: string };

const STATUS_OF = {
	fail: "failed",
	block: "blocked",
	skip: "skipped",
	cancel: "cancelled",
} as const;

/**
 * Plays a plan's decisions on copies of its tasks, as far as stored results go. A task that would
 * run stays `running`, so what depends on it stays `pending`. Returns why each such task runs.
 */
export function rehearse(
	plan: Plan,
	tasks: Map<string, Draft>,
	first: PlanEvent,
	judge: Judge,
): Map<string, string> {
	const reasons = new Map<string, string>();
	const children = new Map<string, Set<Draft>>();
	const noteChild = (task: Draft): void => {
		if (task.parent) children.set(task.parent, (children.get(task.parent) ?? new Set()).add(task));
	};
	const isOver = (task: Task | undefined): boolean => task !== undefined && hasEnded(task.status);
	const isReady = (task: Draft): boolean =>
		task.status === "pending" &&
		(task.dependsOn ?? []).every((key) => isOver(tasks.get(key))) &&
		[...(children.get(task.key) ?? [])].every(isOver);

	function apply(change: PlanChange): void {
		if (change.type === "add") {
			const taskId = tasks.get(change.task.key)?.taskId ?? `task-${tasks.size + 1}`;
			const blank = { taskId, attempts: 0, usage: { tokens: 0, costUsd: 0 } };
			const task = Object.assign(tasks.get(change.task.key) ?? blank, change.task, {
				status: "pending" as const,
			});
			tasks.set(task.key, task);
			noteChild(task);
			return;
		}
		const task = "key" in change && change.type !== "timer" ? tasks.get(change.key) : undefined;
		if (!task) return;
		if (change.type === "hash") {
			const verdict = judge(task, change.inputHash);
			if ("why" in verdict) reasons.set(task.key, verdict.why);
			else Object.assign(task, { status: "completed", output: verdict.output });
		} else if (change.type === "complete")
			Object.assign(task, { status: "completed", output: change.output });
		else if (change.type === "retry") task.status = "pending";
		else if (change.type === "supersede") task.status = "superseded";
		else if ("detail" in change && change.type in STATUS_OF) {
			const error = change.message === undefined ? undefined : { message: change.message };
			Object.assign(task, { status: STATUS_OF[change.type], statusDetail: change.detail, error });
		}
	}

	for (const task of tasks.values()) noteChild(task);
	plan.on(first).forEach(apply);
	for (let moved = true; moved; ) {
		moved = false;
		for (const task of tasks.values()) {
			if (!isReady(task)) continue;
			moved = true;
			const changes = plan.on({ type: "ready", task });
			changes.forEach(apply);
			if (
				task.status === "pending" &&
				!changes.some(({ type }) => type === "add" || type === "supersede")
			) {
				task.status = "running";
			}
		}
	}
	return reasons;
}
