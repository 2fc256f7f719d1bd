import type { RunRow, Store, TaskRow } from "@piw/store-sqlite/internal";
import { readKernelDocument } from "../kernel/documents.ts";
import type { Pilot, WholeRun } from "../model/pilot.ts";
import { isNestedIn } from "../model/task.ts";

// Scales what a limited run measured up to the whole.

interface Sample {
	/** Its run and group, whose tasks share a width. */
	lane: string;
	width: number;
	weights: [low: number, high: number];
	/** Where it was paid for, which for a reused result is in an earlier run. */
	paid: TaskRow;
	isOwn: boolean;
}

const durationOf = ({ startedAt, finishedAt }: TaskRow): number =>
	startedAt === null || finishedAt === null ? 0 : Math.max(0, finishedAt - startedAt);

const sum = <T>(items: T[], value: (item: T) => number): number =>
	items.reduce((total, item) => total + value(item), 0);

/** The tasks that earlier runs paid for, by group and inputs. */
function paidBefore({ read }: Store, row: RunRow): Map<string, TaskRow> {
	const paid = new Map<string, TaskRow>();
	const add = (run: RunRow): void => {
		for (const task of read.tasks(run.id, { values: false })) {
			const name = `${task.group} ${task.inputHash}`;
			if (task.status === "completed" && !task.reused && !paid.has(name)) paid.set(name, task);
		}
		for (const child of read.nestedRuns(run.runId)) add(child);
	};
	for (let run: RunRow | undefined = row; run?.relation === "rerun"; ) {
		run = read.run(run.parentRunId ?? "");
		if (run) add(run);
	}
	return paid;
}

/** The time during which any of them ran, so that pauses and waits for a person do not count. */
function busyMs(tasks: TaskRow[]): number {
	let [busy, until] = [0, 0];
	for (const task of tasks.toSorted((a, b) => (a.startedAt ?? 0) - (b.startedAt ?? 0))) {
		const end = (task.startedAt ?? 0) + durationOf(task);
		busy += Math.max(0, end - Math.max(until, task.startedAt ?? 0));
		until = Math.max(until, end);
	}
	return busy;
}

function scaleUp(samples: Sample[], bound: 0 | 1): WholeRun {
	const weightOf = ({ weights }: Sample): number => weights[bound];
	let durationMs = busyMs(samples.flatMap(({ paid, isOwn }) => (isOwn ? paid : [])));
	for (const lane of Map.groupBy(samples, (sample) => sample.lane).values()) {
		const [all, width] = [sum(lane, weightOf), lane[0]?.width ?? 1];
		const measured = lane.filter(({ isOwn }) => isOwn).length;
		const waves = Math.ceil(Math.round(all) / width) - Math.ceil(measured / width);
		durationMs += (waves * sum(lane, (one) => weightOf(one) * durationOf(one.paid))) / all;
	}
	return {
		costUsd: sum(samples, (one) => weightOf(one) * one.paid.costUsd),
		tokens: Math.round(sum(samples, (one) => weightOf(one) * one.paid.tokens)),
		durationMs: Math.round(durationMs),
	};
}

/** What the limit left out of a run and its nested runs, and what they would take without it. */
export function readPilot(store: Store, root: RunRow): Pilot | undefined {
	if (!root.itemLimit) return undefined;
	const cuts: Pilot["cuts"] = [];
	const samples: Sample[] = [];
	let earlier: Map<string, TaskRow> | undefined;
	function visit(row: RunRow, outer: Sample["weights"]): void {
		const record = readKernelDocument(store, row.id, "result")?.pilot;
		const outline = readKernelDocument(store, row.id, "outline");
		const nested = store.read.nestedRuns(row.runId);
		cuts.push(...(record?.cuts ?? []));
		for (const task of store.read.tasks(row.id, { values: false })) {
			if (task.status === "superseded" || (task.structural && task.tokens === 0)) continue;
			const [low, high] = record?.weights[task.key] ?? [1, 1];
			const weights: Sample["weights"] = [low * outer[0], high * outer[1]];
			const child = nested.find(({ nestedKey }) => isNestedIn(nestedKey, task.key));
			if (child) {
				visit(child, weights);
				continue;
			}
			if (task.reused) earlier ??= paidBefore(store, root);
			const paid = (task.reused && earlier?.get(`${task.group} ${task.inputHash}`)) || task;
			const own = outline?.groups.find(({ id }) => id === task.group)?.width ?? Infinity;
			const width = Math.min(own, outline?.width ?? 1);
			samples.push({ lane: `${row.id} ${task.group}`, width, weights, paid, isOwn: !task.reused });
		}
	}
	const hasEnded = root.status === "completed" || root.status === "failed";
	if (hasEnded) visit(root, [1, 1]);
	if (cuts.length === 0 || root.dryRun) return { cuts };
	const [low, high] = [scaleUp(samples, 0), scaleUp(samples, 1)];
	const isUnsure = high.tokens > low.tokens;
	return { cuts, whole: low, ...(isUnsure && { atMost: high }) };
}
