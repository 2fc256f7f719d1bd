import type { JsonSchema } from "@piw/engine/internal";
import type { OutputProfile } from "../../spec/dynamic-shape.ts";

export const SEVERITIES = ["critical", "high", "medium", "low", "info"];
export const VERDICTS = ["verified", "rejected", "weakened", "inconclusive"];

const string = { type: "string" } as const;
const arrayOf = (items: JsonSchema): JsonSchema => ({ type: "array", items });
const object = (properties: Record<string, JsonSchema>, required?: string[]): JsonSchema => ({
	type: "object",
	required,
	properties,
});

/** What each profile adds to an agent's instructions, and the shape of the fields that it asks for. */
export const OUTPUT_PROFILES: Record<OutputProfile, { instructions: string; schema: JsonSchema }> =
	{
		candidate_findings_v1: {
			instructions: `Report what you found as "findings" in the control. A finding is one claim that a colleague could check without you:
- "id": short, and unique in your answer.
- "title": the claim itself, with its version, date or conditions. A topic is not a claim.
- "severity": how much it bears on the task: ${SEVERITIES.join(", ")}.
- "confidence": high, medium or low.
- "evidenceRefs": the URLs or file:line places where you saw it.
Five findings that matter beat twenty that do not, and none is a fair result. Put what you looked for and could not find or reach in "gaps". Quote the decisive passages in the analysis, and list in refs each source that you opened and relied on.`,
			schema: object({
				findings: arrayOf(
					object({ id: string, title: string, evidenceRefs: { type: "array" } }, ["title"]),
				),
				gaps: { type: "array" },
			}),
		},
		verification_result_v1: {
			instructions: `Try to prove the finding wrong. Open its sources yourself, check that they say this and not something near it, and look for a newer or better source that disagrees. In the control, give:
- "findingId".
- "verdict": verified (you saw evidence for all of it), weakened (it holds only in a narrower form; say which), rejected (the evidence is against it) or inconclusive (you could not tell, or could not reach the evidence).
- "claimSupports": one {"claim","status","sourceLocators","excerpt"} for each part of the finding. "status" is supports, partial, contradicts or unsupported. "sourceLocators" lists the URLs or file:line places that you opened. "excerpt" is one unbroken passage from one of them, copied exactly.
A source that you could not open supports nothing.`,
			schema: object({
				findingId: string,
				verdict: { enum: VERDICTS },
				claimSupports: arrayOf(
					object({
						claim: string,
						status: string,
						sourceLocators: { type: "array" },
						excerpt: string,
					}),
				),
			}),
		},
		coverage_assessment_v1: {
			instructions: `Hold the work so far against what was asked. In the control, list under "covered" the parts that have an answer with evidence, and under "gaps" those that do not, the most important first, each with what would close it. Do not fill the gaps yourself.`,
			schema: object({ covered: { type: "array" }, gaps: { type: "array" } }),
		},
		generic_summary_v1: {
			instructions: `Put your conclusion in the control's "summary", and what remains unknown in "gaps".`,
			schema: object({ summary: string, gaps: { type: "array" } }),
		},
		synthesis_v1: {
			instructions: `Your analysis is the answer that the person will read, and they will have seen none of the work. Start with the answer to their question, then give the evidence, then what is uncertain or was not covered. Read the sources' analyses first: digests drop the conditions that make a claim true. State a verified finding plainly, a weakened one in its narrower form, and an unchecked or inconclusive one as such. Do not rest on a rejected one. Where sources disagree, say so. Add no fact and no URL of your own. In the control, put the answer in a few sentences in "summary", and its limits in "caveats". List in refs the sources that the answer rests on.`,
			schema: object({ summary: string, caveats: { type: "array" } }),
		},
	};
