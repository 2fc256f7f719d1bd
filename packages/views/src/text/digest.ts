import type { RunView } from "@piw/engine";
import { groupCount, phaseOf, summarizeGroups } from "../run/groups.ts";
import { forecastLines, spending, tagOf, tally } from "../run/headline.ts";
import { pilotLines } from "../run/pilot.ts";
import { causeOf, failedTasks, taskTitle } from "../run/tasks.ts";
import { trackFacts, tracksOf } from "../run/tracks.ts";
import { dotted } from "../style/figures.ts";
import { plainTheme, styleOf, type TextOptions } from "../style/theme.ts";
import { clip, safeLine, safeText } from "../style/untrusted.ts";
import { isForPerson, questionTitle } from "./questions.ts";
import { changesLines, splitResult } from "./result.ts";
import { firstOf, nextLines, reasonLines, resultTitle } from "./sections.ts";

export interface DigestOptions extends Omit<TextOptions, "theme"> {
	/** Default: 4,000. */
	maxChars?: number;
	/**
	 * Shows as many tracks and updates as fit, from this one on, and says where the rest begin.
	 * Without it, only the first few are shown.
	 */
	offset?: number;
}

const MAX_ITEM_CHARS = 200;

/** The lines from `offset` on that fit in `room`, and always the first, each list under its title. */
function page(lists: Record<string, string[]>, offset: number, room: number): string {
	const items = Object.entries(lists).flatMap(([title, lines]) =>
		lines.map((line) => ({ title, line })),
	);
	let text = "";
	for (const [at, { title, line }] of items.entries()) {
		if (at < offset) continue;
		const heading = at === offset || items[at - 1]?.title !== title ? `${title}\n` : "";
		const next = `${heading}- ${clip(line, MAX_ITEM_CHARS)}\n`;
		const more = `${items.length - at} more: ask for the status with offset ${at}.`;
		if (at > offset && (text + next + more).length >= room) return text + more;
		text += next;
	}
	return text.trimEnd();
}

/**
 * A run in few words and no colour, for a tool result or a notification. The run's id comes
 * first and the way on last; the result gets whatever room is left, and says when it was cut.
 */
export function renderDigest(view: RunView, options: DigestOptions = {}): string {
	const { maxChars = 4000, offset } = options;
	const style = styleOf({ ...options, theme: plainTheme });
	const inspect = `${style.commandPrefix} inspect ${view.runId}`;
	const list = (title: string, items: string[], limit: number): string[] =>
		items.length === 0
			? []
			: [
					title,
					...firstOf(
						items.map((item) => `- ${clip(item, MAX_ITEM_CHARS)}`),
						limit,
						style,
					),
				];

	const name = `${safeLine(view.workflow, 60)} ${tagOf(view)}`.trim();
	const head = [
		`${name} ${view.status.replace("_", " ")} (${view.runId})`,
		dotted(tally(view), spending(view)),
		...(view.pilot ? [`Pilot: ${pilotLines(view).join("; ")}`] : []),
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
	const tracks = tracksOf(view).map(
		(track) => `${clip(track.label, 80)}  ${trackFacts(track, style.now)}`,
	);
	const updates = view.updates
		.filter((update) => update.type !== "progress")
		.map(({ type, key, data }) => `${type} ${key} ${safeLine(JSON.stringify(data), 200)}`)
		.reverse();
	const questions = (view.questions ?? []).map((question) => {
		const { id, text, call, choices } = question;
		const whose = isForPerson(question) ? "only the user can answer" : `task ${id}`;
		const words = dotted(
			safeLine(text, 500),
			call && safeLine(call, 200),
			choices && safeLine(choices.join(" | ")),
		);
		return `${questionTitle(question)} (${whose}): ${words}`;
	});
	const details = [
		...(view.status === "waiting" && waitingOn
			? [
					`${asks} at ${safeLine(waitingOn.nodeId)}: ${safeLine(waitingOn.decision?.title ?? waitingOn.summary)}`,
				]
			: reasonLines(view, style).filter(() => questions.length === 0 || view.status !== "blocked")),
		...firstOf(questions, 3, style),
		...forecastLines(view, style)
			.slice(0, 1)
			.map((line) => `Forecast: ${line}`),
		...(stages.length > 0
			? [clip(`${view.stepwise ? "Step" : "Stages"}: ${stages.join(", ")}`, 500)]
			: []),
		...list(
			"Failures:",
			failedTasks(view).map((task) => `${taskTitle(task)}: ${causeOf(task)}`),
			3,
		),
		...(offset === undefined
			? [...list("Progress:", tracks, 6), ...list("Updates:", updates, 3)]
			: []),
	].join("\n");

	const { output } = splitResult(view);
	const text = typeof output === "string" ? output : JSON.stringify(output);
	const result = text ? `${resultTitle(view)}:\n${safeText(clip(text, maxChars * 2))}` : "";
	const cutNote = `\n(Cut short. In full: ${inspect} --results)`;
	const all = maxChars - [head, ...tail].join("\n").length - 2;
	// A later page repeats nothing of the first.
	const forPage = offset ? all : Math.max(all - details.length - result.length - 1, all / 3);
	const paged =
		offset === undefined ? "" : page({ "Progress:": tracks, "Updates:": updates }, offset, forPage);
	if (offset) return [head, paged || "There are no more tracks or updates.", ...tail].join("\n");
	const room = all - (paged ? paged.length + 1 : 0);
	const shownDetails = clip(details, Math.max(room - result.length, Math.floor(room / 2)));
	const left = room - shownDetails.length;
	const shownResult =
		result.length <= left ? result : result && clip(result, left - cutNote.length) + cutNote;
	return clip(
		[head, shownDetails, paged, shownResult, ...tail].filter(Boolean).join("\n"),
		maxChars,
	);
}

const PAGE_CHARS = 20_000;

/** A page of a result, for a model. It says so if the work is not complete, and where the rest begins. */
export function renderResultPage(
	{ result, status, why }: { result: unknown; status: string; why?: string },
	offset: number,
): string {
	const state = `Its status is ${status}${why ? `: ${why}` : "."}`;
	if (result === undefined) return `There is no result. ${state}`;
	const whole = typeof result === "string" ? result : JSON.stringify(result);
	const full = offset + PAGE_CHARS;
	// Half of a character is no valid text, and some providers refuse it.
	const end = (whole.codePointAt(full - 1) ?? 0) > 0xffff ? full - 1 : full;
	return [
		status !== "completed" && `This result is not final. ${state}`,
		whole.slice(offset, end).toWellFormed() || `It has only ${whole.length} characters.`,
		end < whole.length && `(${whole.length - end} more characters: pass offset ${end}.)`,
	]
		.filter(Boolean)
		.join("\n");
}
