import { isJsonObject, type JsonObject, type JsonValue, type RunView } from "@piw/engine/internal";
import { sectionsOf } from "../run/artifacts.ts";
import { summarizeGroups } from "../run/groups.ts";
import type { RunSource } from "../run/source.ts";
import { dotted } from "../style/figures.ts";
import { resultTitle } from "../text/sections.ts";
import { type Content, type Html, html, titled } from "./html.ts";

const TABLE_LIMITS = { columns: 8, rows: 500 };
const MAX_FACT_CHARS = 40;

const prose = (text: string): Html => html`<div class="prose">${text}</div>`;
const json = (value: JsonValue): Html => html`<pre>${JSON.stringify(value, null, 2)}</pre>`;

/** A list of flat records, such as a review's findings. */
function recordTable(value: JsonValue): Html | undefined {
	if (!Array.isArray(value) || value.length > TABLE_LIMITS.rows || !value.every(isJsonObject))
		return undefined;
	const columns = [...new Set(value.flatMap(Object.keys))];
	const isFlat = value.flatMap(Object.values).every((cell) => Object(cell) !== cell);
	if (!isFlat || columns.length === 0 || columns.length > TABLE_LIMITS.columns) return undefined;
	const rows = value.map(
		(row) =>
			html`<tr>${columns.map((name) => html`<td>${Object.hasOwn(row, name) && String(row[name] ?? "")}</td>`)}</tr>`,
	);
	return html`<div class="records"><table><tr>${columns.map((name) => html`<th>${name}</th>`)}</tr>${rows}</table></div>`;
}

/** The fields that read better as text or a table than as JSON. */
function readableFields(output: JsonObject): Html[] {
	const blocks: Html[] = [];
	const facts: string[] = [];
	for (const [name, value] of Object.entries(output)) {
		const isProse = typeof value === "string" && (name === "digest" || /\s/.test(value));
		const body = isProse ? prose(value) : recordTable(value);
		if (body) blocks.push(html`${name !== "digest" && html`<h3>${name}</h3>`}${body}`);
		else if (
			name !== "schema" &&
			typeof value !== "object" &&
			String(value).length <= MAX_FACT_CHARS
		)
			facts.push(`${name}: ${value}`);
	}
	return blocks.length > 0 && facts.length > 0
		? [...blocks, html`<p>${dotted(...facts)}</p>`]
		: blocks;
}

/** The prose of the task whose control became the run's result, if it adds to the digest. */
function analysisOf(source: RunSource, view: RunView): string | undefined {
	if (view.stepwise) return undefined;
	const { digest } = Object(view.finalOutput);
	const analysis = summarizeGroups(view)
		.flatMap(({ tasks }) => tasks.slice(-1))
		.map((task) => sectionsOf(source.task(view.runId, task.taskId).output))
		.findLast((sections) => sections && Object(sections.control).digest === digest)?.analysis;
	return analysis === digest ? undefined : analysis;
}

export function result(source: RunSource, view: RunView): Content {
	const output = view.finalOutput;
	if (output === undefined || output === null) return undefined;
	if (typeof output === "string") return titled(resultTitle(view), prose(output));
	const fields = isJsonObject(output) ? readableFields(output) : [];
	const analysis = analysisOf(source, view);
	return titled(resultTitle(view), [
		fields.length > 0 ? fields : json(output),
		!!analysis && html`<h3>analysis</h3>${prose(analysis)}`,
		fields.length > 0 &&
			html`<details class="whole"><summary>The whole result, as JSON</summary>${json(output)}</details>`,
	]);
}
