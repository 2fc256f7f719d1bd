import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { helperBundle, spec, useHost } from "../host.fixture.ts";

const FAN_OUT = spec(
	[
		{ id: "plan", type: "single", prompt: "Plan." },
		{
			id: "scan",
			type: "foreach",
			from: { source: "plan", path: "$.items" },
			each: { prompt: "Scan." },
		},
	],
	{ roles: { careful: { prompt: "Check twice." } } },
);

it("needs a task, hands helpers the task and the input, and gates no dry run", async () => {
	const { piw } = await useHost(
		helperBundle("h", "{ got: [context.task, context.input], reportPath: 'r.md', findings: [{}] }"),
	);
	expect((await piw("run h")).text).toContain("h needs a task");
	const { data, text } = await piw('run h go --input-json {"a":1}');
	expect(data.finalOutput.got).toEqual(["go", { a: 1 }]);
	expect(text).toMatch(/Report: r\.md$/);
	const gated = async (line) => (await piw(`${line} --fail-on high`)).exitCode;
	expect([await gated("wait last"), await gated("run h --dry-run")]).toEqual([4, 0]);
});

it("dry-runs with fixtures, shows each prompt's size, and reruns as a dry run", async () => {
	const { piw, start } = await useHost({
		"workflows/f.json": FAN_OUT,
		"answers.json": { plan: { schema: "x", digest: "d", items: ["a", "b"] } },
		".pi/piw.json": { budgetUsd: 1 },
	});
	const started = await start("run f --dry-run --fixtures answers.json");
	const { data, text, exitCode } = await started.handle.done;
	expect(started.text).toContain("dry run: no model, no cost");
	expect([exitCode, data.dryRunReport.prompts.length]).toEqual([0, 3]);
	expect(text).toMatch(/Prompt sizes, in characters\n +plan\.main +[\d,]+ \+/);
	expect((await piw("rerun last")).data).toMatchObject({ dryRun: true, status: "completed" });
	expect((await piw("roles f")).text).toContain("Check twice.");
});

it("previews and forces a rerun, and heeds only changes outside the workflow", async () => {
	const box = await useHost(helperBundle("h"));
	await box.run(["git", "init"]);
	await box.piw("run h go");
	await box.write({ ".pi/workflows/h/notes.md": "edited" });
	expect((await box.piw("rerun last --preview")).data.tasks).toMatchObject([{ action: "reuse" }]);
	expect((await box.piw("rerun last --from work --preview")).data.tasks).toMatchObject([
		{ action: "run" },
	]);
	expect((await box.piw("rerun last --from wrok")).text).toContain('Did you mean "work"?');
	expect([box.host.engine.runs.list().length, box.logged]).toEqual([1, []]);
	await box.write({ "source.c": "edited" });
	const isReused = async (line) => (await box.piw(line)).data.tasks[0].reused === true;
	expect([await isReused("rerun last --keep work"), await isReused("rerun last")]).toEqual([
		true,
		false,
	]);
	expect((await box.piw("rerun last --keep work --from work")).text).toContain(
		"both redone and kept",
	);
});

it("gives a rerun the files that a reused helper saved", async () => {
	const box = await useHost(helperBundle("h"));
	await box.write({
		".pi/workflows/h/work.mjs": `export default async ({ context }) => ({ digest: await context.saveFile("r.md", "Hi") });`,
	});
	await box.piw("run h go");
	const { runId } = (await box.piw("rerun last")).data;
	expect(box.host.engine.runs.documentNames(runId, "files/")).toHaveLength(1);
});

it("resumes from its snapshot, and keeps its folder true when no process owns it", async () => {
	const box = await useHost(helperBundle("h", "process.env.PIW_NEVER.set"));
	const { runId } = (await box.piw("run h go")).data;
	const folder = join(box.project, ".pi/workflows", runId);
	rmSync(join(box.project, ".pi/workflows/h"), { recursive: true });
	expect((await box.piw("resume last")).data.tasks).toMatchObject([{ attempts: 2 }]);
	await box.piw("cancel last");
	expect(JSON.parse(readFileSync(join(folder, "run.json"), "utf8")).status).toBe("cancelled");
	rmSync(folder, { recursive: true });
	await box.piw("export last");
	expect(existsSync(join(folder, "compiled.json"))).toBe(true);
});
