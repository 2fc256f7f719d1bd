import { readFileSync } from "node:fs";
import { SEVERITIES, VERIFICATION_OUTCOMES } from "@piw/kit";
import { expect, it } from "vitest";

const json = (path) => JSON.parse(readFileSync(new URL(`../${path}`, import.meta.url), "utf8"));

it("uses the exported verification outcomes in the research bundle", () => {
	const verdict = json("deep-research/schemas/verdict.schema.json");
	expect(verdict.properties.status.enum).toEqual(VERIFICATION_OUTCOMES);
	expect(json("deep-research/schemas/batch-verdicts.schema.json").properties.results.items).toEqual(
		verdict,
	);
});

it("asks each review's agents for findings and verdicts in the shape that the kit reads", () => {
	const findingIn = (path) => json(path).properties.findings.items;
	const finding = findingIn("deep-review/schemas/findings.schema.json");
	const verdict = json("deep-review/schemas/verdict.schema.json");
	expect(finding.properties.severity.enum).toEqual(SEVERITIES);
	expect(verdict.properties.severity.enum).toEqual(SEVERITIES);
	expect(findingIn("impact-review/schemas/findings.schema.json")).toEqual(finding);
	expect(findingIn("spec-review/schemas/candidates.schema.json")).toEqual(finding);
	expect(json("impact-review/schemas/verdict.schema.json")).toEqual(verdict);
	expect(json("spec-review/schemas/verdict.schema.json")).toEqual(verdict);
});

it("holds the three reviews to the same standards", () => {
	const { roles } = json("deep-review/spec.json");
	expect(json("spec-review/spec.json").roles).toEqual(roles);
	expect(json("impact-review/spec.json").roles).toEqual(roles);
});

it("changes only verification in the batched research", () => {
	const rest = ({ roles, input, defaults, artifactGraph }) => [
		[roles, input, defaults],
		artifactGraph.stages.filter(({ id }) => !/^verif|^audit-claims$/.test(id)),
	];
	expect(rest(json("deep-research/batched-verification.spec.json"))).toEqual(
		rest(json("deep-research/spec.json")),
	);
});
