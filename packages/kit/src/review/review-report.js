import {
	blocks,
	code,
	codeBlock,
	count,
	document,
	list,
	prose,
	section,
	text,
	where,
} from "../base/markdown.js";
import { SEVERITIES } from "../base/outcomes.js";
import { required, unfinished } from "../base/stage-sources.js";
import { describeRows } from "../base/verifier-rows.js";
import { STANDING, toAnnotations, toSarif } from "./ci-formats.js";
import { DISMISSALS_FILE } from "./dismissals.js";

/**
 * @import { Judged, Partition } from "./partition-verdicts.js"
 *
 * @typedef {{title: string, verdicts: string, summary: string}} ReportOptions Two are stage ids.
 * @typedef {import("../base/stage-sources.js").Call<ReportOptions>} ReportCall
 * @typedef {{summary: string, nextSteps: string[]}} Summary
 */

/**
 * @param {Judged} finding
 * @param {number} index
 */
function describeFinding(finding, index) {
	const { severity, title, quote, problemStatement, fix, verdict, reason, evidence, raisedBy } =
		finding;
	const sound = evidence.filter(({ problem }) => !problem);
	const seen = sound.length > 0 ? ` See ${[...new Set(sound.map(where))].join(", ")}.` : "";
	const missed = evidence.map(
		(one) => one.problem && `The verifier cites ${where(one)}, but ${one.problem}.`,
	);
	return blocks([
		`### ${index + 1}. ${text(title)}`,
		`**${severity}** · ${where(finding)} · ${finding.id}, from ${raisedBy.map(code).join(", ")}`,
		finding.problem && "The reviewer's quote, which was not found:",
		codeBlock(quote),
		prose(problemStatement),
		`**Fix:** ${text(fix)}`,
		`**${STANDING[verdict]}:** ${text(reason)}${seen}`,
		list(missed),
	]);
}

/** @param {Judged[]} findings */
function tally(findings) {
	if (findings.length === 0) return "No findings.";
	const parts = SEVERITIES.flatMap((severity) => {
		const n = findings.filter((finding) => finding.severity === severity).length;
		return n > 0 ? `${n} ${severity}` : [];
	});
	const open = findings.filter(({ verdict }) => verdict === "NEEDS_HUMAN").length;
	return `${count(findings.length, "finding")}: ${parts.join(", ")}.${open > 0 ? ` A person must decide on ${open}.` : ""}`;
}

/**
 * What the gates let through, which tasks gave no result, and what rests on a quote that failed.
 * @param {ReportCall} call
 * @param {string[]} [others] The ids of anything but findings that rests on such a quote.
 */
export function readReview(call, others = []) {
	const partition = /** @type {Partition} */ (required(call, call.options.verdicts));
	const gaps = [...new Set([...partition.unfinished, ...unfinished(call)])];
	const unanswered = [...partition.rows.missing, ...partition.rows.duplicate];
	const unconfirmed = partition.findings
		.filter((finding) => [finding, ...finding.evidence].some(({ problem }) => problem))
		.map(({ id }) => id)
		.concat(others);
	const complete =
		gaps.length + unanswered.length + unconfirmed.length === 0 &&
		!call.context.interim &&
		!call.context.leftOut;
	return { ...partition, gaps, unanswered, unconfirmed, complete };
}

/**
 * Writes a review's report, and returns the run's result. The findings come from the gates alone,
 * so the agent that summarises can neither add one nor leave one out.
 *
 * The result's `audit` counts the findings that were `raised`, `merged` and `refuted`, and those
 * whose own quote was `unlocated`. It lists the ids that were `dismissed` or are `unconfirmed`, the
 * tasks that are `unfinished`, and the faults in `verifierRows`. A finding with `removed` has its
 * line in the file as it was before the change.
 * @param {ReportCall} call
 * @param {{lead?: string, sections?: string[], unconfirmed?: string[]}} [own] What one kind of
 * review adds: Markdown, and the ids of its own rows whose quotes failed.
 */
export async function reviewReport(call, { lead, sections = [], unconfirmed: others } = {}) {
	const { options, context, sources } = call;
	const review = readReview(call, others);
	const { findings, dropped, dismissed, raised, rows, gaps, unanswered, unconfirmed, complete } =
		review;
	const summary = /** @type {Summary | undefined} */ (sources[options.summary]);
	const headline = review.isEmpty
		? `Nothing to review: there are ${review.scope}.`
		: [
				!complete && "Incomplete review.",
				lead,
				tally(findings),
				unconfirmed.length > 0 && `Unconfirmed: ${unconfirmed.length}.`,
				dropped.length > 0 && `Set aside: ${dropped.length} refuted.`,
				dismissed.length > 0 && `Dismissed earlier: ${dismissed.length}.`,
			]
				.filter(Boolean)
				.join(" ");
	const merged = raised - findings.length - dropped.length - dismissed.length;
	const shortfalls = [
		context.interim && "The run paused before its end, so this is what it had by then.",
		context.leftOut > 0 && `This is a pilot, which left out ${count(context.leftOut, "task")}.`,
		gaps.length > 0 && `These tasks did not finish: ${gaps.map(code).join(", ")}.`,
		unanswered.length > 0 && `No usable verdict came for ${unanswered.join(", ")}.`,
		unconfirmed.length > 0 && `A quote was not found for ${unconfirmed.join(", ")}.`,
	].filter((line) => line !== false);
	const published = {
		title: options.title,
		findings,
		prefix: review.prefix,
		...(!complete && { shortfall: ["Incomplete review.", ...shortfalls].join(" ") }),
	};

	const report = document(options.title, context, [
		`**${text(headline)}**`,
		list([
			review.scope && `Diff: ${text(review.scope)}.`,
			...review.notes.map(text),
			...shortfalls.map(text),
		]),
		summary && section("Summary", prose(summary.summary)),
		summary && section("Next steps", list(summary.nextSteps.map(text))),
		section("Findings", ...findings.map(describeFinding)),
		findings.length > 0 &&
			`To dismiss a finding for good, put its id and a reason on a line of ${code(DISMISSALS_FILE)} on the base branch.`,
		...sections,
		section("Not checked", list(review.unchecked.map(text))),
		section(
			"Set aside",
			list(
				dropped
					.map((one) => `**Refuted:** ${text(one.title)}, at ${where(one)}. ${text(one.reason)}`)
					.concat(
						dismissed.map(
							(one) =>
								`**Dismissed:** ${text(one.title)}, at ${where(one)} (${one.id}). ${text(one.reason)}`,
						),
					),
			),
		),
		section(
			"Audit",
			list([
				`Findings raised: ${raised} (${findings.length} kept, ${dropped.length} refuted, ${merged} merged)`,
				...describeRows(rows),
			]),
			"A program checked the locations and quotes. The judgements are a model's, and no code was run.",
		),
	]);
	return {
		schema: "review-result-v1",
		digest: headline,
		reportPath: await context.saveFile("report.md", report),
		sarifPath: await context.saveFile("review.sarif", toSarif(published)),
		annotationsPath: await context.saveFile("annotations.txt", toAnnotations(published)),
		complete,
		findings: findings.map(({ id, severity, file, line, title, verdict, removed }) => ({
			id,
			severity,
			file,
			line,
			title,
			verdict,
			removed,
		})),
		audit: {
			raised,
			merged,
			refuted: dropped.length,
			dismissed: dismissed.map(({ id }) => id),
			unlocated: findings.filter(({ problem }) => problem).length,
			unconfirmed,
			unfinished: gaps,
			verifierRows: rows,
		},
	};
}
