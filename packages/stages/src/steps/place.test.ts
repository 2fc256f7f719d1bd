import { appendFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { changedSince } from "@piw/tasks/internal";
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

it("calls a helper again when its set-up changes", async () => {
	const stages = (worktreeSetup) => spec([helper("test", "./h.mjs", { worktreeSetup })]);
	const flow = setUp(stages("npm ci"), {}, { files: { "./h.mjs": "export default () => 1;" } });
	const { runId } = await flow.run();
	flow.write(SPEC, stages("npm ci && npm run build"));
	expect(taskOf(await flow.rerun(runId), "test.main").reused).toBeFalsy();
});

it("asks an agent again when an AGENTS.md above its folder changes", async () => {
	const files = { "AGENTS.md": "Old rules.", "app/src/a.txt": "" };
	const flow = setUp(spec([single("look", { cwd: "app/src" })]), {}, { files });
	flow.worker.search = async () => undefined;
	const { runId } = await flow.run();
	flow.write("AGENTS.md", "New rules.");
	await flow.rerun(runId);
	expect(flow.asked()).toEqual(["look.main"]);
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

it("gives a helper that was cut short a worktree without what it had written", async () => {
	const code = `import * as fs from "node:fs";
		export default async ({ context: { cwd, signal }, options: { mark } }) => {
			fs.appendFileSync(cwd + "/log.txt", "x");
			if (!fs.existsSync(mark)) {
				const stopped = new Promise((resolve) => signal.addEventListener("abort", resolve));
				fs.writeFileSync(mark, "");
				await stopped;
			}
			return { log: fs.readFileSync(cwd + "/log.txt", "utf8") };
		};`;
	const flow = setUp(spec([single("unused")]), {}, { files: { "./h.mjs": code } });
	const mark = join(flow.cwd, ".git/mark");
	const support = { uses: "./h.mjs", options: { mark } };
	flow.write(SPEC, spec([{ id: "h", support, worktreePolicy: "on" }]));
	flow.initGit();
	const { runId, done } = await flow.start();
	await expect.poll(() => existsSync(mark)).toBe(true);
	await flow.engine.stop(runId);
	await done;
	expect((await flow.resume(runId)).finalOutput.log).toBe("x");
});

it("does not pay again for an answer whose changes could not be saved at first", async () => {
	const edit = ({ settings }) => writeFileSync(join(settings.cwd, "work.dat"), "done");
	const files = { ".gitattributes": "*.dat filter=broken" };
	const flow = setUp(spec([single("edit", { agent: "editor" })]), { edit }, { files });
	flow.initGit();
	flow.git("config", "filter.broken.required", "true");
	const failed = await flow.run();
	expect(taskOf(failed, "edit.main").statusDetail).toBe("worktree_failed");
	flow.git("config", "--remove-section", "filter.broken");
	const { status, runId } = await flow.resume(failed.runId);
	expect([status, flow.asked()]).toEqual(["completed", []]);
	expect(flow.git("show", `refs/piw/${runId}/task/task-1:work.dat`)).toBe("done");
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

it("shows the net diff of earlier stages and loop steps, with a tool for what does not fit", async () => {
	const write = (name, text) => (request) => writeFileSync(join(request.settings.cwd, name), text);
	const steps = [single("edit", { agent: "editor" }), single("review", { diff: true })];
	const until = { stage: "review", path: "$.digest", exists: true };
	const stages = [
		single("draft", { agent: "editor" }),
		{ id: "fix", type: "loop", maxRounds: 1, until, stages: steps },
		helper("count", "./count.mjs", { diff: true }),
	];
	const script = {
		draft: write("a.txt", "a draft\n"),
		"fix.edit": write("a.txt", `${"final\n".repeat(10_000)}the end\n`),
		"fix.review": async ({ call }) => ({ rest: (await call("workflow_diff", { page: 2 })).text }),
	};
	const files = {
		"./count.mjs": "export default ({ context }) => context.diff.match(/^\\+final/gm).length;",
	};
	const flow = setUp(spec(stages), script, { files });
	flow.initGit();
	const { runId, finalOutput } = await flow.run();
	expect(flow.prompt("fix.r01.review")).toMatch(
		/\+final\n[\s\S]*page 1 of 2[\s\S]*a\.txt \(\+10001 -0\)/,
	);
	expect(flow.prompt("fix.r01.review")).not.toContain("a draft");
	expect(flow.engine.runs.task(runId, "fix.r01.review").output.control.rest).toContain("+the end");
	expect(finalOutput.value).toBe(10_000);
});

it("has readers see the commit that a helper names, and rechecks what they read there", async () => {
	const files = {
		"a.txt": "main",
		".gitattributes": "a.txt filter=upper",
		"./head.mjs": `import { readFileSync } from "node:fs";
			export default ({ context }) => ({ items: [{ id: "a" }, { id: "b" }], change: { head: readFileSync(context.cwd + "/.git/wanted", "utf8") } });`,
	};
	const stages = [
		{ id: "diff", support: { uses: "./head.mjs", reuse: false } },
		fanOut("review", "diff"),
		single("own", { from: "diff", worktreeBase: "checkout" }),
	];
	const seen = {};
	async function read({ key, settings, beforeTool }) {
		const path = join(settings.cwd, key === "review.b" ? ".gitattributes" : "a.txt");
		await beforeTool({ name: "read", path, input: {} });
		seen[key] = [readFileSync(path, "utf8"), settings.cwd];
	}
	const flow = setUp(spec(stages), { review: read, own: read }, { files });
	flow.worker.search = async () => undefined;
	flow.initGit();
	flow.git("config", "filter.upper.smudge", "tr a-z A-Z");
	const commit = (text) => {
		flow.write("a.txt", text);
		flow.git("commit", "-qm", text, "a.txt");
		flow.write(".git/wanted", flow.git("rev-parse", "HEAD").trim());
		flow.write("a.txt", "mine");
	};
	commit("first");
	const { runId, tasks } = await flow.run();
	expect([seen["review.a"][0], seen["own.main"][0]]).toEqual(["first", "mine"]);
	expect(seen["review.b"][1]).toBe(seen["review.a"][1]);
	expect(existsSync(seen["review.a"][1])).toBe(false);
	expect(flow.git("for-each-ref", "refs/piw")).toBe("");
	const done = tasks
		.filter(({ model }) => model)
		.map(({ taskId }) => flow.engine.runs.task(runId, taskId));
	expect(changedSince(flow.cwd, done).paths).toEqual([]);

	commit("second");
	await flow.rerun(runId);
	expect(flow.asked().filter((key) => key !== "own.main")).toEqual(["review.a"]);
	expect(seen["review.a"][0]).toBe("second");
});
