import { appendFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { fanOut, helper, SPEC, single, spec } from "../project.fixture.ts";
import { forever, items, setUp, taskOf } from "../run.fixture.ts";

it("gives each writer a branch, and a later stage their combined changes", async () => {
	const files = {
		"./list.mjs": `import { readdirSync } from "node:fs";
			export default ({ context }) => ({ files: readdirSync(context.cwd).filter((name) => name.endsWith(".txt")) });`,
	};
	const stages = [
		single("plan"),
		fanOut("edit", "plan", { agent: "editor" }),
		helper("test", "./list.mjs", { worktreeBase: "upstream", worktreeSetup: "touch ready.txt" }),
	];
	const edit = ({ key, settings }) =>
		void (key === "edit.idle" || writeFileSync(join(settings.cwd, `${key}.txt`), key));
	const flow = setUp(spec(stages), { plan: items("a", "b", "idle"), edit }, { files });
	flow.initGit();
	const { finalOutput } = await flow.run();
	expect(finalOutput.files).toEqual(["edit.a.txt", "edit.b.txt", "ready.txt"]);
	expect(finalOutput.worktrees.map(({ key }) => key)).toEqual(["edit.a", "edit.b"]);

	expect(flow.git("show", `${finalOutput.worktrees[1].branch}:edit.b.txt`)).toBe("edit.b");
	expect(flow.git("status", "--porcelain")).toBe("");
	expect(flow.requests[0].settings.cwd).toBe(flow.cwd);
});

it("fails outside git before anything is spent, unless the policy is off", async () => {
	const flow = setUp(spec([single("plan"), single("edit", { agent: "editor" })]));
	const view = await flow.run();
	expect([view.status, taskOf(view, "edit.main").statusDetail, flow.asked()]).toEqual([
		"failed",
		"worktree_failed",
		[],
	]);
	flow.write(SPEC, spec([single("edit", { agent: "editor", worktreePolicy: "off" })]));
	expect((await flow.run()).status).toBe("completed");
});

it("commits a failed task's changes", async () => {
	const flow = setUp(spec([single("edit", { agent: "editor" })]), {
		edit({ settings }) {
			writeFileSync(join(settings.cwd, "half.txt"), "half");
			throw new Error("Boom.");
		},
	});
	flow.initGit();
	const { runId } = await flow.run();
	expect(flow.git("show", `refs/piw/${runId}/task/task-1:half.txt`)).toBe("half");
});

it.each(["resume", "rerun"])(
	"shares one worktree across a loop's steps and a %s",
	async (again) => {
		const log = ({ settings }) => join(settings.cwd, "log.txt");
		const stages = [single("edit", { agent: "editor" }), single("check")];
		const flow = setUp(
			spec([
				{
					id: "fix",
					type: "loop",
					maxRounds: 4,
					until: { stage: "check", path: "$.log", equals: "xx" },
					stages,
				},
			]),
			{
				"fix.edit": (request) => appendFileSync(log(request), "x"),
				"fix.check": (request) => ({ log: readFileSync(log(request), "utf8") }),
				"fix.r02.edit": forever,
			},
		);
		flow.initGit();
		const { runId, done } = await flow.start();
		await expect.poll(flow.asked).toContain("fix.r02.edit");
		await flow.engine.stop(runId);
		await done;
		delete flow.script["fix.r02.edit"];
		const { finalOutput } = await flow[again](runId);
		expect(flow.asked()).toEqual(["fix.r02.edit", "fix.r02.check"]);
		expect(flow.git("show", `${finalOutput.worktrees.at(-1).branch}:log.txt`)).toBe("xx");
		expect(existsSync(flow.requests[0].settings.cwd)).toBe(false);
	},
);
