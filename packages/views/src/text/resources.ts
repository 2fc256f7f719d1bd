import type { Condition } from "@piw/controllers";
import type {
	Hosting,
	ResourceDetail,
	ResourceRun,
	ResourceView,
	ScheduleView,
} from "@piw/controllers/internal";
import { budgetText } from "../run/headline.ts";
import { dotted, formatAge, formatDuration, formatUsd } from "../style/figures.ts";
import { indent, paragraphs, table } from "../style/layout.ts";
import { statusWord } from "../style/marks.ts";
import { type Style, styleOf, type TextOptions } from "../style/theme.ts";
import { safeJson, safeLine } from "../style/untrusted.ts";

const SHOWN_EVENTS = 10;
const MESSAGE_CHARS = 600;

/** Empty while a process is known to host them. */
export function hostingNotice(host: Hosting | null, options: TextOptions = {}): string {
	if (host && !host.elsewhere) return "";
	const state = host
		? `Process ${host.pid}, on another machine or in a container, was hosting. If it has ended, nothing will run.`
		: "Nothing is hosting, so nothing will run.";
	const { theme } = styleOf(options);
	return `${theme.fg("warning", state)} Keep Pi open here, or run: piw supervise --all --standing`;
}

function runText({ status, startedAt, usage, runId }: ResourceRun, { theme, now }: Style): string {
	const cost = usage.costUsd > 0 && formatUsd(usage.costUsd);
	return dotted(statusWord(status, theme), formatAge(startedAt, now), cost, runId);
}

function outcomeOf({ digest, reason }: ResourceRun): string {
	return safeLine(digest ?? reason?.message ?? "", 200);
}

function budgetsText({
	budget,
	dailyBudget,
}: Pick<ResourceView, "budget" | "dailyBudget">): string {
	const daily = budgetText(dailyBudget);
	return `${budgetText(budget)} a run${daily && `, ${daily} a day`}`;
}

function untilText(at: string, now: number): string {
	const ms = Date.parse(at) - now;
	if (ms > 0) return `in ${formatDuration(Math.max(ms, 1000))}`;
	return ms > -60_000 ? "now" : `due ${formatAge(at, now)}`;
}

function fields(
	rows: [label: string, value: string | false | undefined][],
	style: Style,
): string[] {
	const present = rows.flatMap(([label, value]) =>
		value ? [[style.theme.fg("muted", label), value]] : [],
	);
	return indent(table(present));
}

function problem(error: string | undefined, { theme }: Style): string | undefined {
	return error && theme.fg("error", safeLine(error, MESSAGE_CHARS));
}

/** `lead` says what has just been done to it. */
export function renderSchedule(view: ScheduleView, options: TextOptions = {}, lead = ""): string {
	const style = styleOf(options);
	const { name, workflow, task, cron, every, timeZone, nextAt, currentRun, lastRun, skipped } =
		view;
	// Swedish writes a date and a time as ISO 8601 does.
	const local = new Intl.DateTimeFormat("sv", { timeZone, dateStyle: "short", timeStyle: "short" });
	const next = nextAt && `${local.format(new Date(nextAt))} ${timeZone}`;
	const title = `${lead && `${lead} `}${style.theme.bold(safeLine(name, 80))}`;
	const timing = cron === undefined ? `every ${every}` : `cron ${cron}`;
	const rows = fields(
		[
			["Task", task && safeLine(task, 200)],
			["Next", nextAt ? dotted(next, untilText(nextAt, style.now)) : "never"],
			["Now", currentRun && runText(currentRun, style)],
			["Last", lastRun ? runText(lastRun, style) : !lead && "no result yet"],
			["Result", lastRun && outcomeOf(lastRun)],
			["Skipped", skipped && style.theme.fg("warning", safeLine(skipped))],
			["Problem", !lead && problem(view.error, style)],
			["Budget", budgetsText(view)],
		],
		style,
	);
	return [dotted(title, safeLine(workflow, 200), safeLine(timing)), ...rows].join("\n");
}

export function renderSchedules(views: readonly ScheduleView[], options: TextOptions = {}): string {
	if (views.length > 0) return views.map((view) => renderSchedule(view, options)).join("\n\n");
	const { commandPrefix } = styleOf(options);
	return `No schedules yet. To add one: ${commandPrefix} schedule add nightly deep-review --cron "0 3 * * *"`;
}

