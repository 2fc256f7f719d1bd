import type { RunSummary, Usage } from "@piw/engine/internal";
import { formatCount } from "@piw/updates-core";
import { runName, runStatus, waitsForStore } from "../run/headline.ts";
import { nextSteps } from "../run/next-steps.ts";
import { dotted, formatAge, formatTokens, formatUsd, plural } from "../style/figures.ts";
import { paragraphs, table } from "../style/layout.ts";
import { type Style, styleOf, type TextOptions } from "../style/theme.ts";
import { safeLine } from "../style/untrusted.ts";

export const RUN_HEADINGS = ["  WORKFLOW", "STATUS", "DONE", "COST", "AGE", "RUN"];
export const RUN_FIGURE_COLUMNS = [2, 3, 4];

export function runCells(run: RunSummary, style: Style): string[] {
	const { theme, now } = style;
	const { completed, total } = run.counts;
	const cost = run.usage.costUsd > 0 ? formatUsd(run.usage.costUsd) : theme.fg("muted", "–");
	return [
		runName({ ...run, dryRun: undefined }, style),
		run.asking ? theme.fg("warning", "asks") : runStatus(run, style),
		formatCount(completed) + (run.stepwise ? "" : `/${formatCount(total)}`),
		run.dryRun ? theme.fg("warning", "dry run") : cost,
		formatAge(run.createdAt, now).replace(" ago", ""),
		theme.fg("muted", run.runId),
	];
}

export function noRuns({ commandPrefix }: Style): string {
	return `No runs yet. To see what you can run: ${commandPrefix} list`;
}

/** `limit` is how many runs of a list get a row. */
type ListOptions = TextOptions & { limit?: number };

function runTable(runs: readonly RunSummary[], style: Style, limit = runs.length): string[] {
	const headings = RUN_HEADINGS.map((heading) => style.theme.fg("muted", heading));
	const rows = [headings, ...runs.slice(0, limit).map((run) => runCells(run, style))];
	const more = `… and ${plural(runs.length - limit, "older run")}. To list more, add --limit N.`;
	return [
		...table(rows, { right: RUN_FIGURE_COLUMNS }),
		...(runs.length > limit ? [style.theme.fg("muted", more)] : []),
	];
}

const UNFINISHED = new Set(["paused", "waiting", "blocked", "interrupted"]);

/** A row for each run, in the order given, then the way on for the first few that wait for one. */
export function renderRuns(runs: readonly RunSummary[], options: ListOptions = {}): string {
	const style = styleOf(options);
	const { theme, commandPrefix } = style;
	if (runs.length === 0) return noRuns(style);
	const hints = runs
		.filter((run) => (run.asking || UNFINISHED.has(run.status)) && run.relation !== "nested")
		.slice(0, 3)
		.flatMap((run) => {
			// A summary holds neither the question nor the budget, which `status` can show.
			const needsView = run.asking || run.status === "waiting" || run.reason?.code === "budget";
			const step = needsView
				? { purpose: "To see how to go on", command: `${commandPrefix} status ${run.runId}` }
				: nextSteps(run, commandPrefix)[0];
			const state = run.asking
				? `goes on, with ${plural(run.asking, "question")} open`
				: run.status;
			return [
				`${runName(run, style)}: ${safeLine(run.reason?.message ?? state)}`,
				`  ${step?.purpose}: ${theme.fg("accent", step?.command ?? "")}`,
			];
		});
	const stuck = runs.find(waitsForStore)?.pausing;
	const warning = stuck ? [theme.fg("warning", safeLine(stuck.message))] : [];
	return paragraphs(runTable(runs, style, options.limit), warning, hints).join("\n");
}

interface ProjectRuns {
	path: string;
	gone: boolean;
	runs: readonly RunSummary[];
	usage: Usage;
	error?: string;
}

export function runsAndSpend(count: number, { costUsd, tokens, estimated }: Usage): string {
	return dotted(
		plural(count, "run"),
		costUsd > 0 && formatUsd(costUsd),
		tokens > 0 && `${formatTokens(tokens)} tokens`,
		estimated && "partly estimated",
	);
}

/** Each project's runs under its path, and then the sum. */
export function renderProjects(
	{ projects, usage }: { projects: readonly ProjectRuns[]; usage: Usage },
	options: ListOptions = {},
): string {
	const style = styleOf(options);
	const { theme } = style;
	if (projects.length === 0) return noRuns(style);
	const blocks = projects.map(({ path, gone, runs, usage, error }) => {
		const name = theme.fg("accent", safeLine(path, 1000));
		const title = gone ? `${name} ${theme.fg("warning", "(gone)")}` : name;
		if (error) return [title, `  ${theme.fg("error", safeLine(error, 1000))}`];
		return [
			dotted(title, runsAndSpend(runs.length, usage)),
			...runTable(runs, style, options.limit),
		];
	});
	const count = projects.reduce((sum, { runs }) => sum + runs.length, 0);
	const total = `In all: ${dotted(plural(projects.length, "project"), runsAndSpend(count, usage))}`;
	return paragraphs(...blocks, [total]).join("\n");
}
