import { readdirSync, readFileSync } from "node:fs";
import { expect, it, vi } from "vitest";
import * as updatesCore from "./index.ts";
import { JOBS } from "./jobs.fixture.ts";
import { dateAt } from "./samples.fixture.ts";

const read = (path) => readFileSync(new URL(path, import.meta.url), "utf8");
const example = /```js updates-core-line\n(.*?)```/s.exec(read("../README.md"))[1];

it.each(["steady", "slow", "bursty"])(
	"gives a %s job its ETA from the README's example",
	(kind) => {
		expect(example.split("\n").filter(Boolean).length).toBeLessThanOrEqual(10);
		const body = example.replace('import * as piw from "@piw/updates-core";', "");
		const progressLine = new Function("piw", `${body}; return progressLine;`)(updatesCore);
		const job = JOBS[kind];
		let line = "";
		for (let seconds = 0; seconds <= 630; seconds += 0.25) {
			vi.setSystemTime(dateAt(seconds));
			line = progressLine(job(seconds), job(1800));
		}
		const [done, total] = [job(630), job(1800)].map((count) => count.toLocaleString("en-US"));
		const [count, minutes] = line.split("  ETA ");
		expect(count).toBe(`import  ${done}/${total} rows`);
		let endsAt = 630;
		while (job(endsAt) < job(1800)) endsAt++;
		expect(minutes).toMatch(/^\d+m$/);
		expect(Math.abs((Number.parseInt(minutes, 10) * 60) / (endsAt - 630) - 1)).toBeLessThan(0.1);
	},
);

it("depends on nothing outside itself, and loads no locale data", () => {
	expect(JSON.parse(read("../package.json")).dependencies ?? {}).toEqual({});
	const sources = readdirSync(import.meta.dirname).filter((name) => /^[\w-]+\.ts$/.test(name));
	for (const name of sources) {
		expect(read(name), name).not.toMatch(/(?:from|import) ?\(?"(?!\.\/)|Intl\.|toLocale/);
	}
});
