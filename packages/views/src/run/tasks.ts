import { labelOf, type RunView, type TaskView } from "@piw/engine/internal";
import { formatDuration } from "../style/figures.ts";
import { fit, type TuiKit } from "../style/layout.ts";
import { toneOf } from "../style/marks.ts";
import type { Style } from "../style/theme.ts";
import { safeLine } from "../style/untrusted.ts";

const QUIET_MS = 60_000;

/** Of the latest attempt, less its waits for answers. Unknown for a task that never ran here, or whose owner died. */
export function taskDurationMs(task: TaskView, now: number): number | undefined {
	if (!task.startedAt || task.reused || task.status === "pending") return undefined;
	const end = task.status === "running" ? now : Date.parse(task.finishedAt ?? "");
	return Number.isNaN(end)
		? undefined
		: Math.max(0, end - Date.parse(task.startedAt) - (task.waitedMs ?? 0));
}

/** Names a task among all those of its run, with no hash in it. */
export function taskTitle({ key, label }: TaskView): string {
	if (label === undefined) return safeLine(key, 80);
	return safeLine(labelOf(key) ? label : `${key} (${label})`, 80);
}

export function isTrouble(task: TaskView): boolean {
	return task.status === "failed" || task.status === "blocked";
}

export function failedTasks(view: RunView): TaskView[] {
	return view.tasks.filter((task) => isTrouble(task) && !task.question);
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
	if (task.question) return `asks: ${safeLine(task.question.text)}`;
	return safeLine(task.error?.message ?? "") || inWords(task.statusDetail ?? task.status);
}

/** For how long a running agent has given no sign of life, once that is unusual. */
export function quietMs({ status, activity }: TaskView, now: number): number | undefined {
	const ms = status === "running" ? now - Date.parse(activity?.heardAt ?? "") : 0;
	return ms >= QUIET_MS ? ms : undefined;
}

/** The width that a note has. An activity's words give way, so that its time always shows. */
interface Room {
	columns: number;
	tui: TuiKit;
}

function activityNote(task: TaskView, { theme, now }: Style, room?: Room): string {
	const { text = "", at = "" } = task.activity ?? {};
	const quiet = quietMs(task, now);
	const ms = now - Date.parse(at);
	const mark = quiet ? `quiet ${formatDuration(quiet).split(" ")[0]}: ` : "";
	const time = ms >= 1000 ? `, ${formatDuration(ms)}` : "";
	const words = safeLine(text);
	const shown = room ? fit(words, room.columns - mark.length - time.length, room.tui) : words;
	return theme.fg("warning", mark) + shown + theme.fg("muted", time);
}

/** The one thing worth knowing: what a running task is doing and for how long, or a failure's cause. */
export function taskNote(task: TaskView, style: Style, room?: Room): string {
	const { theme } = style;
	if (isTrouble(task)) return theme.fg(toneOf(task.status), causeOf(task));
	if (task.status === "running" && task.activity) return activityNote(task, style, room);
	if (task.reused) return theme.fg("muted", "reused");
	const usual = ["running", "completed", "pending"].includes(task.status);
	const detail = task.statusDetail === task.status ? "" : inWords(task.statusDetail ?? "");
	const state = usual || detail.startsWith(task.status) ? "" : task.status;
	return theme.fg("muted", [state, detail].filter(Boolean).join(": "));
}
