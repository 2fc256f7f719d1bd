import { collectDiff, locateFindings, partitionVerdicts } from "@piw/kit";
import { createProject } from "@piw/testing/helper-call";
import { expect, it } from "vitest";
import locateByLens from "../deep-review/helpers/locate-findings.mjs";
import impactReport from "../impact-review/helpers/report.mjs";
import checkCoverage from "../spec-review/helpers/check-coverage.mjs";

const FILES = { "a.js": "const last = items[items.length];\n" };
const REAL = { file: "a.js", line: 1, quote: "items[items.length]" };
const INVENTED = { ...REAL, quote: "if (!items) return;" };
// People keep these in their repositories, so the id of a line must never change.
const ID = "finding-d59ed556";
const DIFF = { "collect-diff": { change: { scope: "changes", notes: [] }, analysis: "" } };

const finding = (title, more) => ({
	severity: "high",
	title,
	...REAL,
	problemStatement: "P",
	fix: "F",
	...more,
});
const raise = (...findings) => ({ findings, unchecked: [] });
const verdict = (word, more) => ({
	[`verify.${ID}`]: {
		id: ID,
		verdict: word,
		severity: "high",
		reason: "R",
		evidence: [REAL],
		...more,
	},
});

async function review(reviews, verdicts = {}) {
	const project = createProject(FILES);
	const located = await locateFindings(
		project.call({ ...DIFF, ...reviews }, { options: { reviewers: ["r"] } }),
	);
	const judged = await partitionVerdicts(
		project.call(
			{ located, ...verdicts },
			{ options: { findings: "located", verifiers: "verify" } },
		),
	);
	const result = await impactReport(
		project.call({ judged }, { options: { title: "Review", verdicts: "judged", summary: "s" } }),
	);
	return { ...result, report: project.saved["report.md"] };
}

it.each([
	["KEEP", {}, "KEEP high NEEDS_WORK"],
	["KEEP", { id: ID.toUpperCase().replace("-", " ") }, "KEEP high NEEDS_WORK"],
	["KEEP", { severity: "critical" }, "KEEP critical NEEDS_WORK"],
	["WEAKEN", { severity: "low" }, "WEAKEN low READY"],
	["WEAKEN", { severity: "critical" }, "WEAKEN high NEEDS_WORK"],
	["DROP", {}, "READY"],
	["DROP", { evidence: [REAL, INVENTED] }, "UNCONFIRMED high NEEDS_HUMAN"],
	["DROP", { evidence: [] }, "NEEDS_HUMAN high NEEDS_HUMAN"],
	["WEAKEN", { severity: "low", evidence: [INVENTED] }, "UNCONFIRMED high NEEDS_HUMAN"],
	["KEEP", { evidence: [INVENTED] }, "UNCONFIRMED high NEEDS_HUMAN"],
	["KEEP", { evidence: [INVENTED, REAL] }, "KEEP high NEEDS_WORK"],
	["KEEP", { severity: "low", evidence: [INVENTED, REAL] }, "KEEP high NEEDS_WORK"],
	["KEEP", { evidence: [{ ...REAL, line: 2 }] }, "KEEP high NEEDS_WORK"],
])("settles %s with %j as %s", async (word, more, expected) => {
	const { findings, readiness, complete } = await review(
		{ r: raise(finding("Reads past the end")) },
		verdict(word, more),
	);
	expect([...findings.flatMap((one) => [one.verdict, one.severity]), readiness].join(" ")).toBe(
		expected,
	);
	expect(complete).toBe(!more.evidence?.includes(INVENTED));
});

it("merges a repeat at its gravest, but not another defect on the same line", async () => {
	const { findings, audit } = await review({
		"r.1": raise(finding("Reads past the end", { severity: "low" })),
		"r.2": raise(
			finding("reads past the end of items"),
			finding("Crashes on null", { severity: "medium" }),
		),
	});
	expect(findings.map(({ severity }) => severity)).toEqual(["high", "medium"]);
	expect(audit.merged).toBe(1);
});

it("keeps a finding whose quote is not there as unconfirmed, and calls the review incomplete", async () => {
	const result = await review({ r: raise(finding("Ghost", { file: "b.js" })) });
	expect(result).toMatchObject({
		complete: false,
		readiness: "NEEDS_HUMAN",
		findings: [{ title: "Ghost", severity: "high", file: "b.js", verdict: "UNCONFIRMED" }],
		audit: { unconfirmed: [result.findings[0].id], verifierRows: { missing: [] } },
	});
	expect(result.digest).toMatch(/^Incomplete review.* 1 finding: 1 high. Unconfirmed: 1.$/);
	expect(result.report).toContain("It was not verified, because the project has no such");
});

