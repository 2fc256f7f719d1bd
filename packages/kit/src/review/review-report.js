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
import { required, unfinished } from "../base/stage-sources.js";
import { describeRows } from "../base/verifier-rows.js";
import { SEVERITIES } from "./locate-findings.js";

/**
 * @import { Judged, Partition } from "./partition-verdicts.js"
 *
 * @typedef {{title: string, verdicts: string, summary: string}} ReportOptions Two are stage ids.
 * @typedef {import("../base/stage-sources.js").Call<ReportOptions>} ReportCall
 * @typedef {{summary: string, nextSteps: string[]}} Summary
 */

/** @type {Record<string, string>} */
const STANDING = {
	KEEP: "Confirmed",
	WEAKEN: "Confirmed in part",
	NEEDS_HUMAN: "Needs a person",
};

/**
 * @param {Judged} finding
 * @param {number} index
 */
function describeFinding(finding, index) {
	const { severity, title, quote, problemStatement, fix, verdict, reason, evidence, raisedBy } =
		finding;
	const seen = evidence.length > 0 ? ` See ${[...new Set(evidence.map(where))].join(", ")}.` : "";
	return blocks([
		`### ${index + 1}. ${text(title)}`,
		`**${severity}** · ${where(finding)} · ${finding.id}, from ${raisedBy.map(code).join(", ")}`,
		codeBlock(quote),
		prose(problemStatement),
		`**Fix:** ${text(fix)}`,
		`**${STANDING[verdict]}:** ${text(reason)}${seen}`,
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

/** @param {Partition} partition */
function tallySetAside({ dropped, unlocated }) {
	const parts = [
		dropped.length > 0 && `${dropped.length} refuted`,
		unlocated.length > 0 && `${unlocated.length} citing code that is not there`,
	].filter(Boolean);
	return parts.length > 0 && `Set aside: ${parts.join(", ")}.`;
}

/**
 * What the gates let through, and which tasks gave no result.
 * @param {ReportCall} call
 */
export function readReview(call) {
	const partition = /** @type {Partition} */ (required(call, call.options.verdicts));
	const gaps = [...new Set([...partition.unfinished, ...unfinished(call)])];
	const unanswered = [...partition.rows.missing, ...partition.rows.duplicate];
	return { ...partition, gaps, unanswered, complete: gaps.length + unanswered.length === 0 };
}

/**
 * Writes a review's report, and returns the run's result. The findings come from the gates alone,
 * so the agent that summarises can neither add one nor leave one out.
 * @param {ReportCall} call
 * @param {{lead?: string, sections?: string[]}} [own] What one kind of review adds, in Markdown.
 */
export async function reviewReport(call, { lead, sections = [] } = {}) {
	const { options, context, sources } = call;
	const review = readReview(call);
	const { findings, dropped, unlocated, raised, rows, gaps, unanswered, complete } = review;
	const summary = /** @type {Summary | undefined} */ (sources[options.summary]);
	const headline = [!complete && "Incomplete review.", lead, tally(findings), tallySetAside(review)]
		.filter(Boolean)
		.join(" ");
	const merged = raised - unlocated.length - findings.length - dropped.length;

	const report = document(options.title, context, [
		`**${headline}**`,
		list([
			review.scope && `Diff: ${text(review.scope)}.`,
			...review.notes.map(text),
			gaps.length > 0 && `These tasks did not finish: ${gaps.map(code).join(", ")}.`,
			unanswered.length > 0 && `No usable verdict came for ${unanswered.join(", ")}.`,
		]),
		summary && section("Summary", prose(summary.summary)),
		summary && section("Next steps", list(summary.nextSteps.map(text))),
		section("Findings", ...findings.map(describeFinding)),
		...sections,
		section("Not checked", list(review.unchecked.map(text))),
		section(
			"Set aside",
			list([
				...dropped.map(
					(one) => `**Refuted:** ${text(one.title)}, at ${where(one)}. ${text(one.reason)}`,
				),
				...unlocated.map(
					(one) => `**Not found:** ${text(one.title)}. It cites ${where(one)}, but ${one.problem}.`,
				),
			]),
		),
		section(
			"Audit",
			list([
				`Findings raised: ${raised} (${findings.length} kept, ${dropped.length} refuted, ${unlocated.length} not found, ${merged} merged)`,
				...describeRows(rows),
			]),
			"A program checked the locations and quotes. The judgements are a model's, and no code was run.",
		),
	]);
	return {
		schema: "review-result-v1",
		digest: headline,
		reportPath: await context.saveFile("report.md", report),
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
			unlocated: unlocated.length,
			unfinished: gaps,
			verifierRows: rows,
		},
	};
}
