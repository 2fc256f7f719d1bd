import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { DIAMOND, fanOut, helper, nestedTwice, reduce, single, spec } from "../project.fixture.ts";
import {
	answer,
	earlyItems,
	forever,
	items,
	setUp,
	sourcesIn,
	statuses,
	taskOf,
} from "../run.fixture.ts";

const fail = () => {
	throw new Error("Boom.");
};
const ECHO = {
	"./echo.mjs":
		"export default ({ sources, context }) => ({ names: Object.keys(sources), statuses: context.sourceStatuses });",
};

describe("order and sources", () => {
	it("runs a diamond and a dag, giving each task only what its edges say", async () => {
		const flow = setUp(DIAMOND, {
			plan: items("A b!", "c"),
			"analysis.final": { summary: "All well." },
			async report({ call }) {
				const read = {
					action: "read",
					source: "analysis.final",
					artifact: "control",
					path: "$.summary",
					maxChars: 4000,
				};
				return { digest: JSON.parse((await call("workflow_artifact", read)).text).value };
			},
		});
		const view = await flow.run();
		expect(view).toMatchObject({ status: "completed", finalOutput: { digest: "All well." } });
		expect(
			Object.fromEntries(flow.requests.map(({ key, text }) => [key, sourcesIn(text)])),
		).toEqual({
			"plan.main": [],
			"scan.a-b": ["plan"],
			"scan.c": ["plan"],
			"review.main": [],
			"merge.main": ["scan", "scan.c", "review"],
			"analysis.scan.main": ["merge"],
			"analysis.review.main": [],
			"analysis.final.main": ["analysis.scan", "analysis.review"],
			"report.main": ["analysis.final"],
		});
		expect(flow.prompt("plan.main")).toContain("# Task\n\nThe task.");
		expect(flow.prompt("analysis.final.main")).toContain("in your control: $.summary.");
		expect(flow.prompt("merge.main")).not.toContain("The task.");
	});

	it("chains a stage with no edges to the one before, and runs roots side by side", async () => {
		const both = Promise.withResolvers();
		const flow = setUp(spec([single("a"), single("b", { after: [] }), single("c")]), {
			a: () => both.promise,
			b: () => both.resolve({}),
		});
		await flow.run();
		expect(sourcesIn(flow.prompt("c.main"))).toEqual(["b"]);
	});

	it("skips what needs a failed task, while a partial stage still delivers", async () => {
		const stages = [
			single("plan"),
			fanOut("check", "plan"),
			reduce("strict", "check"),
			helper("lenient", "./echo.mjs", { from: "check", sourcePolicy: "partial" }),
		];
		const view = await setUp(
			spec(stages),
			{ plan: items("a", "b", "c"), "check.b": fail },
			{ files: ECHO },
		).run();
		expect(view.status).toBe("failed");
		expect(view.reason.message).toMatch(/^2 of 3 tasks in check completed\. check\.b: .*Boom/);
		expect(taskOf(view, "strict.main").statusDetail).toBe("skipped_after_dependency_failure");
		expect(view.finalOutput.names).toEqual(["check", "check.c"]);
		expect(view.finalOutput.statuses[1]).toMatchObject({
			specId: "check.b",
			status: "failed",
			errorType: "model_failure",
		});
	});

	it("counts a stage that its condition skips as a success with no source", async () => {
		const when = (equals) => ({ any: [{ stage: "triage", path: "$.risk", equals }] });
		const flow = setUp(
			spec([
				single("triage"),
				{ id: "deep", type: "dag", when: when("high"), stages: [single("a"), reduce("b", "a")] },
				single("quick", { from: "triage", when: when("low") }),
				reduce("report", ["deep", "quick"], { inputPolicy: { requiredReads: ["deep.b.control"] } }),
				single("alarm", { when: when("high") }),
			]),
			{ triage: { risk: "low" }, report: { digest: "Report." } },
		);
		expect(await flow.run()).toMatchObject({
			status: "completed",
			finalOutput: { digest: "Report." },
		});
		expect(flow.asked()).toEqual(["triage.main", "quick.main", "report.main"]);
		expect(sourcesIn(flow.prompt("report.main"))).toEqual(["quick"]);
	});

	it("fails a task that outlasts maxRuntimeMs", async () => {
		const stages = [
			single("a", { maxRuntimeMs: 5 }),
			helper("b", "./echo.mjs", { sourcePolicy: "partial" }),
		];
		const view = await setUp(spec(stages), { a: forever }, { files: ECHO }).run();
		expect(view.finalOutput.statuses).toMatchObject([{ status: "failed", errorType: "timeout" }]);
	});
});

