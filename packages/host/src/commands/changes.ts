import type { FileCounts, Head, TaskOutcome, Undone } from "@piw/workspace";
import { columns } from "../syntax/columns.ts";
import { count } from "../syntax/count.ts";

const MAX_NAMED_FILES = 20;

export type Outcome = TaskOutcome & { key: string };

export function nameFiles(files: string[]): string {
	const more = files.length - MAX_NAMED_FILES;
	return files.slice(0, MAX_NAMED_FILES).join(", ") + (more > 0 ? ` and ${more} more` : "");
}

/** What the tasks did together. A file that one added and a later one changed is added. */
export function netCounts(tasks: FileCounts[]): FileCounts {
	const files = new Map<string, { existed: boolean; exists: boolean }>();
	for (const task of tasks) {
		for (const kind of ["added", "changed", "deleted"] as const) {
			for (const path of task[kind]) {
				files.set(path, {
					existed: files.get(path)?.existed ?? kind !== "added",
					exists: kind !== "deleted",
				});
			}
		}
	}
	const where = (existed: boolean, exists: boolean): string[] =>
		[...files].flatMap(([path, file]) =>
			file.existed === existed && file.exists === exists ? path : [],
		);
	return { added: where(false, true), changed: where(true, true), deleted: where(true, false) };
}

function describeCounts(lead: string, { added, changed, deleted }: FileCounts): string[] {
	return [
		`${lead}: ${count(added.length, "file")} added, ${changed.length} changed, ${deleted.length} deleted.`,
		...(deleted.length > 0 ? [`Deleted: ${nameFiles(deleted)}`] : []),
	];
}

function section(title: string, rows: string[][], advice: string): string[] {
	return rows.length > 0 ? ["", title, ...columns(rows, "  "), advice] : [];
}

/** `diff` is the command that shows this run's changes. */
export function describeApplied(tasks: Outcome[], target: string, diff: string): string[] {
	const by = Object.groupBy(tasks, ({ status }) => status);
	const { applied = [], already_applied: present = [], conflict = [], missing = [] } = by;
	const written = [
		...new Set(
			tasks.flatMap(({ ignored, added }) => ignored.filter((path) => added.includes(path))),
		),
	];
	const left = tasks.filter(({ ignoredLeft }) => ignoredLeft.length > 0);
	return [
		...(applied.length > 0
			? describeCounts(`Applied ${count(applied.length, "task")} to ${target}`, netCounts(applied))
			: [`Applied nothing to ${target}.`]),
		...(written.length > 0 ? [`Added, and ignored by git: ${nameFiles(written)}`] : []),
		...(present.length > 0 ? [`Already there: ${count(present.length, "task")}.`] : []),
		...section(
			`In conflict, so left out whole and kept on a branch: ${count(conflict.length, "task")}`,
			conflict.map(({ key, conflicts, why }) => [
				key,
				nameFiles(conflicts) + (why ? ` (${why})` : ""),
			]),
			`To see one: ${diff} --task <key>`,
		),
		...section(
			"Ignored by git, so kept but not applied:",
			left.map(({ key, ignoredLeft }) => [key, nameFiles(ignoredLeft)]),
			`To see them: ${diff} --ignored`,
		),
		...section(
			"These branches have been deleted:",
			missing.map(({ key, branch }) => [key, branch]),
			"To do their work again, rerun with --from <stage>.",
		),
	];
}

export function describeUndone(undone: Undone): string[] {
	const rows = undone.replaced.map(({ path, keptAt }) => [path, keptAt]);
	return [
		...describeCounts("Undid the apply", undone),
		...section(
			"Your later edits are kept here:",
			rows,
			"Delete them when you no longer need them.",
		),
	];
}

export function describeHeadMove({ from, to }: { from: Head; to: Head }): string {
	const short = ({ commit }: Head): string => commit?.slice(0, 8) ?? "no commit";
	const place = (head: Head): string =>
		head.branch ? `branch ${head.branch}` : `a detached HEAD at ${short(head)}`;
	const change =
		from.branch && from.branch === to.branch
			? `Branch ${from.branch} has changed since the run began: it was at ${short(from)} and is now at ${short(to)}.`
			: `The branch has changed: the run began on ${place(from)}, and you are now on ${place(to)}.`;
	return `${change} The tasks, and any tests that they ran, did not see what differs.`;
}

export function describeRecovery({ keptAt }: { keptAt?: string }): string {
	const copy = keptAt ? ` What it had written, with any edits of yours since, is in ${keptAt}` : "";
	return `An earlier apply was cut short, and its files have been put back.${copy}`;
}
