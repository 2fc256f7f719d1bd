import type { OutlineGroup, RunView, TaskStatus, TaskView } from "@piw/engine/internal";
import { formatCount } from "@piw/updates-core";
import { formatDuration } from "../style/figures.ts";
import { bar, mark, toneOf } from "../style/marks.ts";
import type { Style } from "../style/theme.ts";
import { safeLine } from "../style/untrusted.ts";
import { quietMs, shortfallOf, taskDurationMs, taskNote } from "./tasks.ts";

/** A stage or node, with the tasks of everything that it contains. */
export interface GroupSummary {
	group: OutlineGroup;
	depth: number;
	status: TaskStatus | "waiting";
	/** In order of creation, without superseded tasks, or bookkeeping ones that are in order. */
	tasks: TaskView[];
	/** The bookkeeping task that directs the others: a fan-out's, a loop's or a controller's. */
	lead?: TaskView;
	counts: Partial<Record<TaskStatus, number>>;
	total: number;
	costUsd: number;
	/** Whether other groups lie inside it. */
	container: boolean;
}

const MIN_WIDTH_FOR_BAR = 60;

const BY_URGENCY: TaskStatus[] = [
	"running",
	"blocked",
	"interrupted",
	"failed",
	"pending",
	"cancelled",
	"completed",
	"skipped",
];

/** A node of a graph gets a task each time that a route leads to it, so it has no total. */
function isVisited({ group }: GroupSummary): boolean {
	return group.grows === "per-visit";
}

/** One pass over the tasks. Groups come in the outline's order. */
export function summarizeGroups(view: RunView): GroupSummary[] {
	const states = new Map<string, { summary: GroupSummary; seen: Set<TaskStatus> }>();
	const open = (group: OutlineGroup) => {
		const parent = states.get(group.parent ?? "")?.summary;
		if (parent) parent.container = true;
		const summary: GroupSummary = {
			group,
			depth: parent ? parent.depth + 1 : 0,
			status: "pending",
			tasks: [],
			counts: {},
			total: 0,
			costUsd: 0,
			container: false,
		};
		const state = { summary, seen: new Set<TaskStatus>() };
		states.set(group.id, state);
		return state;
	};
	for (const group of view.outline.groups) open(group);
	for (const task of view.tasks) {
		let state: ReturnType<typeof open> | undefined =
			states.get(task.group) ?? open({ id: task.group, kind: "task" });
		while (state) {
			const summary: GroupSummary = state.summary;
			summary.costUsd += task.usage.costUsd;
			if (task.status !== "superseded") {
				state.seen.add(task.status);
				if (!task.structural || task.error) summary.tasks.push(task);
				if (task.structural && !task.parent && task.group === summary.group.id) summary.lead = task;
				if (!task.structural) {
					summary.total++;
					summary.counts[task.status] = (summary.counts[task.status] ?? 0) + 1;
				}
			}
			state = summary.depth > 0 ? states.get(summary.group.parent ?? "") : undefined;
		}
	}
	// An include's exits are bookkeeping, with nothing to show.
	const shown = [...states.values()].filter(({ summary }) => summary.group.kind !== "exit");
	return shown.map(({ summary, seen }) => {
		// A graph visits one node at a time, so only the latest visit says how a node stands.
		const latest = isVisited(summary) ? summary.tasks.at(-1)?.status : undefined;
		summary.status = latest ?? BY_URGENCY.find((status) => seen.has(status)) ?? "pending";
		if (view.status === "running" && summary.status === "pending" && summary.counts.completed) {
			summary.status = isVisited(summary) ? "pending" : "running";
		}
		// A script that waits for an answer is set aside with its run.
		if (view.status === "blocked" && summary.status === "interrupted" && summary.total === 0) {
			summary.status = "blocked";
		}
		// A checkpoint's task has completed by the time that its question is open.
		if (view.status === "waiting" && view.waitingOn?.nodeId === summary.group.id) {
			summary.status = "waiting";
		}
		return summary;
	});
}

/** `12/40` for a stage, with `+` while it may still grow; `×3` for a node visited three times. */
export function groupCount(summary: GroupSummary): string {
	const { group, total, counts, status } = summary;
	if (isVisited(summary)) return total > 1 && !summary.container ? `×${formatCount(total)}` : "";
	const mayGrow = group.grows === "unknown" || group.grows === "open";
	const growing = mayGrow && (status === "pending" || status === "running");
	if (total === 0) return growing ? "0/?" : "";
	return `${formatCount(counts.completed ?? 0)}/${formatCount(total)}${growing ? "+" : ""}`;
}

