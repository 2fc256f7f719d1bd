import { expect, it } from "vitest";
import { graphFile, useHost } from "../host.fixture.ts";
import { useRepository, writes } from "./repository.fixture.ts";

it("tells a changed answer and a changed edit from work that was only done again", async () => {
	const stages = (text) => [
		writes("same", { "a.txt": "1\n" }),
		writes("again", { "c.txt": "1\n" }, { unused: text, control: {} }),
		writes("edit", { "b.txt": text }, { control: {} }),
		writes("answer", {}, { control: { verdict: text } }),
		writes(text, {}),
	];
	const box = await useRepository(stages("old"));
	const first = await box.runIdOf("run edit go");
	await box.define(stages("new"));
	await box.runIdOf("rerun last");
	const { data, text } = await box.piw(`compare ${first} last`);
	expect(data.tasks.map(({ name, change, b }) => `${name} ${change} ${b?.reused}`)).toEqual([
		"same.main same true",
		"again.main same undefined",
		"edit.main changed undefined",
		"answer.main changed undefined",
		"new.main added undefined",
		"old.main removed undefined",
	]);
	expect(text).toMatch(/edit\.main .* its changes\nanswer\.main .* verdict "old" → "new"/);
	expect((await box.piw("compare last last")).exitCode).toBe(2);
});

it("lists only the newest runs, and all of them in JSON", async () => {
	const { piw } = await useHost({ "workflows/g.workflow.ts": graphFile("g") });
	const ids = [];
	for (let n = 0; n < 17; n++) ids.unshift((await piw(`run g ${n}`)).data.runId);
	const { text, data } = await piw("status");
	expect([text.match(/workflow_\w+/g), data.runs.length]).toEqual([ids.slice(0, 15), 17]);
	expect(text).toContain("2 older runs");
	expect((await piw("status --limit 16")).text.match(/workflow_\w+/g)).toHaveLength(16);
	expect((await piw(`compare ${ids[1]} last`)).text).toContain('task "15" → "16"');
});
