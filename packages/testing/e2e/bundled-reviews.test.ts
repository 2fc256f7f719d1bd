import { writeFileSync } from "node:fs";
import { readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { expect, it } from "vitest";
import { useSandbox } from "../src/index.ts";
import { commitAll, complete, git, playStages, stageOf } from "./bundles.fixture.ts";

const CART = `export function total(items) {
	let sum = 0;
	for (let i = 0; i < items.length; i++) sum += items[i].price;
	return sum;
}
`;
const BUGGY = CART.replace("i < items", "i <= items");
const BUG = { file: "src/cart.js", line: 3, quote: "for (let i = 0; i <= items.length; i++)" };
const SUM = { file: "src/cart.js", line: 2, quote: "let sum = 0;" };

const finding = (severity, title, place) => ({
	severity,
	title,
	...place,
	problemStatement:
		"The last pass reads `items[items.length]`.\n\n# <b>Every</b> cart ![throws](http://127.0.0.1/x).",
	fix: "Compare with `<`.",
});
const RAISED = {
	findings: [
		finding("high", "The loop reads past the last item", BUG),
		finding("medium", "The sum starts undefined", SUM),
	],
	unchecked: ["Callers outside this repository."],
};
const INVENTED = [
	finding("critical", "An invented file", { ...BUG, file: "src/checkout.js" }),
	finding("critical", "An invented quote", { ...BUG, quote: "eval(items[i].price)" }),
];
const NOTHING = { findings: [], unchecked: [] };
const SUMMARY = { summary: "The loop must be fixed first.", nextSteps: ["Fix the bound."] };
const KEPT = [
	{
		id: expect.stringMatching(/^finding-[\da-f]{8}$/),
		severity: "high",
		file: "src/cart.js",
		line: 3,
		title: "The loop reads past the last item",
		verdict: "KEEP",
	},
];

function* verify({ id, file, line, quote, severity }) {
	expect(yield ["read", { path: file }]).toContain(quote);
	const verdict = quote === BUG.quote ? "KEEP" : "DROP";
	return {
		id,
		verdict,
		severity,
		reason: "I followed it through.",
		evidence: [{ file, line, quote }],
	};
}

const DEEP_REVIEW = {
	triage: {
		intent: "Total a cart.",
		reviewLenses: ["logic", "logic"].map((name, n) => ({
			name,
			question: `Question ${n}?`,
			files: [],
		})),
	},
	*reviewers({ question }, prompt) {
		expect(prompt).toContain("\n3 +\tfor (let i = 0; i <= items.length");
		const diff = yield [
			"workflow_artifact",
			{ action: "read", source: "brief-reviewers", artifact: "analysis" },
		];
		expect(diff).toContain(BUG.quote);
		return question === "Question 0?"
			? RAISED
			: { ...NOTHING, findings: RAISED.findings.slice(0, 1) };
	},
	"devil-advocate": verify,
	report: SUMMARY,
};

async function repository(stages, { planted = true } = {}) {
	const files = {
		"src/cart.js": CART,
		"SPEC.md": "The total is the sum of the prices.\nAn empty cart costs 0.\n",
	};
	const box = await useSandbox({ files, script: playStages(stages) });
	await commitAll(box);
	if (planted) await box.write({ "src/cart.js": BUGGY });
	return box;
}

function expectGatesHeld({ result, report }) {
	expect(result.findings).toEqual(KEPT);
	expect(result).toMatchObject({ complete: true, audit: { unlocated: 0, refuted: 1 } });
	expect(report).toContain("\\# \\<b>Every\\</b> cart !\\[throws\\]");
}

it("reviews the working tree, keeps its report through export and rerun, and notices a new diff", async () => {
	const box = await repository(DEEP_REVIEW);
	const first = await complete(box, ["run", "deep-review", "Review the cart."]);
	expectGatesHeld(first);
	expect(first.result.audit.merged).toBe(1);
	expect(await git(box, "status", "--porcelain")).toBe(" M src/cart.js\n");

	const folder = join(box.project, ".pi/workflows", first.view.runId);
	await rm(folder, { recursive: true });
	await box.piw(["export", "last", "--out", "../saved"]);
	expect(await readFile(join(box.root, "saved/files/report.md"), "utf8")).toBe(first.report);

	const spent = box.model.requests.length;
	const again = await complete(box, ["rerun", "last"]);
	expect(box.model.requests).toHaveLength(spent);
	expect(again.result.reportPath).toContain(again.view.runId);
	expect(again.report).toBe(first.report);

	await box.write({ "src/cart.js": `// Sums prices.\n${CART}` });
	box.model.script = playStages({ ...DEEP_REVIEW, reviewers: NOTHING });
	const fixed = await complete(box, ["rerun", "last"]);
	expect(fixed.result.findings).toEqual([]);
	expect(fixed.report).toContain("**No findings. Set aside: 1 refuted.**");
});

it("reviews the branch when given no task, whatever becomes of the checkout, and fails on the bug", async () => {
	const box = await repository({
		...DEEP_REVIEW,
		triage() {
			writeFileSync(join(box.project, "src/cart.js"), CART);
			return DEEP_REVIEW.triage;
		},
	});
	await git(box, "switch", "-qc", "feature");
	await commitAll(box);
	const { exitCode, stdout } = await box.piw(["run", "deep-review", "--fail-on", "high"]);
	expect(exitCode).toBe(4);
	expect(stdout).toContain("files/report.md");
	expect(stdout).toContain("  high  src/cart.js:3  The loop reads past the last item\n");
});

it.each(["deep-review", "impact-review"])(
	"passes %s's gate on an empty diff, and spends nothing",
	async (name) => {
		const box = await repository({}, { planted: false });
		const { json, exitCode } = await box.piwJson(["run", name, "--fail-on", "low"]);
		expect(json.finalOutput).toMatchObject({
			digest: "Nothing to review: there are no uncommitted changes.",
			complete: true,
			findings: [],
		});
		expect(exitCode).toBe(0);
		expect(box.model.requests).toEqual([]);
	},
);

it("keeps what a reviewer cannot back as unconfirmed, even if it then withdraws it", async () => {
	const box = await repository({
		...DEEP_REVIEW,
		reviewers: ({ question }, _, complaint) =>
			question === "Question 0?" && !complaint ? { ...NOTHING, findings: INVENTED } : NOTHING,
	});
	const { json, exitCode } = await box.piwJson(["run", "deep-review", "--fail-on", "low"]);
	expect(exitCode).toBe(4);
	expect(json.finalOutput).toMatchObject({
		complete: false,
		findings: [{ verdict: "UNCONFIRMED" }, { verdict: "UNCONFIRMED" }],
	});
	const complaints = box.model.requests.filter(({ prompt }) => prompt.startsWith("Some of your"));
	expect(complaints.map(({ prompt }) => prompt)).toEqual([
		expect.stringMatching(/no such readable file.*\n3: \tfor \(let i = 0; i <= items/s),
	]);
});

it("reports a review with a failed reviewer as incomplete, and a resume completes it", async () => {
	const box = await repository({
		...DEEP_REVIEW,
		reviewers: ({ question }) => (question === "Question 0?" ? RAISED : { status: 400 }),
	});
	const { json } = await box.piwJson(["run", "deep-review", "Review it."]);
	expect(json).toMatchObject({
		status: "failed",
		finalOutput: { complete: false, findings: KEPT },
	});
	expect(await readFile(json.finalOutput.reportPath, "utf8")).toContain("**Incomplete review.");

	box.model.script = playStages({ ...DEEP_REVIEW, reviewers: NOTHING });
	const { result, report } = await complete(box, ["resume", "last"]);
	expect(result).toMatchObject({ complete: true, findings: KEPT });
	expect(report).not.toContain("Incomplete");
});

it("checks committed code against a specification", async () => {
	const requirement = (id, text) => ({ id, text, strength: "must", source: "SPEC.md:1" });
	const box = await repository({
		"extract-spec": {
			requirements: [
				requirement("R1", "Sums the prices."),
				requirement("R2", "Starts at 0."),
				requirement("R3", "Rounds."),
			],
			omitted: [],
		},
		"candidate-findings": {
			...RAISED,
			coverage: [
				{ id: "R1", status: "not_met", implementation: BUG },
				{ id: "R2", status: "met", implementation: SUM },
				{ id: "R3", status: "met" },
			],
		},
		"verify-findings": verify,
		report: SUMMARY,
		"*": { entries: [] },
	});
	await commitAll(box);
	const run = await complete(box, ["run", "spec-review", "Check the cart against SPEC.md."]);
	expectGatesHeld(run);
	expect(run.result.requirements.map(({ status }) => status)).toEqual([
		"not_met",
		"met",
		"unknown",
	]);
});

it("stops before comparing when it finds no specification", async () => {
	const box = await repository({ "*": { requirements: [], omitted: [], entries: [] } });
	const { json } = await box.piwJson(["run", "spec-review", "Check it."]);
	expect(json.reason.message).toContain("No requirements were found");
	expect(box.model.requests).toHaveLength(3);
});

it("traces a change's impact, and derives its readiness", async () => {
	const box = await repository({
		"api-contract-impact": RAISED,
		"verify-findings": verify,
		"impact-synthesis": {
			...SUMMARY,
			affectedAreas: [{ area: "Checkout", effect: "Every total throws." }],
		},
		"*": { ...NOTHING, entries: [] },
	});
	const run = await complete(box, ["run", "impact-review", "Can this ship?"]);
	expectGatesHeld(run);
	expect(run.result.readiness).toBe("NEEDS_WORK");
	expect(new Set(box.model.requests.map(stageOf)).size).toBe(13);
});

it.each(["deep-review", "spec-review", "impact-review"])(
	"has %s write an incomplete report when its first request does not fit the budget",
	async (name) => {
		const box = await repository({});
		const { json, exitCode } = await box.piwJson(["run", name, "Go.", "--budget-tokens", "10"]);
		expect([exitCode, json.status, json.finalOutput?.complete]).toEqual([3, "paused", false]);
		expect(await readFile(json.finalOutput.reportPath, "utf8")).toContain("**Incomplete review.");
	},
);
