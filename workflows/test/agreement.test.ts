import { readFileSync } from "node:fs";
import { expect, it } from "vitest";

const json = (path) => JSON.parse(readFileSync(new URL(`../${path}`, import.meta.url), "utf8"));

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
