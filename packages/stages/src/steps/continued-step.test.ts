import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { fanOut, single, spec } from "../project.fixture.ts";
import { earlyItems, forever, items, setUp, taskOf } from "../run.fixture.ts";

const log = ({ settings }) => join(settings.cwd, "log.txt");

async function stopWhen(flow, isThere) {
	const { runId, done } = await flow.start();
	await expect.poll(isThere).toBe(true);
	await flow.engine.stop(runId);
	await done;
	return runId;
}

const loop = {
	id: "fix",
	type: "loop",
	maxRounds: 2,
	until: { stage: "check", path: "$.done", equals: true },
	stages: [single("edit", { agent: "editor" }), single("check")],
};

it.each([
	[
		"keeps its edits when it goes on",
		single("edit", { agent: "editor" }),
		"edit.main",
		"stop",
		"ab",
	],
	[
		"loses them when it starts afresh",
		single("edit", { agent: "editor" }),
		"edit.main",
		"fail",
		"b",
	],
	["keeps them in a loop", loop, "fix.r02.edit", "stop", "1ab"],
	["loses only its own in a loop", loop, "fix.r02.edit", "fail", "1b"],
])("a writer %s", async (_what, stage, key, how, expected) => {
	let hasWritten = false;
	const flow = setUp(spec([stage]), {
		"fix.r01.edit": (request) => appendFileSync(log(request), "1"),
		"fix.r02.check": { done: true },
		[key](request) {
			appendFileSync(log(request), "a");
			hasWritten = true;
			if (how === "fail") throw new Error("Refused.");
			return forever();
		},
	});
	flow.initGit();
	const runId = how === "stop" ? await stopWhen(flow, () => hasWritten) : (await flow.run()).runId;
	let seen = "";
	flow.script[key] = (request) => {
		appendFileSync(log(request), "b");
		seen = readFileSync(log(request), "utf8");
		return {};
	};
	const { finalOutput } = await flow.resume(runId);
	expect(seen).toBe(expected);
	expect(flow.git("show", `${finalOutput.worktrees.at(-1).branch}:log.txt`)).toBe(expected);
});

it.each([
	["goes on while its edits are there", false, 2],
	["starts afresh if they are gone", true, 1],
])("a writer %s", async (_what, areGone, turn) => {
	let hasWritten = false;
	const flow = setUp(spec([single("edit", { agent: "editor" })]), {
		edit(request) {
			const toolCalls = [{ id: "", name: "write", input: { path: "log.txt" } }];
			request.record({ role: "assistant", text: "", toolCalls });
			appendFileSync(log(request), "a");
			request.record({ role: "tool", name: "write", text: "Written." });
			hasWritten = true;
			return forever();
		},
	});
	flow.initGit();
	const runId = await stopWhen(flow, () => hasWritten);
	if (areGone) flow.git("update-ref", "-d", `refs/piw/${runId}/task/task-1`);
	flow.script.edit = {};
	expect((await flow.resume(runId)).status).toBe("completed");
	expect(flow.requests).toMatchObject([{ turn }]);
});

it("keeps a task's read ledger, its count of repairs and the items that it published", async () => {
	const rule = { source: "a", artifact: "analysis", count: 1 };
	const stages = [
		single("a"),
		{
			...single("b"),
			type: "reduce",
			from: "a",
			inputPolicy: { requiredReads: [rule] },
			output: { partial: { paths: ["$.items"] } },
		},
		fanOut("c", "b", { from: { source: "b", path: "$.items", streaming: { enabled: true } } }),
	];
	const flow = setUp(spec(stages), {
		async b({ turn, call, say }) {
			if (turn > 1) return forever();
			await call("workflow_artifact", { action: "read", source: "a", artifact: "analysis" });
			say(earlyItems(items("x")));
			return `${earlyItems(items("x"))} No answer.`;
		},
	});
	const isDone = () =>
		flow.engine.runs.view(flow.engine.runs.resolve("last")).counts.completed === 2;
	const runId = await stopWhen(flow, () => isDone() && flow.asked().length === 4);

	flow.script.b = items("x");
	const view = await flow.resume(runId);
	expect([view.status, flow.asked()]).toEqual(["completed", ["b.main"]]);
	expect(flow.requests[0].turn).toBe(2);
	const { artifacts } = flow.engine.runs.task(runId, "b.main");
	expect(artifacts["read-ledger.jsonl"].trim().split("\n")).toHaveLength(1);
});

it("goes on with another model, and redoes nothing for it", async () => {
	const flow = setUp(
		spec([single("a", { model: "test/own" }), single("b", { model: "test/own" })]),
		{
			b: ({ turn }) => (turn > 1 ? forever() : "No answer."),
		},
	);
	const runId = await stopWhen(flow, () => flow.asked().length === 3);
	// The run's own model is gone for good.
	const { check } = flow.worker;
	flow.worker.check = (settings) =>
		check(settings.model === "test/own" ? { model: "missing" } : settings);
	flow.script.b = {};
	const view = await flow.resume(runId, { model: "test/other" });
	expect(flow.requests).toMatchObject([
		{ key: "b.main", turn: 2, settings: { model: "test/other" } },
	]);
	expect([taskOf(view, "a.main").model, taskOf(view, "b.main").model]).toEqual([
		"test/own",
		"test/other",
	]);
});

it("holds an agent to the maxTurns in its file", async () => {
	const files = {
		".pi/agents/brief.md": "---\ntools: read\nreadOnly: true\nmaxTurns: 2\n---\nBe brief.",
	};
	const flow = setUp(spec([single("a", { agent: "brief" })]), { a: "No answer." }, { files });
	expect(taskOf(await flow.run(), "a.main").statusDetail).toBe("max_turns");
	expect(flow.requests).toHaveLength(2);
});
