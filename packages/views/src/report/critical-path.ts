import type { RunView, TaskView } from "@piw/engine/internal";
import { taskDurationMs } from "../run/tasks.ts";

export interface Span {
	task: TaskView;
	start: number;
	end: number;
}

/** A task that starts this soon after another ended is taken to have got its slot. */
const HANDOVER_MS = 1000;

/** The latest attempt of each task that ran, by end time. */
export function spansOf(view: RunView, now: number): Span[] {
	return view.tasks
		.flatMap((task) => {
			const ms = task.structural ? undefined : taskDurationMs(task, now);
			const start = Date.parse(task.startedAt ?? "");
			return ms === undefined ? [] : { task, start, end: start + ms };
		})
		.sort((a, b) => a.end - b.end);
}

/**
 * The chain of tasks that set the run's length, first to last. Each waited for the one before it:
 * either as its last dependency to end, or for its slot.
 */
export function criticalPath(view: RunView, spans: Span[]): Span[] {
	const tasks = new Map(view.tasks.map((task) => [task.key, task]));
	const children = Map.groupBy(view.tasks, (task) => task.parent);
	const places = new Map(spans.map((span, place) => [span.task.key, place]));
	const lastEnded = new Map<string, number>();
	const latestOf = (keys: string[]): number =>
		keys.reduce((latest, key) => Math.max(latest, placeOf(key)), -1);
	/** A task that never ran, such as a fan-out's placeholder, stands for what it waited for. */
	const placeOf = (key: string): number => {
		const known = places.get(key) ?? lastEnded.get(key);
		if (known !== undefined) return known;
		lastEnded.set(key, -1);
		const inner = (children.get(key) ?? []).map((child) => child.key);
		const place = latestOf([...(tasks.get(key)?.dependsOn ?? []), ...inner]);
		lastEnded.set(key, place);
		return place;
	};
	for (const key of tasks.keys()) placeOf(key);

	const path: Span[] = [];
	for (let place = spans.length - 1, span = spans[place]; span; span = spans[place]) {
		path.push(span);
		const { start, task } = span;
		const awaited = latestOf([
			...(task.dependsOn ?? []),
			...(tasks.get(task.parent ?? "")?.dependsOn ?? []),
		]);
		const dependency = awaited < place ? spans[awaited] : undefined;
		do place--;
		while (place >= 0 && (spans[place]?.end ?? 0) > start);
		const freed = spans[place]?.end ?? -Infinity;
		if (dependency && (dependency.end >= freed || start - freed > HANDOVER_MS)) place = awaited;
	}
	return path.reverse();
}
