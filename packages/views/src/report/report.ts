import type { RunView, TaskView, TranscriptTurn } from "@piw/engine/internal";
import { formatCount } from "@piw/updates-core";
import { outputsOf, promptsOf } from "../run/artifacts.ts";
import { groupCount, summarizeGroups } from "../run/groups.ts";
import { forecastLines, runDurationMs, spending, tally } from "../run/headline.ts";
import { pilotLines } from "../run/pilot.ts";
import type { RunSource } from "../run/source.ts";
import { causeOf, failedTasks, taskDurationMs, taskTitle } from "../run/tasks.ts";
import { createTranscript } from "../run/transcript.ts";
import { dotted, formatDuration, formatTime, formatTokens, formatUsd } from "../style/figures.ts";
import { mark, type Status, toneOf } from "../style/marks.ts";
import { plainTheme, type Style, styleOf, type TextOptions } from "../style/theme.ts";
import { clip } from "../style/untrusted.ts";
import { taskFacts } from "../text/inspect.ts";
import { failureLines } from "../text/stack.ts";
import { type Content, Html, html, percent, titled } from "./html.ts";
import { progressPlots } from "./plots.ts";
import { result } from "./result.ts";
import { STYLES } from "./styles.ts";
import { timeline } from "./timeline.ts";

/** In characters. Past the total, each artifact shows only its start, so the page still opens. */
const ARTIFACT_LIMITS = { each: 200_000, result: 20_000, total: 30_000_000, afterTotal: 500 };

function sign(status: Status): Html {
	return html`<span class="${toneOf(status)}" title="${status}">${mark(status, plainTheme)}</span>`;
}

function header(view: RunView, style: Style): Html {
	const cards = [
		["Time", formatDuration(runDurationMs(view, style.now))],
		["Work", tally(view)],
		["Cost", spending(view)],
		["Pilot", pilotLines(view).join("; ")],
		["Model", view.dryRun ? "" : view.model],
		["Forecast", forecastLines(view, style).join(", ")],
	].map(([name, value]) => !!value && html`<div><dt>${name}</dt><dd>${value}</dd></div>`);
	return html`<p class="notice">This file holds private run data: prompts, outputs and logs. Read it before you share it.</p>
	<h1>${view.workflow}<span class="${toneOf(view.status)}">${view.status.replace("_", " ")}</span>${view.dryRun && html`<span class="warning">dry run</span>`}${!!view.limit && html`<span class="warning">pilot</span>`}</h1>
	${view.title && html`<p>${view.title}</p>`}
	<small>${view.runId} · started ${formatTime(view.createdAt)}</small>
	<dl class="cards">${cards}</dl>
	${view.reason && html`<p class="${toneOf(view.status)}">${view.reason.message}</p>`}`;
}

function costs(view: RunView, now: number): Content {
	const sum = (tasks: TaskView[], of: (task: TaskView) => number): number =>
		tasks.reduce((total, task) => total + of(task), 0);
	const groups = summarizeGroups(view)
		.filter((summary) => !summary.container)
		.map((summary) => ({
			...summary,
			ms: sum(summary.tasks, (task) => taskDurationMs(task, now) ?? 0),
		}));
	const paid = view.usage.costUsd > 0;
	const total = paid ? view.usage.costUsd : groups.reduce((all, { ms }) => all + ms, 0);
	const rows = groups.map((summary) => {
		const tokens = sum(summary.tasks, (task) => task.usage.tokens);
		const count = view.stepwise ? formatCount(summary.total) : groupCount(summary);
		return html`<tr><td>${sign(summary.status)} ${summary.group.id}</td><td>${count}</td>
		<td>${formatDuration(summary.ms)}</td><td>${formatTokens(tokens)}</td><td>${formatUsd(summary.costUsd)}</td>
		<td class="share"><i style="width:${percent((paid ? summary.costUsd : summary.ms) / (total || 1))}"></i></td></tr>`;
	});
	const elsewhere = view.usage.costUsd - groups.reduce((all, { costUsd }) => all + costUsd, 0);
	const noun = view.stepwise ? "step" : "stage";
	return titled(
		`Cost by ${noun}`,
		html`<table class="costs"><tr><th>${noun}</th><th>${view.stepwise ? "visits" : "done"}</th><th>task time</th><th>tokens</th><th>cost</th><th>share of ${paid ? "cost" : "time"}</th></tr>${rows}</table>
		${elsewhere > 0.005 && html`<p class="muted">Nested runs spent another ${formatUsd(elsewhere)}.</p>`}`,
	);
}