function conditionText({ type, status, reason }: Condition, { theme }: Style): string {
	const tone = status === "unknown" ? "muted" : status ? "success" : "warning";
	return `${theme.fg(tone, `${safeLine(type, 60)}=${status}`)} ${safeLine(reason, 60)}`;
}

function stateOf(view: ResourceView, { theme, now }: Style): string {
	const { metadata, status, nextReconcileAt, error } = view;
	const isBehind = status.observedGeneration < metadata.generation;
	const next = nextReconcileAt && untilText(nextReconcileAt, now);
	return dotted(
		metadata.deletionTimestamp && theme.fg("warning", "deleting"),
		error ? theme.fg("error", "failing") : isBehind && "not reconciled yet",
		next ? theme.fg("muted", next.startsWith("due") ? next : `next ${next}`) : "settled",
	);
}

function nameOf({ metadata }: ResourceView, { theme }: Style): string {
	return theme.bold(`${safeLine(metadata.controller, 60)} ${safeLine(metadata.key, 80)}`);
}

/** A resource's name and state, and under it each condition, its last run and its problem. */
export function resourceLines(view: ResourceView, style: Style): string[] {
	const { status, currentRun, lastRun, error } = view;
	const lines = [
		...status.conditions.map((each) =>
			dotted(conditionText(each, style), safeLine(each.message ?? "", 200)),
		),
		currentRun && `Now ${runText(currentRun, style)}`,
		lastRun && dotted(`Last run ${runText(lastRun, style)}`, outcomeOf(lastRun)),
		problem(error, style),
	];
	const title = dotted(nameOf(view, style), stateOf(view, style));
	return [title, ...indent(lines.filter((line) => line !== undefined))];
}

/** A resource on one line: its controller, key, state and conditions. */
export function resourceCells(view: ResourceView, style: Style): string[] {
	const { metadata, status, currentRun } = view;
	return [
		safeLine(metadata.controller, 60),
		safeLine(metadata.key, 80),
		currentRun && !view.error ? statusWord("running", style.theme) : stateOf(view, style),
		status.conditions.map((each) => conditionText({ ...each, reason: "" }, style)).join(""),
	];
}

export function noResources({ commandPrefix }: Style): string {
	return `No resources yet. To add one: ${commandPrefix} controller apply <name> <key> <json>`;
}

export function renderResources(
	list: { resources: readonly ResourceView[]; controllers: readonly { name: string }[] },
	options: TextOptions = {},
): string {
	const style = styleOf(options);
	const names = [...new Set(list.controllers.map(({ name }) => safeLine(name, 60)))];
	const blocks = list.resources.map((view) => resourceLines(view, style));
	const known = style.theme.fg("muted", `Controllers: ${names.join(", ")}`);
	return paragraphs(...(blocks.length > 0 ? blocks : [[noResources(style)]]), [known]).join("\n");
}

/** With `lead`, it only says what has just been done to the resource. */
export function renderResource(view: ResourceDetail, options: TextOptions = {}, lead = ""): string {
	const style = styleOf(options);
	const { theme, now } = style;
	const { metadata, spec, status, runs, effects, events } = view;
	const generation = `generation ${metadata.generation}`;
	if (lead) return dotted(`${lead} ${nameOf(view, style)}`, generation, budgetsText(view));
	const section = (title: string, rows: string[][]): string[] =>
		rows.length > 0 ? [theme.fg("muted", title), ...indent(table(rows))] : [];
	const facts = fields(
		[
			["Spec", dotted(safeLine(safeJson(spec), MESSAGE_CHARS), generation)],
			["Status", safeLine(safeJson(status.controllerStatus), MESSAGE_CHARS)],
			["Finalizers", safeLine(metadata.finalizers.join(", "))],
			["Budget", budgetsText(view)],
		],
		style,
	);
	return paragraphs(
		resourceLines({ ...view, currentRun: undefined, lastRun: undefined }, style),
		facts,
		section(
			"Runs",
			runs.map((run) => [safeLine(run.requestKey, 40), runText(run, style), outcomeOf(run)]),
		),
		section(
			"Effects",
			effects.map(({ key, kind, state, error, externalRef }) =>
				[key, kind, state, error ?? externalRef ?? ""].map((cell) => safeLine(cell, 200)),
			),
		),
		section(
			"Events",
			events
				.slice(0, SHOWN_EVENTS)
				.map(({ at, type, message }) => [formatAge(at, now), type, safeLine(message, 200)]),
		),
	).join("\n");
}
