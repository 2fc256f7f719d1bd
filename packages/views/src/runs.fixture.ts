import type { JsonObject, RunView, TaskView } from "@piw/engine/internal";
import { estimateProgress, type ProgressData, type WorkflowUpdateRecord } from "@piw/updates-core";
import type { RunSource } from "./run/source.ts";

export const NOW = Date.parse("2026-03-01T10:05:00Z");
export const RUN_ID = "workflow_mq224pi8_775e71";

export const ago = (seconds: number) => new Date(NOW - seconds * 1000).toISOString();

let nextTask = 1;

export function task(
	key: string,
	status: TaskView["status"],
	more: Partial<TaskView> = {},
): TaskView {
	const started = status !== "pending" && status !== "skipped";
	return {
		taskId: `task-${nextTask++}`,
		key,
		group: key.split(/[.#]/)[0] ?? key,
		status,
		attempts: Number(started),
		usage: { tokens: 0, costUsd: 0 },
		...(started && { startedAt: ago(100) }),
		...(started && status !== "running" && { finishedAt: ago(58) }),
		...more,
	};
}

/** Numbers the tasks, and derives the counts and usage from them. */
export function run(more: Partial<RunView> = {}): RunView {
	const tasks = (more.tasks ?? []).map((each, index) => ({ ...each, taskId: `task-${index + 1}` }));
	const real = tasks.filter((each) => !each.structural);
	const count = (status: string) => real.filter((each) => each.status === status).length;
	const sum = (field: "tokens" | "costUsd") =>
		tasks.reduce((total, each) => total + each.usage[field], 0);
	const ids = [...new Set(tasks.map((each) => each.group))];
	return {
		runId: RUN_ID,
		workflow: "review",
		kind: "stages",
		status: "running",
		createdAt: ago(252),
		updatedAt: ago(2),
		counts: {
			total: real.length,
			completed: count("completed"),
			failed: count("failed"),
			running: count("running"),
		},
		usage: { tokens: sum("tokens"), costUsd: sum("costUsd") },
		outline: { width: 8, groups: ids.map((id) => ({ id, kind: "single" })), edges: [] },
		updates: [],
		progress: [],
		...more,
		tasks,
	};
}

/** A sample a minute, the last of them seven seconds ago. */
export function history(
	key: string,
	counts: number[],
	data: Partial<ProgressData> = {},
): WorkflowUpdateRecord[] {
	return counts.map((completed, index) => ({
		updateId: `${key}-${index}`,
		seq: index + 1,
		at: ago(7 + (counts.length - 1 - index) * 60),
		runId: RUN_ID,
		nodeId: "load",
		attemptId: "attempt-1",
		type: "progress",
		key,
		data: {
			schema: "pi-workflows.progress.v1",
			status: "running",
			completed,
			total: 1000,
			unit: "rows",
			...data,
		},
	}));
}

export function withTracks(view: RunView, ...histories: WorkflowUpdateRecord[][]): RunView {
	return {
		...view,
		updates: [...view.updates, ...histories.flatMap((records) => records.slice(-1))],
		progress: histories.map((records) =>
			estimateProgress(
				records[0]?.key ?? "",
				records.map(({ at, data }) => ({ at, data: data as unknown as ProgressData })),
				new Date(NOW),
			),
		),
	};
}

export const STACK = [
	"TypeError: claim has no source",
	"    at parse (/srv/app/node_modules/yaml/dist/index.js:4:1)",
	"    at check (file:///srv/my%20app/workflows/check.mjs?v=2:14:9)",
	"    at async execute (/srv/piw/packages/engine/dist/index.js:90:3)",
].join("\n");

/** A fan-out of `size` in mid-run: twelve done, one failed, two running. */
export function fanOut(more: Partial<RunView> = {}, size = 40): RunView {
	const paid = { model: "acme/large", usage: { tokens: 9000, costUsd: 0.09 } };
	const items = Array.from({ length: size }, (_, index) => {
		const key = `verify.claim-${index + 1}`;
		if (index < 12) return task(key, "completed", paid);
		if (index === 12)
			return task(key, "failed", {
				...paid,
				error: { message: "claim has no source", stack: STACK },
			});
		if (index < 15)
			return task(key, "running", { activity: { text: "read: src/store.ts", at: ago(4) } });
		return task(key, "pending");
	});
	return run({
		title: "Check the claims in the release notes",
		model: "acme/large",
		budget: { usd: 5 },
		outline: {
			width: 8,
			groups: [
				{ id: "plan", kind: "single" },
				{ id: "verify", kind: "foreach" },
				{ id: "report", kind: "reduce" },
			],
			edges: [
				{ from: "plan", to: "verify", kind: "data" },
				{ from: "verify", to: "report", kind: "data" },
			],
		},
		tasks: [
			task("plan", "completed", paid),
			task("verify", "pending", { structural: true }),
			...items,
			task("report", "pending"),
		],
		forecast: {
			basis: "13 finished tasks and 3 earlier runs",
			remainingMedianMs: 360_000,
			remainingLowMs: 240_000,
			remainingHighMs: 540_000,
			costUsd: 3.78,
		},
		...more,
	});
}

export function graph(more: Partial<RunView> = {}): RunView {
	return run({
		workflow: "import",
		kind: "graph",
		stepwise: true,
		outline: {
			width: 1,
			groups: ["fetch", "load", "confirm"].map((id) => ({
				id,
				kind: "action",
				grows: "per-visit",
			})),
			edges: [],
		},
		tasks: [task("fetch#1", "completed"), task("load#1", "completed"), task("load#2", "running")],
		...more,
	});
}

export const HOSTILE = "a\x1b[31mb\x1b[2J\x1b]0;title\x07\x9b1m\u202ec\td\r\ne<script>";

/** A run with the given text in every field that a user, model or command can fill. */
export function tainted(text: string, more: Partial<RunView> = {}): RunView {
	const view = run({
		workflow: text,
		title: text,
		model: text,
		reason: { code: "x", message: text },
		finalOutput: { [text]: text },
		forecast: { basis: text, unavailableReason: text },
		tasks: [
			task(text, "failed", {
				group: text,
				statusDetail: text,
				model: text,
				error: { message: text, stack: `x\n    at ${text}:1:1` },
			}),
			task(`b${text}`, "running", { group: "b", activity: { text, at: ago(1) } }),
		],
		updates: history("note", [1]).map((record) => ({ ...record, type: "note", data: { text } })),
		...more,
	});
	const tracked = withTracks(view, history("rows", [1, 2]));
	for (const estimate of tracked.progress)
		estimate.data = { ...estimate.data, label: text, phase: text, unit: text };
	return tracked;
}

/** Any control character but a newline, or any character that reorders text. */
export const UNSAFE = /[^\P{Cc}\n]|\p{Bidi_Control}/u;

/** A source over views in memory. `reads` counts what was asked of it. */
export function sourceOf(views: RunView[], histories: WorkflowUpdateRecord[] = []) {
	const state = { views, version: 1, reads: 0, turns: {}, draft: "" };
	const view = (runId: string) => {
		state.reads++;
		const found = state.views.find((each) => each.runId === runId);
		if (!found) throw new Error(`No run ${runId}.`);
		return found;
	};
	const source: RunSource = {
		version: () => state.version,
		document: () => undefined,
		documentNames: () => [],
		turns: (_runId, taskId, { after = 0 } = {}) =>
			(state.turns[taskId] ?? []).filter(({ id }) => id > after),
		draft: () => state.draft,
		list() {
			state.reads++;
			return state.views;
		},
		view,
		summary: view,
		task(runId, taskId) {
			const found = view(runId).tasks.find((each) => each.taskId === taskId) as TaskView;
			const analysis = Array.from(
				{ length: 60 },
				(_, line) => `finding ${line + 1} on ${found.key}`,
			);
			const done = found.status === "completed";
			return {
				...found,
				history: [{ attemptId: "attempt-1", startedAt: ago(100), usage: found.usage }],
				...(done && {
					output: { control: { digest: "fine" }, analysis: analysis.join("\n"), refs: [] },
				}),
				artifacts: {
					"task.md": `Please check ${found.key}.`,
				},
			};
		},
		events: (runId, { after, limit }) =>
			[...histories, ...view(runId).updates.filter((update) => update.type !== "progress")]
				.map(({ at, nodeId, type, key, data }, index) => ({
					seq: index + 1,
					at,
					scope: "node" as const,
					type: "update_published",
					runId,
					nodeId,
					payload: { type, key, data: data as JsonObject },
				}))
				.slice(after, after + limit),
		updateHistory: (_runId, _type, key, limit) =>
			histories.filter((record) => record.key === key).slice(-limit),
	};
	return { source, state };
}
