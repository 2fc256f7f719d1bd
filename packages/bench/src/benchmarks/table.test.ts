import { readFileSync } from "node:fs";
import { it } from "vitest";
import { withFigures } from "../harness/docs.ts";
import { toTable } from "../harness/rows.ts";
import { BENCHMARKS } from "./table.ts";

const page = readFileSync(new URL("../../../../docs/performance.md", import.meta.url), "utf8");

it.for(BENCHMARKS)(
	"runs $name at a tiny size, with a place for its figures",
	async (benchmark, { expect }) => {
		const table = toTable(await benchmark.run({ smoke: true }));
		expect(table).toMatch(/\| \d/);
		expect(table).not.toMatch(/NaN|∞|Infinity/);
		if (!benchmark.hasOwnPage) expect(withFigures(page, benchmark.name, table)).toContain(table);
	},
);
