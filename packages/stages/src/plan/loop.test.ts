import { expect, it } from "vitest";
import { helper, reduce, single, spec } from "../project.fixture.ts";
import { forever, setUp, sourcesIn } from "../run.fixture.ts";

const until = { all: [{ stage: "check", path: "$.blockingFailures", lengthEquals: 0 }] };
const loop = (more = {}) => ({
	id: "fix",
	type: "loop",
	maxRounds: 3,
	until,
	stages: [single("edit"), single("check")],
	...more,
});
const failures =
	(...counts) =>
	({ key }) => ({
		blockingFailures: Array(counts[Number(/r(\d+)/.exec(key)[1]) - 1]).fill("<bug>"),
	});
const resultOf = (flow, view) => flow.engine.runs.task(view.runId, "fix.loop").output.control;

it("repeats until its condition holds, carrying each round into the next", async () => {
	const flow = setUp(
		spec([single("plan"), loop({ onExhausted: single("giveUp") }), reduce("report", "fix")]),
		{ "fix.check": failures(2, 0) },
	);
	const view = await flow.run();
	expect(flow.asked()).toEqual([
		"plan.main",
		"fix.r01.edit",
		"fix.r01.check",
		"fix.r02.edit",
		"fix.r02.check",
		"report.main",
	]);
	expect(resultOf(flow, view)).toMatchObject({ status: "completed", roundsUsed: 2 });
	expect(sourcesIn(flow.prompt("fix.r02.edit"))).toEqual(["plan", "fix.edit", "fix.check"]);
	expect(flow.prompt("fix.r02.edit")).toContain('"blockingFailures":["\\u003cbug>"');
	expect(sourcesIn(flow.prompt("report.main"))).toEqual(["fix", "fix.r02.edit", "fix.r02.check"]);
});

it.each([
	[[3, 2, 1], "exhausted", 3],
	[[2, 2, 0], "stopped_no_progress", 2],
])(
	"with failures %j ends as %s and runs onExhausted on every round",
	async (counts, status, roundsUsed) => {
		const flow = setUp(spec([loop({ onExhausted: single("giveUp") })]), {
			"fix.check": failures(...counts),
		});
		const view = await flow.run();
		expect(view.status).toBe("completed");
		expect(resultOf(flow, view)).toMatchObject({ status, roundsUsed });
		expect(sourcesIn(flow.prompt("fix.onExhausted.giveUp"))).toHaveLength(2 * roundsUsed);
	},
);

it("tells a step with no schema which part of its control the loop tests", async () => {
	const until = { stage: "b", path: "$.verdict.ok", equals: true };
	const flow = setUp(
		spec([{ id: "l", type: "loop", maxRounds: 1, until, stages: [single("a"), single("b")] }]),
	);
	await flow.run();
	expect(flow.prompt("l.r01.b")).toContain("in your control: $.verdict.ok.");
	expect(flow.prompt("l.r01.a")).not.toContain("$.verdict.ok");
});

it("takes a helper as its check, and a condition on a step", async () => {
	const stages = [
		single("edit"),
		single("extra", { when: { stage: "edit", path: "$.big", exists: true } }),
		helper("check", "./check.mjs"),
	];
	const files = {
		"./check.mjs":
			'export default ({ sources }) => ({ blockingFailures: sources["fix.extra"] ? [] : [1] });',
	};
	const flow = setUp(spec([loop({ stages })]), { "fix.r02.edit": { big: true } }, { files });
	expect(resultOf(flow, await flow.run())).toMatchObject({ status: "completed", roundsUsed: 2 });
	expect(flow.asked()).toEqual(["fix.r01.edit", "fix.r02.edit", "fix.r02.extra"]);
});

it("resumes in the middle of round two without repeating a step", async () => {
	const flow = setUp(spec([loop()]), { "fix.check": failures(2, 1, 0), "fix.r02.check": forever });
	const { runId, done } = await flow.start();
	await expect.poll(flow.asked).toContain("fix.r02.check");
	await flow.engine.stop(runId);
	await done;
	delete flow.script["fix.r02.check"];
	expect((await flow.resume(runId)).status).toBe("completed");
	expect(flow.asked()).toEqual(["fix.r02.check", "fix.r03.edit", "fix.r03.check"]);
});

it("drops the later rounds when a retried step ends the loop sooner", async () => {
	const flow = setUp(spec([loop()]), {
		"fix.check": failures(0, 0),
		"fix.r01.check": "not the protocol",
	});
	const { runId, status } = await flow.run();
	expect(status).toBe("failed");
	delete flow.script["fix.r01.check"];
	const view = await flow.resume(runId);
	expect(flow.asked()).toEqual(["fix.r01.check"]);
	expect(view).toMatchObject({ status: "completed", counts: { total: 2 } });
});
