import type { JsonObject, JsonValue, WaitingOn } from "@piw/engine/internal";
import { formatTime } from "../style/figures.ts";
import { indent, paragraphs, table } from "../style/layout.ts";
import { styleOf, type TextOptions, type Theme } from "../style/theme.ts";
import { safeLine, safeLines } from "../style/untrusted.ts";

function objects(value: JsonValue | undefined): JsonObject[] {
	if (!Array.isArray(value)) return [];
	return value.filter((item): item is JsonObject => typeof item === "object" && item !== null);
}

function blockLines(block: JsonObject, theme: Theme): string[] {
	switch (block.kind) {
		case "section":
			return [theme.bold(safeLines(block.title).join(" "))];
		case "bullets":
			return (Array.isArray(block.items) ? block.items : []).flatMap((item) =>
				safeLines(item).map((line, index) => `${index === 0 ? "•" : " "} ${line}`),
			);
		case "fields":
			return table(
				objects(block.items).flatMap(({ label, value }) =>
					safeLines(value).map((line, index) => [
						index === 0 ? theme.fg("muted", safeLines(label).join(" ")) : "",
						line,
					]),
				),
			);
		case "preformatted":
			return safeLines(block.text).map((line) => `${theme.fg("muted", "│")} ${line}`);
		default:
			return safeLines(block.text);
	}
}

export function questionLines({ nodeId, summary, decision }: WaitingOn, theme: Theme): string[] {
	if (!decision)
		return [theme.bold(`Waiting at ${safeLine(nodeId)}`), ...indent(safeLines(summary))];
	const { title, audience, presentation, expiresAt, defaultsAt } = decision;
	const terms = [
		`Only a person can answer (${safeLine(audience)}).`,
		...(expiresAt ? [`Answers are refused after ${formatTime(expiresAt)}.`] : []),
		...(defaultsAt ? [`The default answer applies from ${formatTime(defaultsAt)}.`] : []),
	];
	const body = paragraphs(
		safeLines(presentation.summary ?? summary),
		...objects(presentation.blocks).map((block) => blockLines(block, theme)),
		terms.map((line) => theme.fg("muted", line)),
	);
	return [theme.bold(`Decision: ${safeLine(title)}`), ...indent(body)];
}

/** What a checkpoint or human decision asks, in full. */
export function renderQuestion(waitingOn: WaitingOn, options: TextOptions = {}): string {
	return questionLines(waitingOn, styleOf(options).theme).join("\n");
}
