import { isDeepStrictEqual } from "node:util";
import {
	familiarNames,
	isJsonObject,
	type JsonObject,
	type JsonValue,
	type RunSummary,
} from "@piw/engine/internal";
import type { Compared, Comparison, Side } from "@piw/views/internal";
import { diffBranches } from "@piw/workspace/internal";
import type { Context } from "../project/context.ts";
import { usageError } from "../project/errors.ts";
import { listChanges } from "./run-changes.ts";
import { selectRun } from "./runs.ts";

interface Entry {
	group: string;
	name: string;
	side: Side;
	/** What it gave, by field. */
	result: JsonObject;
	branch?: string;
}

/** The fields of an answer, without the plan's notes on where and when it was made. */
function fieldsOf({ runId, stepwise }: RunSummary, output: JsonValue = null): JsonObject {
	const own = JSON.parse(JSON.stringify(output).replaceAll(runId, "RUN"));
	if (stepwise) return isJsonObject(own) ? own : { value: own };
	const { control, analysis, refs, value, edits } = Object(own);
	const fields = isJsonObject(value) ? value : { ...control, value, analysis, refs };
	// A test runner's output has timings, so tests are compared by their counts and failures.
	if (control?.schema === "shell-result-v1" && control.failures) fields.output = undefined;
	return JSON.parse(JSON.stringify({ ...fields, "its edits": edits?.files }));
}

function entriesOf({ project }: Context, run: RunSummary): Entry[] {
	const { runs } = project.engine;
	const branches = new Map(listChanges(runs, run.runId).map((one) => [one.key, one]));
	const entries = runs.results(run.runId).flatMap((task): Entry[] => {
		const { key, group, status, usage, reused, structural, output } = task;
		if (structural) return [];
		const branch = branches.get(key)?.branch;
		branches.delete(key);
		const result = status === "completed" ? fieldsOf(run, output) : {};
		const side = { key, status, usage, ...(reused && { reused }) };
		return [{ group, name: familiarNames(task)[0] ?? key, side, result, branch }];
	});
	// The changes of a loop, a nested run or a graph belong to no one task.
	const others = Array.from(branches, ([key, { title, branch }]): Entry => {
		const side = { key, status: "completed", usage: { tokens: 0, costUsd: 0 } } as const;
		return { group: "", name: title, side, result: {}, branch };
	});
	return [...entries, ...others];
}

/** A key can be a position or a hash of the prompt, so tasks are the same by their item or label. */
function pair(first: Entry[], second: Entry[]): [Entry | undefined, Entry | undefined][] {
	const partners = new Map<Entry, Entry>();
	const free = new Set(first);
	for (const byKey of [true, false]) {
		const idOf = ({ group, name, side }: Entry): string =>
			`${group}\0${name}\0${byKey && side.key}`;
		const waiting = Map.groupBy([...free].reverse(), idOf);
		for (const entry of second) {
			const partner = partners.has(entry) ? undefined : waiting.get(idOf(entry))?.pop();
			if (!partner) continue;
			partners.set(entry, partner);
			free.delete(partner);
		}
	}
	return [
		...second.map((entry): [Entry | undefined, Entry] => [partners.get(entry), entry]),
		...Array.from(free, (entry): [Entry, undefined] => [entry, undefined]),
	];
}

/** Which results differ between two runs, and what each cost. */
export async function compare(
	context: Context,
	refs: { a: string; b: string },
): Promise<Comparison> {
	const { cwd, engine } = context.project;
	const summaryOf = (run: string): RunSummary => engine.runs.summary(selectRun(context, { run }));
	const [a, b] = [summaryOf(refs.a), summaryOf(refs.b)];
	if (a.runId === b.runId) throw usageError(`Both names are run ${a.runId}. Give two runs.`);
	const pairs = pair(entriesOf(context, a), entriesOf(context, b));
	const branches = pairs.flatMap(([one, other]) =>
		one && other && one.branch !== other.branch
			? [one.branch ?? [], other.branch ?? []].flat()
			: [],
	);
	const diffs = branches.length > 0 ? await diffBranches(cwd, branches) : [];
	const byBranch = new Map(diffs.map((diff) => [diff.branch, diff]));

	function differences(one: Entry, other: Entry): Compared["differences"] {
		if (one.side.status !== other.side.status) {
			return [{ field: "its status", a: one.side.status, b: other.side.status }];
		}
		const fields = [...new Set([...Object.keys(one.result), ...Object.keys(other.result)])]
			.filter((field) => !isDeepStrictEqual(one.result[field], other.result[field]))
			.map((field) => ({ field, a: one.result[field], b: other.result[field] }));
		const [before, after] = [one, other].map(({ branch = "" }) => byBranch.get(branch));
		if (before?.missing || after?.missing)
			return [{ field: "its changes, which are gone" }, ...fields];
		return isDeepStrictEqual(before?.patch, after?.patch)
			? fields
			: [{ field: "its changes" }, ...fields];
	}

	const begun = pairs.filter((sides) => sides.some((one) => one && one.side.status !== "pending"));
	const tasks = begun.map(([one, other]): Compared => {
		const { group, name } = (other ?? one) as Entry;
		const found = one && other ? differences(one, other) : [];
		const change = !one ? "added" : !other ? "removed" : found.length > 0 ? "changed" : "same";
		return { group, name, change, differences: found, a: one?.side, b: other?.side };
	});
	return { a, b, tasks };
}
