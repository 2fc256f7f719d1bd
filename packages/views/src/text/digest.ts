import type { RunView } from "@piw/engine";
import { groupCount, phaseOf, summarizeGroups } from "../run/groups.ts";
import { forecastLines, spending, tally } from "../run/headline.ts";
import { causeOf, failedTasks } from "../run/tasks.ts";
import { trackFacts, tracksOf } from "../run/tracks.ts";
import { dotted } from "../style/figures.ts";
import { plainTheme, styleOf, type TextOptions } from "../style/theme.ts";
import { clip, safeLine, safeText } from "../style/untrusted.ts";
import { changesLines, splitResult } from "./result.ts";
import { firstOf, nextLines, reasonLines, resultTitle } from "./sections.ts";

export interface DigestOptions extends Omit<TextOptions, "theme"> {
	/** Default: 4,000. */
	maxChars?: number;
}

/**
 * A run in few words and no colour, for a tool result or a notification. The run's id comes
 * first and the way on last; the result gets whatever room is left, and says when it was cut.
 */
export function renderDigest(view: RunView, options: DigestOptions = {}): string {
	const { maxChars = 4000 } = options;
	const style = styleOf({ ...options, theme: plainTheme });
	const inspect = `${style.commandPrefix} inspect ${view.runId}`;
	const list = (title: string, items: string[], limit: number): string[] =>
		items.length === 0
			? []
			: [
					title,
					...firstOf(
						items.map((item) => `- ${clip(item, 200)}`),
						limit,
						style,
					),
				];

	const name = `${safeLine(view.workflow, 60)}${view.dryRun ? " [dry run]" : ""}`;
	const head = [
		`${name} ${view.status.replace("_", " ")} (${view.runId})`,
		dotted(tally(view), spending(view)),
	].join("\n");
	const steps = [...changesLines(view, style), ...nextLines(view, style)];
	const tail = firstOf(steps, 6, style).map((line) => clip(line, 300));
	const stages = summarizeGroups(view)
		.filter((summary) => view.status !== "completed" && !summary.container)
		.filter((summary) => !view.stepwise || summary.status === "running")
		.map((summary) => {
			const parts = [
				safeLine(summary.group.id, 60),
				groupCount(summary),
				summary.status,
				phaseOf(summary) && `(${phaseOf(summary)})`,
			];
			return parts.filter(Boolean).join(" ");
		});
	const { waitingOn } = view;
	const asks = waitingOn?.decision ? "A person must decide" : "Waiting for an answer";
	const details = [
		...(view.status === "waiting" && waitingOn
			? [
					`${asks} at ${safeLine(waitingOn.nodeId)}: ${safeLine(waitingOn.decision?.title ?? waitingOn.summary)}`,
				]
			: reasonLines(view, style)),
		...forecastLines(view, style)
			.slice(0, 1)
			.map((line) => `Forecast: ${line}`),
		...(stages.length > 0
			? [clip(`${view.stepwise ? "Step" : "Stages"}: ${stages.join(", ")}`, 500)]
			: []),
		...list(
			"Failures:",
			failedTasks(view).map((task) => `${safeLine(task.key, 80)}: ${causeOf(task)}`),
			3,
		),
		...list(
			"Progress:",
			tracksOf(view).map((track) => `${clip(track.label, 80)}  ${trackFacts(track, style.now)}`),
			6,
		),
		...list(
			"Updates:",
			view.updates
				.filter((update) => update.type !== "progress")
				.map(({ type, key, data }) => `${type} ${key} ${safeLine(JSON.stringify(data), 200)}`)
				.reverse(),
			3,
		),
	].join("\n");

	const { output } = splitResult(view);
	const text = typeof output === "string" ? output : JSON.stringify(output);
	const result = text ? `${resultTitle(view)}:\n${safeText(clip(text, maxChars * 2))}` : "";
	const cutNote = `\n(Cut short. In full: ${inspect} --results)`;
	const room = maxChars - [head, ...tail].join("\n").length - 2;
	const shownDetails = clip(details, Math.max(room - result.length, Math.floor(room / 2)));
	const left = room - shownDetails.length;
	const shownResult =
		result.length <= left ? result : result && clip(result, left - cutNote.length) + cutNote;
	return clip([head, shownDetails, shownResult, ...tail].filter(Boolean).join("\n"), maxChars);
}
