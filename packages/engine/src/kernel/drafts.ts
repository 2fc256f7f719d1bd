import type { NewTurnRow, Store, TaskRow } from "@piw/store-sqlite/internal";
import type { Turn } from "../model/turn.ts";
import type { Thread } from "./task-record.ts";

/** The turns of a task that was cut short, as those of a rerun's task on its first attempt. */
export interface Draft {
	thread: Thread;
	turns: Omit<NewTurnRow, "task">[];
	/** The tools that it has called. */
	tools: string[];
}

/** Undefined unless the task has paid replies about these inputs, in conversations of its own. */
export function readDraft(
	{ read }: Store,
	run: number,
	task: TaskRow,
	inputHash: string,
): Draft | undefined {
	const thread: Thread | null = JSON.parse(task.thread ?? "null");
	// After a failure, a rerun is the way to a fresh start.
	if (thread?.hash !== inputHash || task.status === "failed") return undefined;
	// Requests that failed or were lost are on the earlier run's bill alone.
	const rows = read
		.turns(run, { task: task.number, data: true })
		.filter(({ attempt, turn }) => attempt >= thread.since && JSON.parse(turn).error === undefined);
	const said = rows.map(({ turn }): Turn => JSON.parse(turn));
	// A person's messages and answers belong to the run in which they were given.
	const isOwn =
		rows.every(({ conversation }) => conversation.startsWith("#")) &&
		said.every(({ messages }) => !messages?.length);
	if (!isOwn || !said.some(({ role }) => role === "assistant")) return undefined;
	return {
		thread: { ...thread, since: 1 },
		turns: rows.map(({ id: _id, ...row }) => ({ ...row, attempt: 1 })),
		tools: [...new Set(said.flatMap(({ toolCalls = [] }) => toolCalls.map(({ name }) => name)))],
	};
}
