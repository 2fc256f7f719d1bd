import { isDeepStrictEqual } from "node:util";
import type { RunRow, Store } from "@piw/store-sqlite";
import type { History } from "../forecast/input.ts";
import { readSetup } from "../kernel/documents.ts";

const WINDOW = { runs: 10, tasks: 10_000, perGroup: 100 };

/** What the workflow's recent runs say about this one. `before` leaves out it and later runs. */
export function readHistory(store: Store, row: RunRow, before?: number): History {
	const options = { ...WINDOW, before };
	const tasks = store.read.taskSamples(row.workflow, options);
	const sizes = store.read.groupSizes(row.workflow, options);
	const runs = new Set([...tasks, ...sizes].map(({ run }) => run));
	const unlike = new Set(row.kind === "graph" ? otherJobs(store, row, [...runs]) : []);
	const isAlike = ({ run }: { run: number }): boolean => !unlike.has(run);
	return {
		tasks: tasks.filter(isAlike),
		sizes: [...Map.groupBy(sizes.filter(isAlike), ({ run }) => run).values()].map(
			(rows) => new Map(rows.map(({ group, size }) => [group, size])),
		),
	};
}

/** A graph that reports progress takes as long as its job does, and its input names the job. */
function otherJobs(store: Store, row: RunRow, runs: number[]): number[] {
	const { input } = readSetup(store, row.id);
	return runs.filter(
		(run) =>
			store.read.currentUpdates(run).some(({ type }) => type === "progress") &&
			!isDeepStrictEqual(readSetup(store, run).input, input),
	);
}