it.each([
	["high", ["KEEP"]],
	["critical", ["UNCONFIRMED", "KEEP"]],
])(
	"merges a misquoted %s repeat of a high finding only if nothing is lost",
	async (severity, verdicts) => {
		const { findings } = await review(
			{
				"r.1": raise(finding("Reads past the end", { ...INVENTED, severity })),
				"r.2": raise(finding("Reads past the end")),
			},
			verdict("KEEP"),
		);
		expect(findings.map((one) => one.verdict)).toEqual(verdicts);
	},
);

it("finds deleted code that a reviewer did not mark as removed", async () => {
	const project = createProject().commit({ "a.js": "checkAccess();\ngoAhead();\n" });
	project.write({ "a.js": "goAhead();\n" });
	const r = raise(finding("No check", { quote: "checkAccess();" }));
	const { findings } = await locateFindings(
		project.call(
			{ "collect-diff": { change: { base: "HEAD" }, analysis: "" }, r },
			{ options: { reviewers: ["r"] } },
		),
	);
	expect(findings).toMatchObject([{ file: "a.js", line: 1, removed: true }]);
});

it("gives each verifier the part of a long diff that its finding is in", async () => {
	const lines = Array.from({ length: 9000 }, (_, n) => `step(${n + 1}, now);\n`).join("");
	const project = createProject().commit(FILES);
	project.write({ "b.js": lines, "lib/b.js": lines.toUpperCase() });
	const r = raise(
		finding("Late", { file: "lib/b.js", line: 8000, quote: "STEP(8000, NOW);" }),
		finding("Old"),
	);
	const { findings } = await locateFindings(
		project.call(
			{ "collect-diff": await collectDiff(project.call()), r },
			{ options: { reviewers: ["r"] } },
		),
	);
	expect(findings.map(({ diff }) => diff)).toEqual([
		"",
		expect.stringMatching(
			/^diff --git a\/lib\/b.js .*\n7960 \+STEP.*\n8039 \+STEP\(8039, NOW\);$/s,
		),
	]);
});

it("does not let one verifier answer for another's finding", async () => {
	const { findings, audit, complete } = await review(
		{ r: raise(finding("One"), finding("Two")) },
		{ ...verdict("DROP", { id: `${ID}-2` }), [`verify.${ID}-2`]: null },
	);
	expect(findings.map((one) => one.verdict)).toEqual(["NEEDS_HUMAN", "NEEDS_HUMAN"]);
	expect(complete).toBe(false);
	expect(audit.verifierRows).toEqual({
		missing: [`${ID}-2`, ID],
		duplicate: [],
		invalid: [{ task: `verify.${ID}`, id: `${ID}-2` }],
	});
});

it("never calls a review clean when reviewers failed", async () => {
	const { digest } = await review({ "r.1": raise(), "r.2": null });
	expect(digest).toBe("Incomplete review. Readiness needs a person's decision. No findings.");
	await expect(review({ "r.1": null })).rejects.toThrow("No reviewer finished");
});

it("counts a requirement as met or tested only on code that is there", async () => {
	const met = (id, more) => ({ id, status: "met", implementation: REAL, ...more });
	const { coverage } = await checkCoverage(
		createProject(FILES).call({
			...DIFF,
			"extract-spec": { requirements: [..."123456"].map((id) => ({ id, text: "T" })), omitted: [] },
			"candidate-findings": {
				coverage: [
					met("1", { test: REAL }),
					met("2", { test: INVENTED }),
					met("3", { implementation: INVENTED }),
					met("4", { implementation: undefined }),
					met("5"),
					met("5"),
				],
			},
		}),
	);
	expect(coverage.map(({ status, test }) => (test ? "tested" : status))).toEqual([
		"tested",
		"met",
		"unknown",
		"unknown",
		"unknown",
		"unknown",
	]);
	expect(coverage.filter((row) => row.isUnconfirmed).map(({ id }) => id)).toEqual(["2", "3"]);
});

it.each([
	[["b.js"], ["b.js"]],
	[
		["a.js", "b.js"],
		["a.js", "b.js"],
	],
	[["elsewhere.js"], ["a.js", "b.js"]],
])("after a lens on %j was cut short, shows the next review %j", async (files, shown) => {
	const project = createProject().commit({ "old.js": "" });
	project.write({ ...FILES, "b.js": "one();\n" });
	const collect = () => collectDiff(project.call({}, { options: { incremental: true } }));
	const collected = await collect();
	const sources = {
		"collect-diff": collected,
		"brief-reviewers": { ...collected, reviewLenses: [{ files: ["a.js"] }, { files }] },
		"r.1-logic": raise(finding("Reads past the end")),
		"r.2-other": null,
	};
	await locateByLens(project.call(sources, { options: { reviewers: ["r"] } }));
	project.write({ "b.js": "two();\n" });
	const { diff, earlier } = await collect();
	expect([diff.match(/(?<=^diff --git a\/)\S+/gm), earlier.findings.length]).toEqual([shown, 1]);
});
