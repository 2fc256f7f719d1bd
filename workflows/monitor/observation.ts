import * as v from "valibot";
import { fields, readShape, text } from "../lib/input-shape.ts";

/** Actions skip the wait, so a remedy that never works would otherwise spend without a pause. */
const MAX_ACTIONS_IN_A_ROW = 3;
const MAX_TEXT_CHARS = 4_000;

const shortText = () =>
	v.pipe(text(), v.maxGraphemes(MAX_TEXT_CHARS, `must be at most ${MAX_TEXT_CHARS} characters`));

const observationShape = fields({
	route: v.pipe(
		v.unknown(),
		v.transform((route) => String(route).trim().toLowerCase()),
		v.picklist(["wait", "act", "stop"], "must be wait, act or stop"),
	),
	report: v.pipe(
		text(),
		v.transform((report) =>
			report.length > MAX_TEXT_CHARS
				? `${report.slice(0, MAX_TEXT_CHARS).toWellFormed()}…`
				: report,
		),
	),
	// Models fill a field that does not apply with null or an empty string.
	action: v.nullish(v.union([v.literal(""), shortText()], "must be a short text")),
});

export interface Observation {
	route: "wait" | "act" | "stop";
	report: string;
	action?: string;
}

export const OBSERVATION_FORMAT =
	'{"route": "wait" | "act" | "stop", "report": "for the user", "action": "with act only: what you will do, and the words of the task that allow it"}';

/** What it throws goes back to the model, which may submit again. */
export function readObservation(output: unknown, actionsInARow = 0): Observation {
	const { route, report, action } = readShape(observationShape, output, "output");
	if (route !== "act") return { route, report };
	if (!action) throw new Error("action is required when route is act");
	if (actionsInARow >= MAX_ACTIONS_IN_A_ROW) {
		throw new Error(
			`route must be wait or stop after ${MAX_ACTIONS_IN_A_ROW} actions in a row. Tell the user what is still wrong.`,
		);
	}
	return { route, report, action };
}
