import type { RunView, TaskView } from "@piw/engine/internal";
import { formatAge } from "../style/figures.ts";
import { toneOf } from "../style/marks.ts";
import type { Style } from "../style/theme.ts";
import { safeLine } from "../style/untrusted.ts";

/** Of the latest attempt. Unknown for a task that never ran here, or whose owner died. */
export function taskDurationMs(task: TaskView, now: number): number | undefined {
	if (!task.startedAt || task.reused || task.status === "pending") return undefined;
	const end = task.status === "running" ? now : Date.parse(task.finishedAt ?? "");
	return Number.isNaN(end) ? undefined : Math.max(0, end - Date.parse(task.startedAt));
}

export function isTrouble(task: TaskView): boolean {
	return task.status === "failed" || task.status === "blocked";
}

export function failedTasks(view: RunView): TaskView[] {
	return view.tasks.filter(isTrouble);
}

/** The task that a blocked run's reason is about. */
export function blockerOf({ status, reason, tasks }: RunView): TaskView | undefined {
	if (status !== "blocked") return undefined;
	return tasks.find((task) => task.status === "blocked" && task.key === (reason?.task ?? task.key));
}

function inWords(code: string): string {
	return safeLine(code.replaceAll("_", " "));
}

const LOOP_SHORTFALLS = new Map([
	["loop_exhausted", "ran out of rounds"],
	["loop_stopped_no_progress", "stopped making progress"],
]);

/** How a loop ended, if that was without meeting its condition. It counts as completed even so. */
export function shortfallOf(task: TaskView): string | undefined {
	return task.status === "completed" ? LOOP_SHORTFALLS.get(task.statusDetail ?? "") : undefined;
}

export function causeOf(task: TaskView): string {
	return safeLine(task.error?.message ?? "") || inWords(task.statusDetail ?? task.status);
}

/** The one thing worth knowing: a running task's last activity and its age, or a failure's cause. */
export function taskNote(task: TaskView, { theme, now }: Style): string {
	if (isTrouble(task)) return theme.fg(toneOf(task.status), causeOf(task));
	if (task.status === "running" && task.activity) {
		return `${theme.fg("muted", `${formatAge(task.activity.at, now)}:`)} ${safeLine(task.activity.text)}`;
	}
	if (task.reused) return theme.fg("muted", "reused");
	const usual = ["running", "completed", "pending"].includes(task.status);
	const detail = task.statusDetail === task.status ? "" : inWords(task.statusDetail ?? "");
	const state = usual || detail.startsWith(task.status) ? "" : task.status;
	return theme.fg("muted", [state, detail].filter(Boolean).join(": "));
}
