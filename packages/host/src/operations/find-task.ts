import {
	familiarNames,
	type RunReader,
	type TaskResult,
	type TaskView,
	WorkflowError,
} from "@piw/engine/internal";
import { safeLine } from "@piw/views";
import { nestedRunsOf } from "./run-changes.ts";

const MAX_LISTED = 8;

type Named = Pick<TaskResult, "key" | "label" | "data">;

/** For a list that a person reads. */
export function shownName(task: Named): string {
	return safeLine(familiarNames(task)[0] ?? task.key, 120);
}

/** Leaves out what differs by keyboard, system or a shell's completion. */
function loosely(name: string): string {
	return name.normalize().trim().toLowerCase().replaceAll("\\", "/").replace(/^\.\//, "");
}

function namesOf(task: TaskResult): string[] {
	const own = familiarNames(task);
	return [task.key, ...own, ...own.map((one) => `${task.group}.${one}`)];
}

/** The tasks that have this whole name, by the strictest rule that any of them fits. */
export function tasksCalled(tasks: TaskResult[], name: string): TaskResult[] {
	const wanted = loosely(name);
	const rules: ((task: TaskResult) => boolean | undefined)[] = [
		(task) => namesOf(task).includes(name),
		(task) => namesOf(task).map(loosely).includes(wanted),
		({ structural, group }) => !structural && loosely(group) === wanted,
		// A script's labels often read "fix: lib/reply.js".
		({ label }) => label?.split(/[\s:]+/).some((word) => loosely(word) === wanted),
	];
	for (const rule of wanted === "" ? [] : rules) {
		const found = tasks.filter(rule);
		if (found.length > 0) return found;
	}
	return [];
}

/** In a script, a label that is used again, as by a fix or another round, means its latest call. */
function latestOf(tasks: TaskResult[]): TaskResult[] {
	const succeeded = new Set(tasks.map(({ data }) => Object(data).succeeds));
	return tasks.filter(({ key }) => !succeeded.has(key));
}

function candidates(
	tasks: TaskResult[],
	name: string,
	prefer: (task: TaskView) => boolean,
): TaskResult[] {
	const called = tasksCalled(tasks, name);
	if (called.some(prefer)) return called.filter(prefer);
	const start = loosely(name);
	if (called.length > 0 || start === "") return called;
	const begun = tasks.filter((task) => namesOf(task).some((one) => loosely(one).startsWith(start)));
	return begun.length > 1 ? begun.filter(({ structural }) => !structural) : begun;
}

/**
 * The one task that a person means by an id, a key, an item, a label, or the start of one of those.
 * Where several have that very name, as a file does in two stages, `prefer` may settle it.
 */
export function findTask(
	runs: RunReader,
	runId: string,
	name: string,
	prefer: (task: TaskView) => boolean = () => true,
): TaskView {
	try {
		return runs.task(runId, name);
	} catch (error) {
		if (Object(error).code !== "task_not_found") throw error;
	}
	const tasks = runs.results(runId);
	const found = latestOf(candidates(tasks, name, prefer));
	const [only] = found;
	if (only && found.length === 1) return only;
	const typed = safeLine(name, 80);
	const listed = only ? found : tasks.filter(({ structural }) => !structural);
	const rows = listed.slice(0, MAX_LISTED).map((task) => {
		const [key, shown] = [safeLine(task.key, 120), shownName(task)];
		const place = task.key.startsWith(task.group) ? "" : `  in ${safeLine(task.group, 60)}`;
		return `\n  ${task.taskId}  ${key}${key.includes(shown) ? "" : `  ${shown}`}${place}`;
	});
	if (listed.length > rows.length) rows.push(`\n  and ${listed.length - rows.length} more`);
	const lead = only
		? `"${typed}" fits ${found.length} tasks. Name one by its id or key:`
		: `Run ${runId} has no task "${typed}".${rows.length > 0 ? " It has:" : ""}`;
	throw new WorkflowError(only ? "ambiguous_task" : "task_not_found", lead + rows.join(""));
}

/** The task to do again. A label stands for a call with all that resumed it, so that is the first of those. */
export function findTaskToRedo(runs: RunReader, runId: string, name: string): TaskView {
	const found = findTask(runs, runId, name);
	if (name === found.key || name === found.taskId) return found;
	let task = runs.task(runId, found.taskId);
	for (;;) {
		const { follows, succeeds } = Object(task.data);
		if (!follows?.includes(succeeds)) return task;
		task = runs.task(runId, succeeds);
	}
}

export interface Located {
	runId: string;
	task: TaskView;
}

/** Looks in the run, and then in the runs nested in it. */
export function findNestedTask(
	runs: RunReader,
	runId: string,
	name: string,
	prefer?: (task: TaskView) => boolean,
): Located {
	const within = (id: string): Located => ({
		runId: id,
		task: findTask(runs, id, name, prefer),
	});
	try {
		return within(runId);
	} catch (error) {
		if (Object(error).code !== "task_not_found") throw error;
		const nested = nestedRunsOf(runs.list());
		const family = new Set([runId]);
		for (const id of family) for (const child of nested.get(id) ?? []) family.add(child.runId);
		const found = [...family].slice(1).flatMap((id) => {
			try {
				return within(id);
			} catch {
				return [];
			}
		});
		const [only] = found;
		if (!only) throw error;
		if (found.length === 1) return only;
		const ids = found.map((one) => one.runId).slice(0, 5);
		throw new WorkflowError(
			"ambiguous_task",
			`Several nested runs have such a task. Name one of them in place of the run: ${ids.join(", ")}`,
		);
	}
}
