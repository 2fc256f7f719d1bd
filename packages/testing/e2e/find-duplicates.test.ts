import { truncateSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { useSandbox } from "../src/index.ts";

const PAIRS = 500;
const HUGE_BYTES = 2 ** 36;

it("resumes find-duplicates after kill -9, and repeats no finished step", async () => {
	const small = Array.from({ length: 2 * PAIRS }, (_, n) => [
		`data/${n}`,
		`${1_000 + (n % PAIRS)}`,
	]);
	const box = await useSandbox({
		files: { ...Object.fromEntries(small), "data/a": "", "data/b": "" },
	});
	// Two sparse files take no disk, and keep the run busy until it is killed.
	const resize = (bytes: number) => {
		for (const name of ["a", "b"]) truncateSync(join(box.project, "data", name), bytes);
	};
	resize(HUGE_BYTES);

	const running = box.startPiw(["run", "find-duplicates", "data"]);
	await running.waitForOutput("Comparing");
	await running.kill();
	const { json: killed } = await box.piwJson(["status", "last"]);
	expect(killed).toMatchObject({ status: "interrupted", reason: { code: "owner_died" } });
	expect(killed.tasks[0]).toMatchObject({ key: "scan#1", status: "completed" });
	expect(killed.progress).toContainEqual(expect.objectContaining({ key: "overall" }));

	resize(0);
	const { json: resumed, exitCode, stderr } = await box.piwJson(["resume", "last"]);
	expect(exitCode).toBe(0);
	expect(resumed.finalOutput).toMatchObject({
		sets: PAIRS,
		wastedBytes: 4 * PAIRS,
		skipped: { changed: 2 },
	});
	const repeated = resumed.tasks.filter(({ attempts }) => attempts > 1);
	expect(repeated.map(({ key }) => key)).toEqual([killed.tasks.at(-1).key]);
	expect(stderr).toContain("Duplicates waste 2.0 kB");
	const { stdout } = await box.piw(["status", "last"]);
	expect(stdout).toMatch(/\nResult\n {2}Duplicates waste 2\.0 kB.*\n(.*\n){1,9}$/);
});
