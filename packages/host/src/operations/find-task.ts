import {
	isJsonObject,
	type RunReader,
	type TaskResult,
	type TaskView,
	WorkflowError,
} from "@piw/engine/internal";
import { safeLine } from "@piw/views";

const ITEM_FIELDS = ["path", "file", "name", "title", "label", "id"];
const MAX_LISTED = 8;

type Named = Pick<TaskResult, "key" | "label" | "data">;

/** What people call a task, best first: its label, or its item's text, path, name or id. */
export function familiarNames({ label, data }: Named): string[] {
	const item = isJsonObject(data) ? data.item : undefined;
	const values = isJsonObject(item) ? ITEM_FIELDS.map((field) => item[field]) : [item];
	return [label, ...values].flatMap((value) =>
		typeof value === "number" || (typeof value === "string" && value) ? String(value) : [],
	);
}

/** For a list that a person reads. */
export function shownName(task: Named): string {
	return safeLine(familiarNames(task)[0] ?? task.key, 120);
}

/** Leaves out what differs by keyboard, system or a shell's completion. */
function loosely(name: string): string {
	return name.normalize().trim().toLowerCase().replaceAll("\\", "/").replace(/^\.\//, "");
}

/** The tasks that fit the strictest rule which any fits. */
function candidates(
	tasks: TaskResult[],
	name: string,
	prefer: (task: TaskView) => boolean,
): TaskResult[] {
	const wanted = loosely(name);
	const named = tasks.map((task) => {
		const own = familiarNames(task);
		const names = [task.key, ...own, ...own.map((one) => `${task.group}.${one}`)];
		return { task, names, loose: names.map(loosely) };
	});
	type Rule = (one: (typeof named)[number]) => boolean;
	const whole: Rule[] = [
		({ names }) => names.includes(name),
		({ loose }) => loose.includes(wanted),
		({ task }) => !task.structural && loosely(task.group) === wanted,
		// A script's labels often read "fix: lib/reply.js".
		({ task }) => task.label?.split(/[\s:]+/).some((word) => loosely(word) === wanted) ?? false,
	];
	for (const rule of whole) {
		const found = named.filter(rule).map(({ task }) => task);
		const preferred = found.filter(prefer);
		if (found.length > 0) return preferred.length > 0 ? preferred : found;
	}
	if (wanted === "") return [];
	const begun = named.flatMap(({ task, loose }) =>
		loose.some((one) => one.startsWith(wanted)) ? task : [],
	);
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
	const found = candidates(tasks, name, prefer);
	const [only] = found;
	if (only && found.length === 1) return only;
	const typed = safeLine(name, 80);
	const listed = only ? found : tasks.filter(({ structural }) => !structural);
	const rows = listed.slice(0, MAX_LISTED).map((task) => {
		const [key, shown] = [safeLine(task.key, 120), shownName(task)];
		return `\n  ${task.taskId}  ${key}${key.includes(shown) ? "" : `  ${shown}`}`;
	});
	if (listed.length > rows.length) rows.push(`\n  and ${listed.length - rows.length} more`);
	const lead = only
		? `"${typed}" fits ${found.length} tasks. Name one by its id or key:`
		: `Run ${runId} has no task "${typed}".${rows.length > 0 ? " It has:" : ""}`;
	throw new WorkflowError(only ? "ambiguous_task" : "task_not_found", lead + rows.join(""));
}
