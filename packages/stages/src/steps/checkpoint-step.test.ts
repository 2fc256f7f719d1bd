import { expect, it } from "vitest";
import { single, spec } from "../project.fixture.ts";
import { setUp } from "../run.fixture.ts";

const approve = {
	id: "approve",
	type: "checkpoint",
	prompt: "Go?",
	choices: ["go"],
	allowOther: true,
	show: ["$.steps"],
};
const until = { stage: "approve", path: "$.answer", equals: "go" };
const SPEC = spec([
	{ id: "agree", type: "loop", maxRounds: 3, until, stages: [single("plan"), approve] },
	single("build"),
]);
const script = {
	"agree.plan": ({ text }) => ({ steps: text.includes("Shorter") ? "short" : "long" }),
};

it("takes amendments until a person agrees, and does not ask again in a rerun", async () => {
	const flow = setUp(SPEC, script);
	let view = await flow.run({ questions: true });
	const asked = [];
	for (const text of ["Shorter, please.", "GO"]) {
		const [{ id, text: question }] = view.questions;
		asked.push(question);
		await expect(flow.engine.reply(view.runId, id, text, { by: "model" })).rejects.toThrow(
			"Only a person",
		);
		await flow.engine.reply(view.runId, id, text);
		view = await flow.resume(view.runId);
	}
	expect(asked).toEqual(["agree.plan: long\n\nGo?", "agree.plan: short\n\nGo?"]);
	expect([view.status, flow.asked()]).toEqual(["completed", ["build.main"]]);
	expect([(await flow.rerun(view.runId)).status, flow.asked()]).toEqual(["completed", []]);
});

it.each([true, false])("goes on unanswered only with yes (questions: %s)", async (questions) => {
	const flow = setUp(SPEC, script);
	const { runId, status } = await flow.run({ questions });
	expect(status).toBe("blocked");
	const view = await flow.resume(runId, { yes: true });
	expect([view.status, view.questions, flow.asked()]).toEqual([
		"completed",
		undefined,
		["build.main"],
	]);
});
