import { expect, it } from "vitest";
import printed from "./test-report.fixture.json" with { type: "json" };
import { TestReport } from "./test-report.ts";

function read(lines) {
	const report = new TestReport();
	for (const line of lines) report.read(line);
	return report.summary(String);
}

// Each runner's own output, for one test that passes and one that fails.
it.each([
	["tap", 1, ["carries", "sum"]],
	["node", 1, ["carries", "sum", "carries"]],
	["jest", 1, ["./a.test.js", "sum › carries"]],
	["vitest", 1, ["v.spec.mjs > sum > carries"]],
	["mocha", 1, ["sum carries:"]],
	["pytest", 1, ["test_sum.py::Sum::test_carries"]],
	["unittest", 0, ["test_carries (test_sum.Sum.test_carries)"]],
	["cargo", 1, ["carries"]],
])("reads the failures of %s, alike whatever their timings", (runner, passed, names) => {
	const report = read(printed[runner]);
	expect([report.passed, report.failures.map(({ name }) => name)]).toEqual([passed, names]);
	expect(report.failures.map(({ detail }) => detail).join()).toContain("lost the 1");
	const slower = printed[runner].map((line) => line.replace(/\d(?= ?m?s\b)|(?<=_ms:? )\d/g, "99"));
	expect(read(slower)).toEqual(report);
});

it("knows a type error by its file and words, since edits move its line", () => {
	const moved = printed.tsc.map((line) => line.replace("(1,7)", "(9,7)"));
	expect(read(moved)).toEqual(read(printed.tsc));
	expect(read(moved).failures[0].name).toMatch(/^t\.ts error TS2322/);
});
