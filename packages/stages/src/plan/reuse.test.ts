import { cpSync, rmSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { loadStageWorkflow } from "../load/load.ts";
import { previewStageRun } from "../preview.ts";
import { stageProgram } from "../program.ts";
import { fanOut, helper, reduce, SPEC, single, spec } from "../project.fixture.ts";
import { forever, items, setUp } from "../run.fixture.ts";

const stages = (last = "Sum up.") => [
	single("plan"),
	fanOut("check", "plan"),
	single("aside", { after: "plan" }),
	helper("count", "./count.mjs", { from: "check", sourcePolicy: "partial" }),
	reduce("sum", ["count", "aside"], { prompt: last }),
];
const files = {
	"./count.mjs":
		'import { size } from "./lib/size.mjs";\nexport default ({ sources }) => ({ n: size(sources) });',
	"./lib/size.mjs": "export const size = (sources) => Object.keys(sources).length;",
};
const create = (script) =>
	setUp(
		spec(stages()),
		{ plan: items("a", "b", "c"), ...script },
		{ files, host: { runsDir: ".pi/workflows" } },
	);

/** What a preview says will not simply be reused. */
async function preview(flow, runId, rerun) {
	const before = flow.engine.runs.events(runId).length;
	const options = {
		worker: flow.worker,
		rerun: rerun && { workflow: await flow.load(), ...rerun },
	};
	const tasks = await previewStageRun(flow.engine.runs, runId, options);
	expect(flow.engine.runs.events(runId)).toHaveLength(before);
	return Object.fromEntries(
		tasks.flatMap(({ key, action, why }) =>
			action === "reuse" ? [] : [[key, action === "run" ? why : action]],
		),
	);
}

describe("resume", () => {
	it("retries a failed item and what consumed it, from the snapshot alone", async () => {
		const flow = create({ "check.b": "nonsense" });
		const { runId, status } = await flow.run();
		expect(status).toBe("failed");
		rmSync(flow.path(".pi"), { recursive: true });
		rmSync(flow.path("workflows"), { recursive: true });
		expect(await preview(flow, runId)).toEqual({
			"check.b": "it failed",
			"count.main": "unknown",
			"sum.main": "unknown",
		});
		delete flow.script["check.b"];
		expect((await flow.resume(runId)).status).toBe("completed");
		expect(flow.asked()).toEqual(["check.b", "sum.main"]);
		expect(flow.engine.runs.task(runId, "count.main").output.control.n).toBe(3);
	});

	it("does not redo a consumer when the retried task fails again", async () => {
		const flow = create({ "check.b": "nonsense" });
		await flow.resume((await flow.run()).runId);
		expect(new Set(flow.asked())).toEqual(new Set(["check.b"]));
	});

	it("previews the reuse of items that wait to be added again", async () => {
		const flow = setUp(
			spec([
				single("plan"),
				single("gate"),
				fanOut("check", "plan", { after: "gate", sourcePolicy: "partial" }),
			]),
			{ plan: items("a"), gate: "nonsense" },
		);
		const { runId } = await flow.run();
		flow.script.gate = forever;
		const resumed = flow.resume(runId);
		await expect.poll(flow.asked).toEqual(["gate.main"]);
		await flow.engine.stop(runId);
		await resumed;
		flow.write(SPEC, spec([single("plan"), fanOut("check", "plan")]));
		expect(await preview(flow, runId, {})).toEqual({});
		await flow.rerun(runId);
		expect(flow.asked()).toEqual([]);
	});

	it("goes on after a stop with only the unfinished tasks", async () => {
		const flow = create({ "check.c": forever });
		const { runId, done } = await flow.start();
		await expect.poll(() => flow.engine.runs.summary(runId).counts.completed).toBe(4);
		await flow.engine.stop(runId);
		await done;
		expect(await preview(flow, runId)).toMatchObject({ "check.c": "it was cut short" });
		delete flow.script["check.c"];
		await flow.resume(runId);
		expect(flow.asked()).toEqual(["check.c", "sum.main"]);
	});
});

describe("rerun", () => {
	it("runs only the stage whose prompt was edited", async () => {
		const flow = create();
		const { runId } = await flow.run();
		flow.write(SPEC, spec(stages("Sum up, briefly.")));
		expect(await preview(flow, runId, {})).toEqual({
			"sum.main": expect.stringContaining("its prompt"),
		});
		await flow.rerun(runId);
		expect(flow.asked()).toEqual(["sum.main"]);
	});

	it("reuses everything when the project has moved", async () => {
		const flow = create();
		const { runId } = await flow.run();
		const cwd = flow.path("moved");
		for (const name of ["workflows", ".pi/agents"])
			cpSync(flow.path(name), `${cwd}/${name}`, { recursive: true });
		const program = stageProgram(await loadStageWorkflow(SPEC, { cwd }));
		const { view } = await flow.engine.run(
			program,
			{ task: "The task." },
			{ cwd, rerun: { runId } },
		);
		expect(view.tasks.filter(({ reused }) => reused)).toHaveLength(7);
	});

	it("notices a change in code that a helper imports, and stops where results are equal", async () => {
		const flow = create();
		const { runId } = await flow.run();
		flow.write("./lib/size.mjs", "export const size = (sources) => Object.values(sources).length;");
		expect(await preview(flow, runId, {})).toEqual({
			"count.main": expect.stringContaining("code"),
			"sum.main": "unknown",
		});
		const view = await flow.rerun(runId);
		expect(view.tasks.filter(({ attempts }) => attempts > 0).map(({ key }) => key)).toEqual([
			"count.main",
		]);
	});

	it.each(['"rules/a.txt"', '"rules", "a.txt"', `\`./rules/\${"a"}.txt\``])(
		"notices a change in a data file that a helper names as %s",
		async (path) => {
			const code = `import { readFileSync } from "node:fs"; import { join } from "node:path";
			export default () => ({ text: readFileSync(join(import.meta.dirname, ${path}), "utf8") });`;
			const files = { "./h.mjs": code, "./rules/a.txt": "Old." };
			const flow = setUp(spec([helper("h", "./h.mjs")]), {}, { files });
			const { runId } = await flow.run();
			flow.write("./other.txt", "Unread.");
			expect(await preview(flow, runId, {})).toEqual({});
			flow.write("./rules/a.txt", "New.");
			expect((await flow.rerun(runId)).finalOutput.text).toBe("New.");
		},
	);

	it("forces a stage, and then whatever changes downstream", async () => {
		const flow = create();
		const { runId } = await flow.run();
		flow.script.aside = { digest: "News." };
		expect(await preview(flow, runId, { force: ["aside"] })).toEqual({
			"aside.main": "its stage is forced to run",
			"sum.main": "unknown",
		});
		await flow.rerun(runId, ["aside"]);
		expect(flow.asked()).toEqual(["aside.main", "sum.main"]);
	});

	it("does not offer the results from before a forced stage that failed", async () => {
		const flow = create();
		const first = await flow.run();
		flow.script.aside = () => Promise.reject(new Error("Down."));
		const { runId } = await flow.rerun(first.runId, ["aside"]);
		expect(await preview(flow, runId, {})).toMatchObject({ "aside.main": "it failed" });
		await flow.rerun(runId);
		expect(flow.asked()).toEqual(["aside.main"]);
	});

	it("says when the model changed, and that a fan-out is not known yet", async () => {
		const flow = create();
		const { runId } = await flow.run();
		expect(await preview(flow, runId, { model: "p/other" })).toMatchObject({
			"plan.main": "its model or thinking level changed",
			"check.item": "unknown",
		});
	});

	it("keeps the files and pages that reused results refer to", async () => {
		const flow = create();
		flow.write(
			"./count.mjs",
			'export default ({ context }) => context.saveFile("report.md", "Text");',
		);
		const { runId } = await flow.rerun((await flow.run()).runId);
		expect(flow.engine.runs.document(runId, "files/report.md")).toBe("Text");
	});

	it("reuses a task that is shown no sources, when only those have changed", async () => {
		const blind = { inputPolicy: { artifactAccess: "none" } };
		const flow = setUp(
			spec([single("plan"), fanOut("edit", "plan", blind), single("last", blind)]),
			{ plan: items("a", "b") },
		);
		const { runId } = await flow.run();
		flow.script.plan = { items: [{ id: "a" }, { id: "b", changed: true }] };
		await flow.rerun(runId, ["plan"]);
		expect(flow.asked()).toEqual(["plan.main", "edit.b"]);
	});

	it("runs a helper again if it is marked not to be reused", async () => {
		const flow = create();
		flow.write(
			SPEC,
			spec([{ id: "count", support: { uses: "./count.mjs", reuse: false } }, single("next")]),
		);
		const { runId } = await flow.run();
		expect(await preview(flow, runId, {})).toEqual({
			"count.main": "it is marked not to be reused",
			"next.main": "unknown",
		});
		expect((await flow.rerun(runId)).tasks.map(({ attempts }) => attempts)).toEqual([1, 0]);
	});

	it("takes nothing from a dry run", async () => {
		const flow = create();
		await flow.rerun((await flow.run({ dryRun: true })).runId);
		expect(flow.asked()).toHaveLength(6);
	});
});