/** From the first start to the last finish, of the tasks that ran in this run. */
function spanMs(tasks: readonly TaskView[]): number | undefined {
	let [first, last] = [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY];
	for (const { reused, startedAt, finishedAt } of tasks) {
		if (reused || !startedAt || !finishedAt) continue;
		first = Math.min(first, Date.parse(startedAt));
		last = Math.max(last, Date.parse(finishedAt));
	}
	return first <= last ? last - first : undefined;
}

/** What a running controller last gave to `ctx.phase`. */
export function phaseOf({ lead }: GroupSummary): string {
	return safeLine(lead?.activity?.text ?? "", 60);
}

function leadNote(summary: GroupSummary, { theme }: Style): string {
	const shortfall = summary.lead && shortfallOf(summary.lead);
	return shortfall ? theme.fg("warning", shortfall) : phaseOf(summary);
}

function tasksNote(summary: GroupSummary, style: Style): string {
	const { theme } = style;
	const latest = summary.tasks.at(-1);
	if (!latest) {
		// Code may have done all its work through helpers, nested runs or other groups.
		if (summary.status === "completed") {
			return ["dynamic", "script"].includes(summary.group.kind)
				? ""
				: theme.fg("muted", "nothing to do");
		}
		return summary.status === "pending" || phaseOf(summary)
			? ""
			: theme.fg("muted", summary.status);
	}
	if (summary.status === "waiting") return theme.fg("warning", "waiting for an answer");
	if (isVisited(summary) || summary.tasks.length === 1) {
		if (summary.container) return "";
		// Only a continuation inherits a graph's steps.
		if (isVisited(summary) && latest.reused) return theme.fg("muted", "in an earlier run");
		const ms = taskDurationMs(latest, style.now);
		const doing = latest.status === "running" ? summary.group.statusDetail : undefined;
		const note = taskNote(latest, style) || safeLine(doing ?? "");
		return [ms === undefined ? "" : theme.fg("muted", formatDuration(ms)), note]
			.filter(Boolean)
			.join("  ");
	}
	if (summary.counts.completed === summary.total) {
		const ms = spanMs(summary.tasks);
		if (ms !== undefined) return theme.fg("muted", formatDuration(ms));
		return theme.fg("muted", latest.reused ? "reused" : "");
	}
	const quiet = summary.tasks.filter((task) => quietMs(task, style.now)).length;
	return BY_URGENCY.filter((status) => status !== "completed" && status !== "pending")
		.flatMap((status) => {
			const count = summary.counts[status];
			return count ? theme.fg(toneOf(status), `${formatCount(count)} ${status}`) : [];
		})
		.concat(quiet > 0 ? theme.fg("warning", `${formatCount(quiet)} quiet`) : [])
		.join(", ");
}

type GroupCells = [name: string, count: string, bar: string, note: string];

/** On a narrow screen the bar, which repeats the count, gives way to the note. */
export function groupCells(
	summary: GroupSummary,
	style: Style,
	width = MIN_WIDTH_FOR_BAR,
): GroupCells {
	const { group, status, total, counts, depth } = summary;
	const { theme } = style;
	const inside = depth > 0 && group.id.startsWith(group.parent ?? "");
	const name = safeLine(
		(inside && group.id.slice((group.parent ?? "").length + 1)) || group.id,
		60,
	);
	const fraction = (counts.completed ?? 0) / total;
	return [
		`${"  ".repeat(depth)}${mark(status, theme)} ${status === "running" ? theme.bold(name) : name}`,
		groupCount(summary),
		!isVisited(summary) && total > 1 && width >= MIN_WIDTH_FOR_BAR
			? bar(fraction, 12, toneOf(status), theme)
			: "",
		[leadNote(summary, style), tasksNote(summary, style)].filter(Boolean).join("  "),
	];
}

/** The groups at work, or else the one that worked last: `verify 12/40`. */
export function currentWork(groups: GroupSummary[]): string {
	return activeGroups(groups)
		.slice(0, 3)
		.map((summary) =>
			[safeLine(summary.group.id, 60), groupCount(summary), phaseOf(summary)]
				.filter(Boolean)
				.join(" "),
		)
		.join(", ");
}

export function activeGroups(groups: readonly GroupSummary[]): GroupSummary[] {
	const leaves = groups.filter((summary) => !summary.container);
	const running = leaves.filter((summary) => summary.status === "running");
	if (running.length > 0) return running;
	const startOf = (summary: GroupSummary): string =>
		summary.tasks.findLast((task) => task.startedAt)?.startedAt ?? "";
	const started = leaves
		.filter(startOf)
		.sort((a, b) => Date.parse(startOf(a)) - Date.parse(startOf(b)));
	return started.slice(-1);
}
