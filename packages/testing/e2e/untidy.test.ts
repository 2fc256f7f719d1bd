import { join } from "node:path";
import { expect, it } from "vitest";
import { untidy } from "../src/index.ts";
import { complete, WORKFLOWS } from "./bundles.fixture.ts";
import { useShop } from "./shop.fixture.ts";

const SEED = Number(process.env.PIW_TEST_SEED ?? 1);
const QUICK = ["--input-json", '{"depth":"quick"}'];
const BATCHED = join(WORKFLOWS, "deep-research/batched-verification.spec.json");
const THREE_KEPT = { complete: true, findings: Array(3).fill({ verdict: "KEEP" }) };
const ALL_VERIFIED = { complete: true, claims: Array(8).fill({ status: "verified" }) };

/** Leaves out what differs between any two runs, and the prose that may have been cut. */
const gistOf = ({ sarifPath, annotationsPath, reportPath, answer, ...rest }) => ({
	...rest,
	answer: answer?.map(({ claimIds }) => claimIds),
});

it.for([
	["deep-review", ["deep-review"], ["reviewers.2-input"], THREE_KEPT],
	["spec-review", ["spec-review", "Check it."], ["verify-findings.finding-b45c763e"], THREE_KEPT],
	["impact-review", ["impact-review"], ["api-contract-impact.main"], THREE_KEPT],
	["deep-research", ["deep-research", "How?", ...QUICK], ["verify-claims.claim-002"], ALL_VERIFIED],
	["batched research", [BATCHED, "How?", ...QUICK], ["verify-claims.batch-002"], ALL_VERIFIED],
	["monitor", ["monitor", "Watch the import."], [], { reason: "stopped", checks: 1 }],
])("gets the same result from %s under an untidy model", async ([, args, misquotes, expected]) => {
	const { box, script } = await useShop();
	async function run(model) {
		box.model.script = model;
		const before = box.model.requests.length;
		const { result } = await complete(box, ["run", ...args]);
		return { result: gistOf(result), requests: box.model.requests.length - before };
	}
	const model = untidy(script, { seed: SEED, misquotes });
	const [tidy, other] = [await run(script), await run(model)];

	expect(tidy.result).toMatchObject(expected);
	expect(other.result).toEqual(tidy.result);
	expect(model.slips.length).toBeGreaterThan(misquotes.length);
	expect(other.requests - tidy.requests).toBe(misquotes.length);
	expect(other.requests).toBeLessThanOrEqual(tidy.requests * 1.05);
});
