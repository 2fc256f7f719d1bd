import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { devNull, tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, expect, it } from "vitest";
import { fractionParser, parseUpdates, percentParser } from "./index.ts";

const FILES = 300;
const env = {
	PATH: process.env.PATH,
	LC_ALL: "C",
	GIT_CONFIG_GLOBAL: devNull,
	GIT_CONFIG_NOSYSTEM: "1",
};
const folder = mkdtempSync(join(tmpdir(), "piw clone "));
const origin = join(folder, "origin");

beforeAll(() => {
	execFileSync("git", ["init", "--quiet", "--bare", "--initial-branch=main", origin], { env });
	const files = Array.from({ length: FILES }, (_, n) => `M 644 inline f${n}\ndata <<E\n${n}\nE\n`);
	const commit = "commit refs/heads/main\ncommitter t <t@example.com> 0 +0000\ndata 0\n";
	execFileSync("git", ["fast-import", "--quiet"], {
		cwd: origin,
		env,
		input: commit + files.join(""),
	});
});
afterAll(() => rmSync(folder, { recursive: true, force: true }));

it.each([
	{ name: "fractionParser", parseLine: fractionParser(), total: FILES + 2 },
	{ name: "percentParser", parseLine: percentParser(), total: 100 },
])("follows a real git clone through its phases with $name", async ({ name, parseLine, total }) => {
	const args = ["clone", "--progress", pathToFileURL(origin).href, `${name}/1/2`];
	const git = spawn("git", args, { cwd: folder, env, stdio: ["ignore", "ignore", "pipe"] });
	const exit = once(git, "close");
	const updates = await Array.fromAsync(
		parseUpdates(git.stderr, { stream: "stderr", parseLine, splitOnCarriageReturn: true }),
	);
	expect(await exit).toEqual([0, null]);

	const phases = Map.groupBy(
		updates.map((update) => update.data),
		(data) => data.phase,
	);
	expect(phases.has("Counting objects")).toBe(true);
	expect(phases.has(undefined)).toBe(false);
	const receiving = phases.get("Receiving objects");
	const counts = receiving.map((data) => data.completed);
	expect(counts.length).toBeGreaterThan(50);
	expect(counts).toEqual(counts.toSorted((a, b) => a - b));
	expect(receiving[0]).toMatchObject({ status: "running", total });
	expect(receiving.at(-1)).toMatchObject({ status: "completed", completed: total, total });
});
