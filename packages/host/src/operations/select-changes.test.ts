import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { expect, it } from "vitest";
import { useRepository, writes } from "./repository.fixture.ts";

const after = (id, files, more) => ({
	...writes(id, files, more),
	after: ["one", "two"],
	worktreeBase: "upstream",
});
const CHAIN = [
	writes("one", { "a.txt": "wrong\n", "tmp.txt": "x\n" }, { control: { digest: "Used\nlog." } }),
	writes("two", { "b.txt": "b\nmine\n2\n" }),
	after("fix", { "a.txt": "right\n" }, { shell: "rm tmp.txt", control: { digest: "ok" } }),
	after("docs", { "Café.md": "new\n" }),
];
const pathsOf = ({ data }) => data.stat.map(({ path }) => path);

it("shows each file once, as it ends up, and obeys a choice to leave a task", async () => {
	const box = await useRepository(CHAIN);
	await box.write({ "b.txt": "b\nmine\n" });
	await box.runIdOf("run edit go");
	const objects = box.git("count-objects");
	const net = await box.piw("diff last");
	expect(net.text).not.toMatch(/wrong|tmp|\+mine/);
	execFileSync("git", ["apply", "--check"], { cwd: box.project, input: net.bytes });
	expect((await box.piw("diff last --stat")).text).toBe(
		" Café.md  +1  -0\n a.txt    +1  -1\n b.txt    +1  -0\n3 files changed, 3 lines added, 1 removed.",
	);
	expect(box.git("count-objects")).toBe(objects);

	const { choose } = box.host.operations({ by: "person" });
	expect(await choose({ run: "last", task: "one", take: false })).toMatchObject([
		{ key: "one.main", taken: false },
		{ taken: true },
		{ key: "fix.main", taken: false, leftWith: "one.main" },
		{ taken: true },
	]);
	expect(pathsOf(await box.piw("diff last --task one"))).toEqual(["a.txt", "tmp.txt"]);
	await box.runIdOf("rerun last");
	expect(pathsOf(await box.piw("diff last"))).toEqual(["Café.md", "b.txt"]);
	expect((await box.piw("apply last")).text).toContain("Left out, as you chose: one.main");
	expect([box.read("a.txt"), box.read("b.txt")]).toEqual(["a\n", "b\nmine\n2\n"]);
	await choose({ run: "last", task: "one", take: true });
	await box.piw("apply last");
	expect(box.read("a.txt")).toBe("right\n");
});

it("leaves out excluded files, and describes the rest in the commit", async () => {
	const move = writes("move", {}, { shell: "mv old.txt new.txt" });
	const box = await useRepository([...CHAIN, move], { "old.txt": "some\nlines\n" });
	await box.runIdOf(["run", "edit", "Use log.info everywhere. Keep the\r\nformat."]);
	const slip = await box.piw("apply last --exclude A.txt");
	expect([slip.exitCode, box.git("status", "--short")]).toEqual([2, ""]);
	expect((await box.piw("apply last --message Mine")).text).toContain("without --branch");
	const flags = ["./b.txt", "Cafe\u0301.md", "new.*"].flatMap((path) => ["--exclude", path]);
	expect(pathsOf(await box.piw(["diff", "last", ...flags]))).toEqual(["a.txt"]);
	const { data } = await box.piw(["apply", "last", "--branch", "part", ...flags]);
	expect(box.git("diff", "--name-only", "main", "part")).toBe("a.txt\n");
	expect(box.git("log", "-1", "--format=%B", "part").split("\n\n").slice(0, 4)).toEqual([
		"Use log.info everywhere",
		"Use log.info everywhere. Keep the\nformat.",
		"- one.main: Used log.\n- fix.main: ok",
		`Made by edit, in run ${data.runId}.`,
	]);
	await box.piw(["apply", "last", "--branch", "part", "--message", "The rest"]);
	expect(box.git("show", "--format=%s", "--name-only", "part", "--", "*.txt")).toBe(
		"The rest\n\nb.txt\nnew.txt\n",
	);
});

it("discards a run's changes, but none that another run still has", async () => {
	const nested = { shell: "git init -q lib && echo work > lib/file" };
	const stages = (text) => [
		writes("same", { "a.txt": "1\n" }),
		writes("own", { "b.txt": text }, nested),
	];
	const box = await useRepository(stages("old\n"));
	const first = await box.runIdOf("run edit go");
	const { keptAt } = (await box.piw("diff last")).data.tasks[1];
	await box.define([...stages("new\n"), writes("broken", { half: "" }, { failWhile: "a.txt" })]);
	const second = await box.runIdOf("rerun last");
	expect((await box.piw(`discard ${first}`, { by: "model" })).exitCode).toBe(2);
	await box.piw(`discard ${first}`, { confirm: async () => false });
	expect(box.branches()).toHaveLength(4);

	expect((await box.piw(`discard ${first}`)).text).toContain(`Run ${second} still has`);
	expect(existsSync(keptAt)).toBe(false);
	expect((await box.piw(`apply ${first}`)).text).toContain("were discarded");
	expect(pathsOf(await box.piw(`diff ${second}`))).toEqual(["a.txt", "b.txt"]);

	await box.piw(`discard ${second}`);
	expect((await box.piw(`resume ${second}`)).text).toContain("were discarded");
	expect([box.branches(), box.git("status", "--short", "*.txt")]).toEqual([[], ""]);
	expect((await box.piw("prune --unfinished --yes")).data.remove).toHaveLength(2);
	expect(box.git("for-each-ref", "refs/piw")).toBe("");
});

it("names a script's changes by their labels", async () => {
	const source = `export const meta = { name: "s", description: "" };
		await shell("echo 1 > a.txt", { label: "my edit", isolation: "worktree", keepChanges: true });`;
	const box = await useRepository([], { "s.js": source });
	await box.runIdOf("run s.js");
	expect((await box.piw("diff last --files")).text).toBe("my edit  a.txt");
	await box.host.operations({ by: "person" }).choose({ run: "last", task: "my edit", take: false });
	await box.piw("diff last");
	expect(box.logged.at(-1)).toContain("Left out, as you chose: my edit.");
});
