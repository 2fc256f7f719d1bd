import { existsSync } from "node:fs";
import { join } from "node:path";
import { createRunWorktrees } from "@piw/stages";
import { describe, expect, it } from "vitest";
import { graphFile, HELD, helperBundle, useHost } from "../host.fixture.ts";
import { worktreesDirOf } from "../project/project-id.ts";
import { useRepository, writes } from "./repository.fixture.ts";

const idsOf = (rows) => rows.map(({ runId }) => runId);
const whyOf = ({ data }) => Object.fromEntries(data.keep.map(({ runId, why }) => [runId, why]));
const left = (box) => idsOf(box.host.engine.runs.list());

describe("prune", () => {
	it("removes nothing without a person's word, and then only what they were shown", async () => {
		const box = await useHost(helperBundle("job"));
		const { runId } = (await box.piw("run job go")).data;
		const folder = join(box.project, ".pi/workflows", runId);
		expect((await box.piw("prune")).text).toMatch(/Would remove 1 run.*add --yes/s);
		await box.piw("prune", { confirm: async () => false });
		await box.piw("prune --json", { confirm: async () => true });
		await box.piw("prune", { by: "model", confirm: async () => true });
		expect((await box.piw("prune --yes", { by: "model" })).exitCode).toBe(2);
		expect((await box.piw("prune --older-than 1 --yes")).text).toContain("too recent");
		expect([left(box), existsSync(folder)]).toEqual([[runId], true]);

		let later: string | undefined;
		const confirm = async () => {
			later = (await box.piw("run job go")).data.runId;
			return true;
		};
		expect((await box.piw("prune", { confirm })).text).toContain("Removed 1 run");
		expect([left(box), existsSync(folder)]).toEqual([[later], false]);
		expect((await box.piw("validate job")).exitCode).toBe(0);
	});

	it("keeps a live run always, and one that can go on or has news unless asked", async () => {
		const box = await useHost({
			...helperBundle("job"),
			"workflows/held.workflow.ts": HELD,
			"workflows/bad.workflow.ts": graphFile("bad", "throw new Error('No.');"),
		});
		const failed = (await box.piw("run bad")).data.runId;
		const unheard = (await box.piw("run job go", { conversationId: "away" })).data.runId;
		const live = (await box.start("run held")).data.runId;
		expect(whyOf(await box.piw("prune --yes"))).toEqual({
			[live]: "it is running",
			[unheard]: expect.stringContaining("has not had the result"),
			[failed]: expect.stringContaining("can still go on"),
		});
		await box.piw(`prune ${live} --yes`);
		await box.piw(`prune ${failed} --yes`);
		expect(left(box)).toEqual([live, unheard]);
		await box.piw("prune --unfinished --yes");
		expect(left(box)).toEqual([live]);
	});

	it("keeps unmerged branches, and all that a kept rerun reused", async () => {
		const box = await useRepository([writes("one", { "a.txt": "1\n" })]);
		const first = await box.runIdOf("run edit go");
		const second = await box.runIdOf("rerun last");
		await box.piw("apply last");
		expect(whyOf(await box.piw("prune --yes"))).toEqual({
			[first]: "it has 1 unmerged branch",
			[second]: "it has 1 unmerged branch",
		});
		expect(whyOf(await box.piw("prune last --yes"))).toEqual({
			[second]: "it has 1 unmerged branch",
		});

		await box.define([
			writes("one", { "a.txt": "1\n" }),
			writes("two", {}, { failWhile: "a.txt" }),
		]);
		const third = await box.runIdOf("rerun last");
		box.git("commit", "-qam", "Take it");
		expect(whyOf(await box.piw("prune --yes"))).toMatchObject({
			[first]: `${second} depends on it`,
		});
		await box.piw(`prune ${first} --yes`);
		expect([left(box), box.branches().length]).toEqual([[third, second, first], 1]);

		await box.piw("prune --unfinished --yes");
		expect([left(box), box.branches()]).toEqual([[], []]);
		expect(box.git("for-each-ref", "refs/piw")).toBe("");
	});

	it("commits the work in a checkout that a dead owner left, and keeps its branch", async () => {
		const box = await useRepository([writes("one", {})]);
		const runId = await box.runIdOf("run edit go");
		const directory = worktreesDirOf({ cwd: box.project, agentDir: box.agentDir });
		const { path, branch } = await createRunWorktrees({ cwd: box.project, runId, directory }).open(
			"task-9",
		);
		await box.write({ [join(path, "a.txt")]: "paid for\n" });
		expect((await box.piw("prune")).data.abandoned).toEqual([runId]);
		expect(whyOf(await box.piw("prune --yes"))).toEqual({ [runId]: "it has 1 unmerged branch" });
		expect([existsSync(path), box.git("show", `${branch}:a.txt`)]).toEqual([false, "paid for\n"]);
	});
});
