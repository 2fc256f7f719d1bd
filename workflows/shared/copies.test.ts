import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { VERIFICATION_OUTCOMES as bundledOutcomes } from "../deep-research/helpers/outcomes.mjs";
import { VERIFICATION_OUTCOMES } from "../src/index.ts";
import { staleCopies } from "./copies.ts";
import { SEVERITIES } from "./locate-findings.mjs";

const json = (path) => JSON.parse(readFileSync(new URL(`../${path}`, import.meta.url), "utf8"));

it("finds every copy equal to its source (if not, run `pnpm sync`)", () => {
	expect([...staleCopies().keys()]).toEqual([]);
});

it("uses the exported verification outcomes in the research bundle", () => {
	const verdict = json("deep-research/schemas/verdict.schema.json");
	expect(bundledOutcomes).toEqual(VERIFICATION_OUTCOMES);
	expect(verdict.properties.status.enum).toEqual(VERIFICATION_OUTCOMES);
	expect(json("deep-research/schemas/batch-verdicts.schema.json").properties.results.items).toEqual(
		verdict,
	);
});

it("uses the exported severities and one shape of finding in the reviews", () => {
	const finding = json("shared/findings.schema.json").properties.findings.items;
	expect(SEVERITIES).toEqual(["critical", "high", "medium", "low"]);
	expect(finding.properties.severity.enum).toEqual(SEVERITIES);
	expect(json("shared/verdict.schema.json").properties.severity.enum).toEqual(SEVERITIES);
	expect(json("spec-review/schemas/candidates.schema.json").properties.findings.items).toEqual(
		finding,
	);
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