function failures(view: RunView, style: Style): Content {
	const blocks = failedTasks(view).map(
		(task) => html`<p>${sign(task.status)} <a href="#${task.taskId}">${taskTitle(task)}</a></p>
		<pre>${failureLines(task.error ?? { message: causeOf(task) }, style).join("\n")}</pre>`,
	);
	return blocks.length > 0 && titled("Failures", blocks);
}

type ShowArtifact = (artifact: [name: string, text: string], maxChars?: number) => Html;

/** All of a page's artifacts share one allowance. */
function artifactShower(): ShowArtifact {
	let room = ARTIFACT_LIMITS.total;
	return ([name, text], maxChars = ARTIFACT_LIMITS.each) => {
		const shown = clip(text, room > 0 ? maxChars : ARTIFACT_LIMITS.afterTotal);
		room -= shown.length;
		const cut =
			shown !== text &&
			`the first ${formatCount(shown.length)} of ${formatCount(text.length)} characters`;
		return html`<h3>${dotted(name, cut)}</h3><pre>${shown}</pre>`;
	};
}

/** What the workflow saved for people to read, such as its own report. */
function files(source: RunSource, { runId }: RunView, artifact: ShowArtifact): Content {
	const blocks = source
		.documentNames(runId, "files/")
		.map((name) => artifact([name, source.document(runId, name) ?? ""]));
	return blocks.length > 0 && titled("Files", blocks);
}

/** The artifacts that only repeat a conversation. */
const IN_TURNS = ["task.md", "output.log"];

function conversation(turns: TranscriptTurn[], artifact: ShowArtifact): Html {
	const blocks = turns.map(createTranscript()).map((entry) => {
		const { attempt, title, tone, facts, isResult, text, calls, messages } = entry;
		const body = [text.trimEnd(), ...calls.map((call) => `→ ${call}`)].filter(Boolean).join("\n");
		return html`${attempt && html`<p class="muted">Attempt ${attempt}</p>`}
		${title && html`<div class="turn ${isResult && "result"} ${tone}">${artifact([dotted(title, facts), body], isResult ? ARTIFACT_LIMITS.result : undefined)}</div>`}
		${messages.map((each) => html`<div class="turn">${artifact([each.title, each.text])}</div>`)}`;
	});
	return html`<h3 class="talk">Conversation</h3>${blocks}`;
}

function tasks(source: RunSource, view: RunView, now: number, artifact: ShowArtifact): Content {
	// A graph's tasks are in the order of its visits. A fan-out's are added after every later stage's.
	const rank = new Map(summarizeGroups(view).map(({ group }, index) => [group.id, index]));
	const place = (task: TaskView): number =>
		view.stepwise ? 0 : (rank.get(task.group) ?? rank.size);
	const blocks = view.tasks
		.filter((task) => !task.structural || task.error)
		.sort((a, b) => place(a) - place(b))
		.map((task) => {
			const detail = source.task(view.runId, task.taskId);
			const turns = task.model ? source.turns(view.runId, task.taskId) : [];
			const artifacts = [...outputsOf(detail), ...promptsOf(detail)]
				.filter(([name]) => turns.length === 0 || !IN_TURNS.includes(name))
				.map((one) => artifact(one));
			if (turns.length > 0) artifacts.push(conversation(turns, artifact));
			// The id is inside the fold, so that following a link to it opens the fold.
			return html`<details><summary>${sign(task.status)} ${taskTitle(task)}<small>${taskFacts(task, now)}</small></summary>
			<div id="${task.taskId}">${artifacts.length > 0 ? artifacts : html`<p class="muted">No artifacts.</p>`}</div></details>`;
		});
	return titled("Tasks", blocks);
}

/**
 * A run as one HTML page that has no script and loads nothing. The page holds private run data:
 * prompts, outputs and logs.
 */
export function renderReport(
	source: RunSource,
	runId: string,
	options: Pick<TextOptions, "now"> = {},
): string {
	const style = styleOf({ now: options.now });
	const { now } = style;
	const view = source.view(runId);
	const artifact = artifactShower();
	const sections = [
		header(view, style),
		result(source, view),
		failures(view, style),
		timeline(view, now),
		progressPlots(source, view, now),
		costs(view, now),
		files(source, view, artifact),
		tasks(source, view, now, artifact),
	];
	return html`<!doctype html>
	<html lang="en"><head><meta charset="utf-8">
	<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
	<meta name="viewport" content="width=device-width, initial-scale=1">
	<title>${dotted(view.workflow, view.dryRun && "dry run", view.runId)}</title>
	<style>${new Html(STYLES)}</style></head>
	<body>${sections}</body></html>
	`.source;
}