describe("foreach", () => {
	const FLOW = [single("plan"), fanOut("check", "plan"), reduce("sum", "check")];

	it("puts each item in as it is, and numbers those with no usable id", async () => {
		const flow = setUp(spec(FLOW), {
			plan: { items: ["$& $1", { id: "item" }, { id: "日本" }, 7] },
		});
		await flow.run();
		expect(flow.asked().slice(1, -1)).toEqual(
			["001", "002", "003", "004"].map((n) => `check.item-${n}`),
		);
		expect(flow.prompt("check.item-001")).toContain("Check $& $1.");
		expect(flow.prompt("check.item-002")).toContain('Check {"id":"item"}.');
	});

	it("goes on after an empty array", async () => {
		const flow = setUp(spec(FLOW), { plan: items() });
		expect((await flow.run()).status).toBe("completed");
		expect(flow.asked()).toEqual(["plan.main", "sum.main"]);
	});

	it("joins the arrays of several source tasks", async () => {
		const flow = setUp(spec([...FLOW.slice(0, 2), fanOut("again", "check")]), {
			plan: items("a", "b"),
			check: ({ key }) => items(`${key.at(-1)}1`, `${key.at(-1)}2`),
		});
		await flow.run();
		expect(flow.asked().slice(3)).toEqual(["again.a1", "again.a2", "again.b1", "again.b2"]);
	});

	it.each([
		[items("a", "a"), "twice"],
		[items("a", "b", "c"), "maxItems is 2"],
		[{ item: [] }, 'Did you mean "$.item"?'],
	])("blocks on %j and starts no item", async (plan, message) => {
		const flow = setUp(spec([single("plan"), fanOut("check", "plan", { maxItems: 2 })]), { plan });
		expect(await flow.run()).toMatchObject({
			status: "blocked",
			reason: { code: "foreach_expansion_blocked", message: expect.stringContaining(message) },
		});
		expect(flow.asked()).toEqual(["plan.main"]);
	});

	it("keeps to its width", async () => {
		let [now, most] = [0, 0];
		const check = async () => {
			most = Math.max(most, ++now);
			await new Promise(setImmediate);
			now--;
		};
		await setUp(spec([single("plan"), fanOut("check", "plan", { maxConcurrency: 2 })]), {
			plan: items(..."abcdef"),
			check,
		}).run();
		expect(most).toBe(2);
	});

	it("bounds a reducer's prompt, and lists the other sources on request", async () => {
		const seen = [];
		const flow = setUp(spec(FLOW), {
			plan: items(...Array.from({ length: 500 }, (_, n) => `n${n}`)),
			check: { digest: "d".repeat(900) },
			async sum({ call }) {
				for (let offset = 0; offset !== undefined; ) {
					const page = JSON.parse(
						(await call("workflow_artifact", { action: "list", offset })).text,
					);
					seen.push(...page.sources.map(({ specId }) => specId));
					offset = page.nextOffset;
				}
			},
		});
		await flow.run();
		expect(flow.prompt("sum.main").length).toBeLessThan(52_000);
		expect(new Set(seen).size).toBe(500);
	});
});

describe("streaming", () => {
	const early = (...list) => earlyItems({ items: list });
	const FLOW = spec([
		single("plan", { output: { partial: { paths: ["$.items"] } } }),
		fanOut("check", "plan", {
			from: { source: "plan", path: "$.items", streaming: { enabled: true, minChunk: 2 } },
		}),
		reduce("sum", "check"),
	]);

	it("starts items while their source runs, and the rest without waiting for those", async () => {
		const [began, last] = [Promise.withResolvers(), Promise.withResolvers()];
		const flow = setUp(FLOW, {
			async plan({ say }) {
				for (const id of "bca") say(early({ id }));
				await began.promise;
				expect(flow.asked()).toEqual(["plan.main", "check.b", "check.c"]);
				return early({ id: "b" }) + answer(items("a", "b", "c", "d"));
			},
			"check.c": () => {
				began.resolve();
				return last.promise;
			},
			"check.d": () => last.resolve({}),
		});
		expect((await flow.run()).status).toBe("completed");
		expect(flow.asked()).toHaveLength(6);
		expect(sourcesIn(flow.prompt("sum.main"))).toEqual(["check", "check.b", "check.c", "check.d"]);
	});

	it("blocks when a published item changes, and a resume redoes only that one", async () => {
		const flow = setUp(FLOW, {
			async plan({ say }) {
				say(early({ id: "a" }, { id: "b", size: 1 }));
				await expect.poll(() => flow.engine.runs.list()[0].counts.completed).toBe(2);
				return { items: [{ id: "a" }, { id: "b", size: 2 }] };
			},
		});
		const view = await flow.run();
		expect(view).toMatchObject({
			status: "blocked",
			reason: { message: expect.stringContaining("check.b") },
		});
		expect((await flow.resume(view.runId)).status).toBe("completed");
		expect(flow.asked()).toEqual(["check.b", "sum.main"]);
	});

	it("keeps finished early items when their source fails and runs again", async () => {
		const flow = setUp(FLOW, {
			async plan({ say }) {
				say(early({ id: "a" }, { id: "gone" }));
				await expect.poll(() => flow.engine.runs.list()[0].counts.completed).toBe(2);
				fail();
			},
		});
		const { runId } = await flow.run();
		flow.script.plan = items("a", "b");
		const view = await flow.resume(runId);
		expect(flow.asked()).toEqual(["plan.main", "check.b", "sum.main"]);
		expect(statuses(view)).not.toHaveProperty(["check.gone"]);
	});
});

