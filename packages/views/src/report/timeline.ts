import type { RunView } from "@piw/engine";
import { taskTitle } from "../run/tasks.ts";
import { formatDuration, plural } from "../style/figures.ts";
import { criticalPath, type Span, spansOf } from "./critical-path.ts";
import { type Html, html, percent, titled } from "./html.ts";

const NAMED_ON_PATH = 12;
const TICKS_MS = [
	1,
	10,
	50,
	100,
	250,
	500,
	...[1, 2, 5, 10, 15, 30].flatMap((n) => [n * 1e3, n * 6e4]),
	...[1, 2, 6, 12, 24].map((n) => n * 36e5),
].sort((a, b) => a - b);

/** Packs spans into as few rows as their overlap allows. */
function rowsOf(spans: Span[]): Span[][] {
	const rows: Span[][] = [];
	for (const span of spans.toSorted((a, b) => a.start - b.start)) {
		const row = rows.find((each) => (each.at(-1)?.end ?? 0) <= span.start);
		if (row) row.push(span);
		else rows.push([span]);
	}
	return rows;
}

function axis(lengthMs: number): Html[] {
	const step = TICKS_MS.find((ms) => lengthMs / ms <= 7) ?? Math.ceil(lengthMs / 7 / 864e5) * 864e5;
	return Array.from({ length: Math.floor((lengthMs * 0.95) / step) + 1 }, (_, index) => {
		const label = index === 0 ? "0" : formatDuration(index * step).replace(/ 00\w/, "");
		return html`<span style="left:${percent((index * step) / lengthMs)}">${label}</span>`;
	});
}

export function timeline(view: RunView, now: number): Html | undefined {
	const spans = spansOf(view, now);
	const last = spans.at(-1);
	if (!last) return undefined;
	const origin = spans.reduce((earliest, span) => Math.min(earliest, span.start), last.start);
	const lengthMs = Math.max(1, last.end - origin);
	const path = criticalPath(view, spans);
	const critical = new Set(path);

	const bar = (span: Span): Html => {
		const { task, start, end } = span;
		const place = `left:${percent((start - origin) / lengthMs)};width:${percent((end - start) / lengthMs)}`;
		const title = `${taskTitle(task)}: ${task.status}, ${formatDuration(end - start)}`;
		return html`<a class="${task.status}${critical.has(span) && " critical"}" href="#${task.taskId}" style="${place}" title="${title}"></a>`;
	};
	const byGroup = Map.groupBy(spans, (span) => span.task.group);
	const order = new Set([...view.outline.groups.map((group) => group.id), ...byGroup.keys()]);
	const groups = [...order].map((id) => {
		const rows = rowsOf(byGroup.get(id) ?? []).map(
			(row) => html`<div class="row">${row.map(bar)}</div>`,
		);
		return rows.length > 0 && html`<div class="name">${id}</div><div class="rows">${rows}</div>`;
	});
	const named = path
		.slice(0, NAMED_ON_PATH)
		.map(
			({ task }, index) =>
				html`${index > 0 && " → "}<a href="#${task.taskId}">${taskTitle(task)}</a>`,
		);
	const busyMs = path.reduce((sum, span) => sum + span.end - span.start, 0);
	return titled(
		"Timeline",
		html`<div class="timeline">${groups}<div></div><div class="axis">${axis(lengthMs)}</div></div>
		<p class="legend"><i class="critical"></i>critical path <i></i>other tasks <i class="failed"></i>failed</p>
		<p id="critical-path"><b>Critical path</b> (${plural(path.length, "task")}, ${formatDuration(busyMs)}): ${named}${path.length > NAMED_ON_PATH && " → …"}</p>`,
	);
}
