import type { JsonObject, JsonValue, RunView } from "@piw/engine";
import { isJsonObject, isPartial } from "@piw/engine/internal";
import { formatCount } from "@piw/updates-core";
import { plural } from "../style/figures.ts";
import { columns, paragraphs } from "../style/layout.ts";
import type { Style } from "../style/theme.ts";
import { clip, safeLine, safeLines } from "../style/untrusted.ts";
import { facts, firstOf, resultTitle, section } from "./sections.ts";

const MAX_FIELDS = 8;
const MAX_FINDINGS = 100;
const MAX_FIELD_CHARS = 160;
const MAX_LINE_CHARS = 2000;

function fieldsOf(value: JsonValue | undefined): JsonObject {
	return isJsonObject(value) ? value : {};
}

/** A run's result, apart from the list of branches that a stage run adds to it. */
export function splitResult(view: RunView): {
	output: JsonValue | undefined;
	branches: JsonValue[];
} {
	if (view.waitingOn) return { output: undefined, branches: [] };
	const { worktrees, ...rest } = fieldsOf(view.finalOutput);
	const isAuthors = view.stepwise || view.outline.groups[0]?.kind === "script";
	if (isAuthors || !Array.isArray(worktrees)) {
		return { output: view.finalOutput ?? undefined, branches: [] };
	}
	return { output: Object.keys(rest).length > 0 ? rest : undefined, branches: worktrees };
}

/** How to see and take what the run's tasks changed in worktrees. A failed run's are not offered. */
export function changesLines(view: RunView, { theme, commandPrefix }: Style): string[] {
	const { branches = splitResult(view).branches } = view;
	if (branches.length === 0) return [];
	const command = (verb: string): string =>
		theme.fg("accent", `${commandPrefix} ${verb} ${view.runId}`);
	const where = branches.length === 1 ? "a branch" : `${formatCount(branches.length)} branches`;
	const ignored = [...new Set(branches.flatMap((branch) => fieldsOf(branch).ignored ?? []))];
	return [
		`The run's changes are on ${where}, apart from your files.`,
		...(ignored.length > 0
			? [
					`They include ${plural(ignored.length, "file")} that git ignores: ${safeLine(ignored.join(", "), MAX_FIELD_CHARS)}`,
				]
			: []),
		`To see them: ${command("diff")}`,
		...(view.status === "completed" && !isPartial(view)
			? [`To take them: ${command("apply")}`]
			: []),
	];
}

function briefly(value: JsonValue): string {
	const text = typeof value === "string" ? value : JSON.stringify(value);
	const isLongList = Array.isArray(value) && text.length > MAX_FIELD_CHARS;
	return isLongList ? plural(value.length, "item") : safeLine(text, MAX_FIELD_CHARS);
}

const DOUBTS = new Map<unknown, string>([
	["NEEDS_HUMAN", " (needs a person)"],
	["UNCONFIRMED", " (unconfirmed)"],
]);

/** The severity, place and title of each entry of `findings`, if the result has such a list. */
function findingLines({ findings }: JsonObject): string[] {
	const rows = (Array.isArray(findings) ? findings : []).map(fieldsOf).flatMap((finding) => {
		const { severity, file, line, title, verdict } = finding;
		if (typeof severity !== "string" || typeof title !== "string" || verdict === "DROP") return [];
		const place = [file, line].filter((part) => typeof part !== "object" && part).join(":");
		return [[severity, place, safeLine(title, MAX_FIELD_CHARS) + (DOUBTS.get(verdict) ?? "")]];
	});
	return columns(rows);
}

/** The digest or summary, then the report, which has the details, or else a line for each field. */
function gist(
	output: JsonValue,
	{ stepwise }: RunView,
	style: Style,
): { lines: string[]; isWhole: boolean } {
	const all = fieldsOf(output);
	const {
		["digest" in all ? "digest" : "summary"]: digest,
		reportPath,
		schema: _,
		...others
	} = all;
	if (typeof digest !== "string") return { lines: safeLines(output), isWhole: true };
	if (typeof reportPath === "string") {
		return {
			lines: [...safeLines(digest), `Report: ${safeLine(reportPath, 1000)}`],
			isWhole: true,
		};
	}
	const fields = Object.entries(others);
	const rows = fields
		.slice(0, MAX_FIELDS)
		.map(([name, value]): [string, string[]] => [safeLine(name, 40), [briefly(value)]]);
	const isShort = ([, value]: [string, JsonValue]): boolean =>
		JSON.stringify(value).length <= MAX_FIELD_CHARS;
	return {
		lines: [...safeLines(digest), ...facts(rows, style)],
		// A stage's prose is in its analysis, which is no part of the run's result.
		isWhole: stepwise === true && fields.length <= MAX_FIELDS && fields.every(isShort),
	};
}

/** Its result is then only the notification's receipt. */
function endsOnNotification({ tasks, outline }: RunView): boolean {
	return outline.groups.find(({ id }) => id === tasks.at(-1)?.group)?.kind === "notify";
}

/** The whole result, or with `maxLines` its gist and how to get the rest. */
export function resultSection(view: RunView, style: Style, maxLines?: number): string[] {
	const { output } = splitResult(view);
	if (output === undefined) return [];
	if (maxLines === undefined) return section(resultTitle(view), safeLines(output), style);
	if (endsOnNotification(view)) return [];
	const { lines, isWhole } = gist(output, view, style);
	const how = `${style.commandPrefix} inspect ${view.runId} --results`;
	const head = firstOf(lines, maxLines, style, how);
	const clipped = head.map((line) => clip(line, MAX_LINE_CHARS));
	const findings = firstOf(findingLines(fieldsOf(output)), MAX_FINDINGS, style, how);
	if (head === lines && (!isWhole || head.some((line) => line.length > MAX_LINE_CHARS))) {
		clipped.push(style.theme.fg("muted", `In full: ${how}`));
	}
	return paragraphs(
		section(resultTitle(view), clipped, style),
		section("Findings", findings, style),
	);
}
