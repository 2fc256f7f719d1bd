import { pathToFileURL } from "node:url";
import { createSandbox } from "@piw/testing";
import { expect, it, onTestFinished } from "vitest";
import { inTurns } from "./benchmark.ts";
import { withFigures } from "./docs.ts";
import { figure, median, ratio, toTable } from "./rows.ts";
import { runAlone } from "./side.ts";

it("takes the median of an odd or an even number of samples", () => {
	expect(median([10, 9, 200])).toBe(10);
	expect(median([4, 1, 30, 2])).toBe(3);
});

it("judges a figure before rounding it", () => {
	expect(ratio("r", [4.999], [1], { atLeast: 5 })).toMatchObject({
		value: "5.00×",
		target: { met: false },
	});
	expect(ratio("r", [], [1], { atMost: 1 }).target?.met).toBe(false);
	const rows = [
		figure("a", [1234, 2000, 3000], "/s"),
		figure("b", [80], "%", { atLeast: 75, atMost: 85 }),
	];
	expect(toTable(rows).split("\n").slice(2)).toEqual([
		"a       | 2,000/s (1,230–3,000) |",
		"b       | 80%                   | ≥ 75%, ≤ 85%: met",
	]);
});

it("lets the sides take turns, with another going first in each round", async () => {
	let turn = 0;
	const next = async () => turn++;
	expect(await inTurns(2, { a: next, b: next })).toEqual({ a: [0, 3], b: [1, 2] });
});

it("rewrites only the figures of the benchmark that ran", () => {
	const page = "<!-- a -->old<!-- /a -->\n<!-- b -->old<!-- /b -->";
	expect(withFigures(page, "b", "new")).toBe(
		"<!-- a -->old<!-- /a -->\n<!-- b -->\n\nnew\n\n<!-- /b -->",
	);
	expect(() => withFigures(page, "c", "new")).toThrow("needs <!-- c -->");
});

it("refuses a side that commits with less than synchronous=FULL", async () => {
	const box = await createSandbox({
		files: {
			"lax.mjs": "export const run = async (dir, { size }) => ({ ms: 1, synchronous: size });",
		},
	});
	onTestFinished(box.close);
	const module = pathToFileURL(`${box.project}/lax.mjs`);
	const at = (size) => runAlone(module, { workload: "run", options: { size } });
	await expect(at(2)).resolves.toMatchObject({ ms: 1 });
	await expect(at(1)).rejects.toThrow("run did not commit at synchronous=FULL");
});
