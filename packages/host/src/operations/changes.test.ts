import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { graphFile, spec } from "../host.fixture.ts";
import { useRepository, WRITER, writes } from "./repository.fixture.ts";

const keysOf = ({ data }) => data.tasks.map(({ key }) => key);

describe("diff", () => {
	it("gives git the exact patch and a terminal a safe one, without uncommitted files", async () => {
		const text = "\tcafé\r\n\x1b]0;title\x07\n";
		const box = await useRepository([writes("one", { "a.txt": text, "nul.bin": "\0\x01" })]);
		await box.write({ "b.txt": "mine\n", "secret.txt": "mine\n" });
		await box.runIdOf("run edit go");
		const result = await box.piw("diff last");
		expect(result.text).toContain("+    café");
		expect(result.text).not.toMatch(/mine|\p{Cc}\]/u);
		execFileSync("git", ["apply"], { cwd: box.project, input: result.bytes, stdio: "pipe" });
		expect([box.read("a.txt"), box.read("nul.bin")]).toEqual([text, "\0\x01"]);
		expect((await box.piw("diff last --files")).text).toBe("one.main  a.txt\none.main  nul.bin");
	});

	it("cuts a long patch short in Pi, and says where the rest is", async () => {
		const box = await useRepository(
			[writes("one", { "a.txt": "x\n".repeat(900) })],
			{},
			"/workflow",
		);
		const runId = await box.runIdOf("run edit go");
		const lines = (await box.piw("diff last")).text.split("\n");
		expect([lines.length, lines.at(-1)]).toEqual([
			401,
			expect.stringContaining(`piw diff ${runId}`),
		]);
	});

	it("explains a run that has no branches, and a branch that is gone", async () => {
		const graph = { "workflows/g.workflow.ts": graphFile("g") };
		const box = await useRepository([writes("one", { "a.txt": "1\n" })], graph);
		await box.runIdOf("run g");
		expect((await box.piw("diff last")).text).toContain("is a graph run");
		await box.runIdOf("run edit go");
		for (const ref of box.branches()) box.git("update-ref", "-d", ref);
		expect((await box.piw("diff last")).exitCode).toBe(1);
		expect(box.logged.at(-1)).toContain("The branch of one.main is gone");
		expect(await box.piw("apply last")).toMatchObject({
			exitCode: 1,
			data: { tasks: [{ status: "missing" }] },
		});
	});
});

