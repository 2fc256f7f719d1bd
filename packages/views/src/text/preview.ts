import { type Forecast, labelOf } from "@piw/engine/internal";
import { formatCount } from "@piw/updates-core";
import { forecastLines } from "../run/headline.ts";
import { paragraphs, table } from "../style/layout.ts";
import { styleOf, type TextOptions } from "../style/theme.ts";
import { safeLine } from "../style/untrusted.ts";
import { facts, firstOf, section } from "./sections.ts";

export interface Preview {
	tasks: { key: string; action: "reuse" | "run" | "unknown"; why: string }[];
	forecast?: Forecast;
}

const HEADINGS = [
	["reuse", "Reused", 8],
	["run", "To run", 40],
	["unknown", "Depends on work still to be done", 40],
] as const;

/** What a resume or a rerun would reuse and run, why, and the forecast for it. */
export function renderPreview(preview: Preview, options: TextOptions = {}): string {
	const style = styleOf(options);
	const sections = HEADINGS.map(([action, title, limit]) => {
		const rows = preview.tasks
			.filter((task) => task.action === action)
			.map(({ key, why }) => [
				safeLine(labelOf(key) ?? key, 80),
				style.theme.fg("muted", safeLine(why)),
			]);
		return section(
			`${title} (${formatCount(rows.length)})`,
			firstOf(table(rows), limit, style),
			style,
		);
	});
	const forecast = forecastLines({ forecast: preview.forecast, status: "running" }, style);
	if (preview.forecast?.costUsd && preview.tasks.some(({ action }) => action === "unknown")) {
		forecast.push(style.theme.fg("muted", "It costs less if an undecided task is reused."));
	}
	return paragraphs(...sections, facts([["Forecast", forecast]], style), [
		"This is a preview: nothing was started.",
	]).join("\n");
}