describe("failFast", () => {
	const run = (graph, other) =>
		setUp(
			spec(
				[
					single("other"),
					single("bad", { after: [] }),
					reduce("next", "bad", { sourcePolicy: "partial" }),
				],
				{},
				{ failFast: true, ...graph },
			),
			{ other, bad: fail },
		).run();

	it.each([
		[{}, forever, "cancelled", "cancelled"],
		[{ cancelSiblingsOnFailure: true }, forever, "cancelled", "completed"],
		[{ cancelDescendantsOnParentFailure: true }, {}, "completed", "cancelled"],
	])("with %j cancels what it should", async (graph, script, other, next) => {
		const view = await run(graph, script);
		expect(view.status).toBe("failed");
		expect(statuses(view)).toEqual({
			"other.main": other,
			"bad.main": "failed",
			"next.main": next,
		});
	});

	it("stops a fan-out, and a resume keeps the items that had finished", async () => {
		const flow = setUp(
			spec(
				[single("plan"), fanOut("check", "plan", { maxConcurrency: 1 })],
				{},
				{ failFast: true },
			),
			{ plan: items("a", "b", "c"), "check.b": fail },
		);
		const { runId } = await flow.run();
		expect(flow.asked()).toEqual(["plan.main", "check.a", "check.b"]);
		flow.script["check.b"] = {};
		expect((await flow.resume(runId)).status).toBe("completed");
		expect(flow.asked()).toEqual(["check.b", "check.c"]);
	});
});

describe("before anything is spent", () => {
	it("refuses a missing model or task", async () => {
		const flow = setUp(spec([single("a"), single("b", { model: "missing" })]));
		await expect(flow.run()).rejects.toThrow("No such model");
		await expect(flow.run({}, { task: " " })).rejects.toThrow("needs a task");
		expect(flow.engine.runs.list()).toEqual([]);
	});

	it("refuses a missing model in a nested spec", async () => {
		const flow = setUp({}, {}, { files: nestedTwice([single("a", { model: "missing" })]) });
		await expect(flow.run()).rejects.toThrow("No such model.");
		expect([flow.asked(), flow.engine.runs.list()]).toEqual([[], []]);
	});

	it("blocks on an unclassified tool in a later stage", async () => {
		const flow = setUp(
			spec([single("a"), single("b", { agent: "x" })]),
			{},
			{ files: { ".pi/agents/x.md": "---\ntools: scrape\n---" } },
		);
		expect((await flow.run()).reason.code).toBe("needs_attention");
		expect(flow.asked()).toEqual([]);
	});

	it("blocks on-request tools until a person approves", async () => {
		let approves = false;
		const stage = single("a", {
			agent: "editor",
			approvalMode: "on-request",
			worktreePolicy: "off",
		});
		const flow = setUp(spec([stage]), {}, { host: { confirm: async () => approves } });
		const { runId, reason } = await flow.run();
		expect(reason.code).toBe("pending_approval");
		expect((await flow.resume(runId)).status).toBe("blocked");
		approves = true;
		expect((await flow.resume(runId)).status).toBe("completed");
	});
});

it("tells the conversation that started a run how it ended", async () => {
	const flow = setUp(spec([single("a")]), { a: { digest: "Two bugs.", reportPath: "r.md" } });
	const { runId } = await flow.run({ conversationId: "chat" });
	expect(flow.engine.outbox.pending("chat")).toMatchObject([
		{ kind: "final", message: `Workflow flow (${runId}): completed.\nTwo bugs.\nReport: r.md` },
	]);
	flow.script.a = "No sections.";
	const failed = await flow.run({ conversationId: "other" });
	expect(flow.engine.outbox.pending("other")[0].message).toContain(`resume ${failed.runId}`);
});

it("tells that conversation where a report is that was written as the last analysis", async () => {
	const script = { a: answer({}, "# A long report") };
	const flow = setUp(spec([single("a")]), script, { host: { runsDir: ".pi/workflows" } });
	await flow.run({ conversationId: "chat" });
	const [, path] = flow.engine.outbox.pending("chat")[0].message.split("In full: ");
	expect(readFileSync(path, "utf8")).toContain("# A long report");
});

it("passes a failure on through a partial stage whose condition it left unanswered", async () => {
	const when = (exists) => ({
		sourcePolicy: "partial",
		when: { stage: "a", path: "$.digest", exists },
	});
	const flow = setUp(
		spec([
			single("a"),
			single("needs", when(true)),
			single("next"),
			single("rescue", { after: [], ...when(false) }),
		]),
		{ a: () => Promise.reject(new Error("Down.")) },
	);
	const view = await flow.run();
	expect(flow.asked()).toEqual(["a.main", "rescue.main"]);
	expect(taskOf(view, "needs.main").statusDetail).toBe("skipped_after_dependency_failure");
	flow.script.a = {};
	expect((await flow.resume(view.runId)).status).toBe("completed");
	expect(flow.asked()).toEqual(["a.main", "needs.main", "next.main"]);
});
