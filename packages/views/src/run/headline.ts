import type { Budget, Forecast, RunSummary, RunView } from "@piw/engine/internal";
import { isSkippedOnRequest } from "@piw/engine/internal";
import { formatCount, formatRemaining, formatRemainingRange } from "@piw/updates-core";
import { dotted, formatDuration, formatTokens, formatUsd, plural } from "../style/figures.ts";
import { mark, statusWord } from "../style/marks.ts";
import type { Style } from "../style/theme.ts";
import { safeLine } from "../style/untrusted.ts";

export function runDurationMs(run: RunSummary, now: number): number {
	return (run.status === "running" ? now : Date.parse(run.updatedAt)) - Date.parse(run.createdAt);
}

/** Marks a run whose result is not the real, whole one. */
export function tagOf({ dryRun, limit }: RunSummary): string {
	return dryRun ? "[dry run]" : limit ? "[pilot]" : "";
}

export function runName(run: RunSummary, { theme }: Style): string {
	const label = tagOf(run) && ` ${theme.fg("warning", tagOf(run))}`;
	return `${mark(run.status, theme)} ${theme.bold(safeLine(run.workflow, 60))}${label}`;
}

export function waitsForStore({ pausing }: RunSummary): boolean {
	return pausing?.code === "disk_full" || pausing?.code === "busy";
}

export function runStatus(run: RunSummary, { theme }: Style): string {
	if (!run.pausing) return statusWord(run.status, theme);
	return theme.fg("warning", waitsForStore(run) ? "cannot save" : "pausing");
}

/** `● review  running  4m 12s` */
export function headline(view: RunView, style: Style): string {
	const duration = formatDuration(runDurationMs(view, style.now));
	return `${runName(view, style)}  ${runStatus(view, style)}  ${duration}`;
}

/** `37 of 40 tasks done, 3 failed`. A graph's length is not known ahead, so it has no total. */
export function tally({
	counts,
	stepwise,
	tasks = [],
	questions = [],
	asking = questions.length,
}: RunSummary & Partial<RunView>): string {
	const skipped = tasks.filter(isSkippedOnRequest).length;
	const { completed, total, running, failed } = counts;
	const done = stepwise
		? `${plural(completed, "step")} done`
		: `${formatCount(completed)} of ${plural(total, "task")} done`;
	return [
		done,
		!stepwise && running > 0 && `${formatCount(running)} running`,
		failed > 0 && `${formatCount(failed)} failed`,
		skipped > 0 && `${formatCount(skipped)} skipped`,
		asking > 0 && plural(asking, "question"),
	]
		.filter(Boolean)
		.join(", ");
}

export function budgetText(budget: Budget | undefined): string {
	const usd = budget?.usd !== undefined && formatUsd(budget.usd);
	const tokens = budget?.tokens !== undefined && `${formatTokens(budget.tokens)} tokens`;
	return [usd, tokens].filter(Boolean).join(" and ");
}

/** `$1.23 of $5.00 · 120k tokens`. Empty for a run that has neither spent nor been capped. */
export function spending({ usage, budget }: RunView, brief = false): string {
	const capped = budget?.usd !== undefined;
	const about = usage.estimated ? "about " : "";
	const usd =
		about + formatUsd(usage.costUsd) + (capped ? ` of ${formatUsd(budget.usd ?? 0)}` : "");
	const tokenCap = budget?.tokens === undefined ? "" : ` of ${formatTokens(budget.tokens)}`;
	const priced = usage.costUsd > 0 || capped;
	return dotted(
		priced && usd,
		(tokenCap !== "" || (usage.tokens > 0 && !(brief && priced))) &&
			`${priced ? "" : about}${formatTokens(usage.tokens)}${tokenCap} tokens`,
	);
}

function range({ remainingLowMs, remainingHighMs, atLeast }: Forecast): string | undefined {
	if (atLeast || remainingLowMs === undefined || remainingHighMs === undefined) return undefined;
	const text = formatRemainingRange(remainingLowMs, remainingHighMs);
	return text.includes("–") ? text : undefined;
}

/** `~6m left (4–9m)`, or nothing when there is no figure. */
export function briefForecast(forecast: Forecast | undefined): string {
	if (forecast?.remainingMedianMs === undefined) return "";
	const spread = range(forecast);
	return `${forecast.atLeast ? "≥" : "~"}${formatRemaining(forecast.remainingMedianMs)} left${spread ? ` (${spread})` : ""}`;
}

/** The figures, then what they rest on. */
export function forecastLines(
	{ forecast, status }: Pick<RunView, "forecast" | "status">,
	{ theme }: Style,
): string[] {
	if (!forecast) return [];
	const { remainingMedianMs, costUsd, unavailableReason, basis } = forecast;
	const about = forecast.atLeast ? "at least" : "about";
	const cost = !!costUsd && `${about} ${formatUsd(costUsd)} in all`;
	if (remainingMedianMs === undefined) {
		return [dotted(`unavailable: ${safeLine(unavailableReason ?? basis)}`, cost)];
	}
	const spread = range(forecast);
	const time = `${about} ${formatRemaining(remainingMedianMs)} ${status === "running" ? "left" : "once resumed"}`;
	return [
		dotted(spread ? `${time} (80% range ${spread})` : time, cost),
		theme.fg("muted", `from ${safeLine(basis)}`),
	];
}

/** The headline with spend and time left, for displays that give a run one line. */
export function liveHeadline(view: RunView, style: Style): string {
	return [
		headline(view, style),
		spending(view, true),
		view.status === "running" && briefForecast(view.forecast),
	]
		.filter(Boolean)
		.join("  ");
}

/** `12 of 40 tasks done, 8 running · $1.23 of $5.00 · ~6m left`, with no colour. */
export function progressLine(view: RunView): string {
	return dotted(tally(view), spending(view, true), briefForecast(view.forecast));
}
