import { markdown, required, reviewReport } from "@piw/workflows/kit";

const { list, section, text, where } = markdown;

/** @import { Coverage } from "./check-coverage.mjs" */

/** @param {Coverage} row */
function describe({ id, requirement, status, implementation, test, note }) {
	const facts = [
		implementation && `code at ${where(implementation)}`,
		test ? `test at ${where(test)}` : "no test found",
		note && text(note),
	];
	return `**${status.replace("_", " ")}** · ${text(`${id}: ${requirement}`)} (${facts.filter(Boolean).join("; ")})`;
}

/**
 * Adds `requirements`, each `{id, text, status, tested}`. The status is `met`, `partly_met`,
 * `not_met` or `unknown`. One is `met` or `tested` only if the code cited for that exists.
 * @param {import("@piw/workflows/kit").ReportCall} call
 */
export default async function report(call) {
	const { digest, coverage, omitted } =
		/** @type {{digest: string, coverage: Coverage[], omitted: string[]}} */ (
			required(call, "check-coverage")
		);
	const result = await reviewReport(call, {
		lead: digest,
		unconfirmed: coverage.filter(({ isUnconfirmed }) => isUnconfirmed).map(({ id }) => id),
		sections: [
			section("Requirements", list(coverage.map(describe))),
			section("Parts of the specification left out", list(omitted.map(text))),
		],
	});
	const requirements = coverage.map(({ id, requirement, status, test }) => ({
		id,
		text: requirement,
		status,
		tested: test !== undefined,
	}));
	return { ...result, requirements };
}
