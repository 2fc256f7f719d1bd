import type { JsonValue, RunSummary, TaskView, Usage } from "@piw/engine/internal";
import { runDurationMs, runName, runStatus } from "../run/headline.ts";
import { formatDuration, formatTokens, formatUsd, nameSome, plural } from "../style/figures.ts";
import { paragraphs, table } from "../style/layout.ts";
import { styleOf, type TextOptions } from "../style/theme.ts";
import { safeLine } from "../style/untrusted.ts";

export type Side = Pick<TaskView, "key" | "status" | "usage" | "reused">;

export interface Compared {
	group: string;
	/** Its item, its label or else its key. */
	name: string;
	change: "same" | "changed" | "added" | "removed";
	differences: { field: string; a?: JsonValue; b?: JsonValue }[];
	a?: Side;
	b?: Side;
}

export interface Comparison {
	a: RunSummary;
	b: RunSummary;
	tasks: Compared[];
}

const MAX_ROWS = 60;
const MAX_FIELDS = 3;
const MAX_VALUE_CHARS = 24;

function costOf({ costUsd, tokens }: Usage): string {
	return costUsd > 0 || tokens === 0 ? formatUsd(costUsd) : `${formatTokens(tokens)} tokens`;
}

function describe({ change, differences }: Compared): string {
	if (change === "same") return "the same, done again";
	if (change !== "changed") return `only in ${change === "added" ? "B" : "A"}`;
	const fields = differences.map(({ field, a, b }) => {
		const values = [a, b].map((value) => JSON.stringify(value) ?? "");
		const isShort = values.every((text) => text !== "" && text.length <= MAX_VALUE_CHARS);
		return safeLine(isShort ? `${field} ${values.join(" → ")}` : field, 100);
	});
	return nameSome(fields, MAX_FIELDS);
}

/** Both runs' totals, then each task whose result differs or was paid for again. */
export function renderComparison({ a, b, tasks }: Comparison, options: TextOptions = {}): string {
	const style = styleOf(options);
	const muted = (text: string): string => style.theme.fg("muted", text);
	const runs = Object.entries({ A: a, B: b }).map(([letter, run]) => [
		letter,
		runName(run, style),
		runStatus(run, style),
		costOf(run.usage),
		formatDuration(runDurationMs(run, style.now)),
		muted(run.runId),
	]);
	const {
		same = [],
		changed = [],
		added = [],
		removed = [],
	} = Object.groupBy(tasks, ({ change }) => change);
	const paidTwice = same.filter((task) => task.a?.usage.tokens && task.b?.usage.tokens);
	const listed = [...changed, ...added, ...removed, ...paidTwice];
	const cell = (side?: Side): string => (!side ? "–" : side.reused ? "reused" : costOf(side.usage));
	const rows = listed.slice(0, MAX_ROWS).map((task) => {
		const { group, name } = task;
		const shown = name.startsWith(group) ? name : `${group}.${name}`;
		return [safeLine(shown, 80), cell(task.a), cell(task.b), describe(task)];
	});
	const counts = [
		`${plural(changed.length, "result")} changed`,
		`${same.length} the same`,
		removed.length > 0 && `${removed.length} only in A`,
		added.length > 0 && `${added.length} only in B`,
	];
	return paragraphs(
		table(runs, { right: [3, 4] }),
		rows.length > 0
			? table([["TASK", "A", "B", "DIFFERENCE"].map(muted), ...rows], { right: [1, 2] })
			: [],
		listed.length > rows.length
			? [muted(`… and ${listed.length - rows.length} more; see --json`)]
			: [],
		[`${counts.filter(Boolean).join(", ")}.`],
	).join("\n");
}
