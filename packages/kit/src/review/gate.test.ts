import { createRequire } from "node:module";
import { createProject } from "@piw/testing/helper-call";
import Ajv from "ajv";
import addFormats from "ajv-formats";
import { describe, expect, it } from "vitest";
import { collectDiff, locateFindings, partitionVerdicts, reviewReport } from "../index.js";

const DISMISSED = ".pi/dismissed-findings.txt";
const BUG = "return items[items.length];";
const fn = (name, body = BUG) => `function ${name}(items) {\n\t${body}\n}\n`;
const finding = (more) => ({
	severity: "high",
	title: "Reads past the end",
	file: "a.js",
	line: 2,
	quote: BUG,
	problemStatement: "P",
	fix: "F",
	...more,
});

function pullRequest(files, onMain = {}) {
	const project = createProject().commit({ "keep.js": "old(code);\n", ...onMain });
	project.git("checkout", "-qb", "feature");
	return project.commit(files);
}

/** One review of the branch, in which every verifier agrees. */
async function review(project, raised, { reviewers = {}, incremental, ...context } = {}) {
	const call = (sources, options) => project.call(sources, { options, ...context });
	const collected = await collectDiff(call({}, { incremental }));
	const r = { findings: raised, unchecked: [] };
	const located = await locateFindings(
		call({ "collect-diff": collected, "r.1": r, ...reviewers }, { reviewers: ["r"] }),
	);
	const verdicts = located.findings.map((one) => [
		`v.${one.id}`,
		{ ...one, verdict: "KEEP", reason: "R", evidence: [one] },
	]);
	const judged = await partitionVerdicts(
		call({ located, ...Object.fromEntries(verdicts) }, { findings: "located", verifiers: "v" }),
	);
	const result = await reviewReport(call({ judged }, { title: "Review", verdicts: "judged" }));
	return { ...result, diff: collected.diff, ids: result.findings.map(({ id }) => id) };
}

describe("a finding's id", () => {
	it("outlasts new wording, moved lines and other line ends, and tells equal lines apart", async () => {
		const project = pullRequest({ "a.js": fn("last") });
		const { ids } = await review(project, [finding()]);
		project.commit({
			"a.js": `\ufeff// New.\n\n${fn("end")}`.replaceAll("\n", "\r\n").replace("\t", "  "),
		});
		const reworded = finding({
			title: "Off by one",
			severity: "low",
			quote: "items[items.length]",
		});
		expect((await review(project, [reworded])).ids).toEqual(ids);

		project.commit({ "a.js": fn("last") + fn("top") });
		const twins = await review(project, [finding(), finding({ line: 5 })]);
		expect(new Set(twins.ids.map((id) => id.slice(0, 16))).size).toBe(2);
		project.commit({ "a.js": fn("first") + fn("last") + fn("top") });
		expect((await review(project, [finding({ line: 5 }), finding({ line: 8 })])).ids).toEqual(
			twins.ids,
		);
	});

	it("stays dismissed once the base branch says so, and only then", async () => {
		const project = pullRequest({ "a.js": fn("last") });
		const [id] = (await review(project, [finding()])).ids;
		project.commit({ [DISMISSED]: `${id}\n` });
		expect((await review(project, [finding()])).ids).toEqual([id]);

		project.git("checkout", "-q", "main");
		project.commit({
			[DISMISSED]: `\ufeff# Known\r\n\r\n ${id.toUpperCase()}: By désign\r\nfindng-1\r\n`,
		});
		project.git("checkout", "-q", "feature");
		const wider = finding({ line: 1, quote: fn("last").trim() });
		for (const again of [finding(), wider]) {
			expect(await review(project, [again])).toMatchObject({
				ids: [],
				audit: { dismissed: { length: 1 } },
			});
		}
		expect(project.saved["report.md"]).toMatch(/line 4: a line must start.*Dismissed:.*By désign/s);
		const another = finding({ title: "Leaks a secret", severity: "critical" });
		const { findings } = await review(project, [finding(), another]);
		expect(findings).toMatchObject([{ title: "Leaks a secret" }]);
	});
});

it("shows a second push's reviewers only what it touched, and keeps the findings that stand", async () => {
	const project = pullRequest({ "a.js": fn("last"), "b.js": fn("top"), "c.js": "fine();\n" });
	const again = (raised = [], more) => review(project, raised, { incremental: true, ...more });
	const filesIn = ({ diff }) => diff.match(/(?<=^diff --git a\/)\S+/gm) ?? [];
	const first = await again([finding(), finding({ file: "b.js" })]);
	project.commit({ "b.js": fn("top", "return items.at(-1);"), "keep.js": "changed();\n" });
	expect((await again([], { reviewers: { "r.2": null } })).complete).toBe(false);

	project.commit({ "d.js": "more();\n" });
	const third = await again([finding({ title: "Off by one" })]);
	expect([filesIn(third), third.ids]).toEqual([["b.js", "d.js", "keep.js"], [first.ids[0]]]);
	expect((await again()).diff).toBe(third.diff);

	// What the others were reviewed against is gone, and no diff would show it.
	project.commit({ "keep.js": "old(code);\n" });
	const last = await again();
	expect([filesIn(last), last.ids]).toEqual([["a.js", "b.js", "c.js", "d.js"], third.ids]);
});

it("writes valid SARIF and annotations that no finding's text can break out of", async () => {
	const file = "app/[id] é,1%.js";
	const project = pullRequest(
		{ [`pkg/${file}`]: fn("last"), "pkg/gone.js": "" },
		{ "pkg/gone.js": "checkAccess();\n" },
	);
	const title = "100%: a, {b} [c](d)\n::stop-commands::x";
	const raised = [
		finding({ file, title }),
		finding({ file: "gone.js", line: 1, quote: "checkAccess();", severity: "medium" }),
		finding({ file: "../../etc/x", line: -1, severity: "low" }),
	];
	const { ids } = await review(project, raised, { cwd: `${project.cwd}/pkg` });

	const load = createRequire(import.meta.url);
	const { $schema, id, ...schema } = load(
		"@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json",
	);
	const ajv = addFormats(new Ajv({ strict: false, unicodeRegExp: false }));
	const sarif = JSON.parse(project.saved["review.sarif"]);
	expect(ajv.validate(schema, sarif), ajv.errorsText()).toBe(true);
	const [{ results, invocations }] = sarif.runs;
	expect(invocations[0].executionSuccessful).toBe(false);
	expect(results.map(({ ruleId, level }) => [ruleId, level])).toEqual(
		["error", "warning", "note"].map((level, at) => [ids[at], level]),
	);
	expect(results[0].locations[0].physicalLocation).toMatchObject({
		artifactLocation: { uri: "pkg/app/%5Bid%5D%20%C3%A9%2C1%25.js" },
		region: { startLine: 2 },
	});
	expect(project.saved["annotations.txt"].split("\n").map((line) => line.split("::")[1])).toEqual([
		"error title=Review",
		"error file=pkg/app/[id] é%2C1%25.js,line=2,title=high%3A 100%25%3A a%2C {b} [c](d)%0A%3A%3Astop-commands%3A%3Ax",
		"warning file=pkg/gone.js,title=medium%3A Reads past the end",
		"notice title=low%3A Reads past the end",
		undefined,
	]);
});
