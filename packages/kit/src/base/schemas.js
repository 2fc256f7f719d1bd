// The answers that the kit's gates read. A spec names one as `"controlSchema": "kit:NAME"`.
// No list of findings or evidence has a limit, since an agent would meet it by dropping some.

import { SEVERITIES, VERIFICATION_OUTCOMES } from "./outcomes.js";

/** @typedef {{[keyword: string]: Json}} Schema
 * @typedef {string | number | boolean | Json[] | {[key: string]: Json}} Json
 */

/**
 * @param {Record<string, Schema>} required
 * @param {Record<string, Schema>} [optional]
 */
function object(required, optional) {
	return {
		type: "object",
		required: Object.keys(required),
		properties: { ...required, ...optional },
	};
}

/** @type {(items: Schema, maxItems?: number) => Schema} */
const list = (items, maxItems) => ({ type: "array", ...(maxItems && { maxItems }), items });
/** @type {(maxLength: number, description?: string) => Schema} */
const prose = (maxLength, description) => ({
	type: "string",
	minLength: 1,
	maxLength,
	...(description && { description }),
});

const string = { type: "string" };
const line = { type: "integer" };
const severity = { enum: SEVERITIES };
const place = { file: string, line, quote: string };
const removed = { removed: { type: "boolean" } };

const findings = {
	findings: list(
		object(
			{
				severity,
				title: prose(160, "What goes wrong, in one line."),
				...place,
				problemStatement: prose(1500, "The trigger, the path through the code, the consequence."),
				fix: prose(600),
			},
			removed,
		),
	),
	unchecked: list(prose(400, "What you were asked to examine and did not, and why.")),
};
const coverage = object(
	{ id: string, status: { enum: ["met", "partly_met", "not_met", "unknown"] } },
	{ implementation: object(place), test: object(place) },
);
const summary = { summary: prose(2500), nextSteps: list(prose(400)) };

const evidence = list({
	...object({ quote: string }, { url: string, sourceRef: string, file: string, line }),
	anyOf: [{ required: ["url"] }, { required: ["sourceRef"] }, { required: ["file"] }],
});
const claimVerdict = object({
	id: string,
	evidence,
	reason: prose(800),
	status: { enum: [...VERIFICATION_OUTCOMES] },
});

/** @type {Readonly<Record<string, Schema>>} */
export const SCHEMAS = {
	findings: object(findings),
	coverage: object({ coverage: list(coverage), ...findings }),
	verdict: object({
		id: string,
		reason: prose(1000),
		evidence: list(object(place, removed)),
		verdict: { enum: ["KEEP", "WEAKEN", "DROP", "NEEDS_HUMAN"] },
		severity,
	}),
	summary: object(summary),
	"impact-summary": object({
		...summary,
		affectedAreas: list(object({ area: prose(120), effect: prose(400) })),
	}),
	claims: object({
		claims: list(object({ claim: prose(500), evidence }), 8),
		gaps: list(prose(400)),
	}),
	"claim-verdict": claimVerdict,
	"claim-verdicts": object({ results: list(claimVerdict) }),
};