describe("apply", () => {
	it("takes completed tasks only, lists conflicts, and can be repeated", async () => {
		const box = await useRepository([
			writes("one", { "a.txt": "1\n" }),
			writes("two", { "a.txt": "2\n", "new.txt": "2\n" }),
			writes("three", { "b.txt": "3\n" }),
			writes("broken", { "half.txt": "" }, { failWhile: "a.txt" }),
		]);
		await box.runIdOf("run edit go");
		for (const by of ["model", "schedule"]) {
			expect((await box.piw("apply last", { by })).text).toContain("Only a person");
		}
		expect((await box.piw("apply last --task broken.main")).text).toContain(
			"is failed, not completed",
		);
		expect((await box.piw("apply last --task three.man")).text).toContain(
			'Did you mean "three.main"?',
		);
		expect((await box.piw("apply last --branch main")).exitCode).toBe(2);
		expect(keysOf(await box.piw("apply last --task three"))).toEqual(["three.main"]);
		expect(box.git("status", "--short")).toBe(" M b.txt\n");

		const refused = await box.piw("apply last");
		expect([refused.exitCode, box.git("status", "--short")]).toEqual([2, " M b.txt\n"]);
		expect(refused.text).toMatch(/failed, so .* nothing was applied.*--task <key>.*--force/s);

		const first = await box.piw("apply last --force");
		expect(first.exitCode).toBe(1);
		expect(first.text).toMatch(
			/Applied 1 task.*Already there: 1.*two\.main {2}a\.txt.*3 of 4 tasks/s,
		);
		expect((await box.piw("apply last --force")).text).toContain("Applied nothing");
		expect([box.git("status", "--short"), box.read("a.txt")]).toEqual([
			" M a.txt\n M b.txt\n",
			"1\n",
		]);
	});

	it("refuses a run whose failure is hidden by a block", async () => {
		const dynamic = { uses: "./lead.mjs", permissions: { approval: "ask" } };
		const box = await useRepository(
			[
				writes("one", { "a.txt": "1\n" }),
				writes("test", {}, { failWhile: "a.txt" }),
				{ id: "stuck", after: ["one"], type: "dynamic", dynamic },
			],
			{ "workflows/edit/lead.mjs": "export default () => ({});" },
		);
		expect((await box.piw("run edit go")).data.status).toBe("blocked");
		expect((await box.piw("apply last")).text).toContain("is blocked, so");
		expect(box.read("a.txt")).toBe("a\n");
	});

	it("takes a rerun's reused tasks and nested runs, and not what it replaced", async () => {
		const dynamic = { uses: "./lead.mjs", workflows: { sub: { uses: "./sub/spec.json" } } };
		const stages = (text) => [
			writes("same", { "a.txt": "1\n" }),
			writes("redone", { [`${text}.txt`]: text }),
			{ id: "lead", after: [], type: "dynamic", dynamic },
		];
		const box = await useRepository(stages("old"), {
			"workflows/edit/lead.mjs": `export default async (ctx) => { await ctx.workflow("sub", "Go."); return { control: { digest: "ok" } }; };`,
			"workflows/edit/sub/spec.json": spec([writes("inner", { "b.txt": "nested\n" })]),
			"workflows/edit/sub/write.mjs": WRITER,
		});
		const first = await box.runIdOf("run edit go");
		await box.define(stages("new"));
		const { data: rerun } = await box.piw("rerun last");
		expect(rerun.tasks.filter(({ reused }) => reused).map(({ key }) => key)).toEqual([
			"same.main",
			"lead.sub#1",
		]);
		const applied = await box.piw("apply last --branch all");
		expect(keysOf(applied)).toEqual(["same.main", "redone.main", "lead.sub#1/inner.main"]);
		expect(box.git("diff", "--name-only", "main", "all")).toBe("a.txt\nb.txt\nnew.txt\n");

		const { runId } = box.host.engine.runs
			.list()
			.find(({ parentRunId, relation }) => parentRunId === first && relation === "nested");
		await box.define([writes("forger", {}, { control: { schema: "nested-workflow-v1", runId } })]);
		await box.runIdOf("run edit go");
		expect(keysOf(await box.piw("diff last"))).toEqual([]);
	});

	it("takes a loop as one change, and only by name before it has ended", async () => {
		const step = (...args) => ({ ...writes(...args), after: undefined });
		const loop = {
			id: "fix",
			type: "loop",
			maxRounds: 2,
			until: { stage: "check", path: "$.done", equals: true },
			stages: [
				step("edit", { "a.txt": "1\n" }),
				step("check", { "b.txt": "2\n" }, { failWhile: "stop", control: { done: true } }),
			],
		};
		const box = await useRepository([loop]);
		await box.runIdOf("run edit go");
		expect((await box.piw("diff last")).data.tasks).toMatchObject([{ files: ["a.txt", "b.txt"] }]);

		const failing = { schemaVersion: 1, artifactGraph: { failFast: true, stages: [loop] } };
		await box.write({ stop: "", "workflows/edit/spec.json": failing });
		await box.runIdOf("run edit go");
		expect((await box.piw("apply last --force")).text).toContain(
			"has not ended, so it is left out",
		);
		expect(box.read("a.txt")).toBe("a\n");
		expect((await box.piw("apply last --task fix")).text).toContain("Applied 1 task");
	});

	it("says where work in a nested repository is, and prune leaves it there", async () => {
		const shell = "git init -q lib && echo work > lib/file";
		const box = await useRepository([writes("one", { "a.txt": "1\n" }, { shell })]);
		await box.runIdOf("run edit go");
		const { data, text } = await box.piw("apply last --branch all");
		expect(text).toContain(`It is in ${data.tasks[0].keptAt}`);
		expect((await box.piw("prune last --yes")).text).toContain("has work that no branch holds");
		expect(existsSync(join(data.tasks[0].keptAt, "lib/file"))).toBe(true);
	});
});
