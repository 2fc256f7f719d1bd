import { join } from "node:path";
import { WorkflowEngine } from "@piw/engine";
import { expect, it, onTestFinished } from "vitest";
import { rerunStageProgram, stageProgram, storedStageProgram } from "../program.ts";
import { createProject, helper, SPEC, spec } from "../project.fixture.ts";
import { loadStageWorkflow } from "./load.ts";

const USES_KIT = 'import { word } from "@piw/workflows/kit"; export default () => ({ word });';

/** A kit in `folder` whose one export comes from a second file. */
const kit = (folder, word) => ({
	[join(folder, "package.json")]: {
		name: "@piw/workflows",
		type: "module",
		exports: { ".": "./word.js", "./kit": "./index.js" },
	},
	[join(folder, "index.js")]: 'export * from "./word.js";',
	[join(folder, "word.js")]: `export const word = "${word}";`,
});

function setUp(stages, files) {
	const project = createProject(spec(stages), { "./h.mjs": USES_KIT, ...files });
	const { cwd } = project;
	const engine = new WorkflowEngine({ storePath: ":memory:", cwd });
	onTestFinished(() => engine.close());
	const load = (name) => loadStageWorkflow(SPEC, { cwd, kitDir: name && project.path(name) });
	const run = async (name, host = { runsDir: "runs" }) =>
		(await engine.run(stageProgram(await load(name), host), { task: "Go." })).view;
	return { ...project, engine, load, run };
}

const CONTROLLER = { id: "d", type: "dynamic", dynamic: { uses: "./h.mjs" } };

it.each([
	["a helper", helper("h", "./h.mjs"), undefined],
	["a helper with no run folder", helper("h", "./h.mjs"), {}],
	["a controller", CONTROLLER, undefined],
])("gives %s the host's kit, whatever the project has under its name", async (_, stage, host) => {
	const { run } = setUp([stage], {
		...kit("lent", "lent"),
		...kit("node_modules/@piw/workflows", "installed"),
		...kit(".", "claimed"),
	});
	expect((await run("lent", host)).finalOutput).toMatchObject({ word: "lent" });
});

it("lends its own kit when the host names none", async () => {
	const { run } = setUp([helper("h", "./h.mjs")], {
		"./h.mjs":
			'import { serialId } from "@piw/workflows/kit"; export default () => serialId("a", 0);',
	});
	expect((await run(undefined, {})).finalOutput).toMatchObject({ value: "a-001" });
});

it("leaves the project's own package to a bundle that does not use the kit", async () => {
	const { run } = setUp([CONTROLLER], {
		"./h.mjs": USES_KIT.replace("/kit", ""),
		...kit("lent", "lent"),
		...kit("node_modules/@piw/workflows", "installed"),
	});
	expect((await run("lent")).finalOutput).toMatchObject({ word: "installed" });
});

it("reruns a helper when the kit that it reaches has changed, and no other", async () => {
	const stages = [helper("plain", "./plain.mjs"), helper("h", "./via.mjs")];
	const { engine, load, run } = setUp(stages, {
		"./plain.mjs": "export default () => ({});",
		"./via.mjs": 'export { default } from "./h.mjs";',
		...kit("one", "old"),
		...kit("moved", "old"),
		...kit("two", "new"),
	});
	const { runId } = await run("one");
	async function rerun(name) {
		const program = rerunStageProgram(await load(name), engine.runs, runId);
		const { view } = await engine.run(program, { task: "Go." }, { rerun: { runId } });
		return [view.finalOutput.word, ...view.tasks.map(({ reused }) => Boolean(reused))];
	}
	expect(await rerun("moved")).toEqual(["old", true, true]);
	expect(await rerun("two")).toEqual(["new", true, false]);
});

it("resumes a run with the kit of the host that resumes it", async () => {
	const { engine, run, path } = setUp([CONTROLLER], {
		...kit("one", "old"),
		"one/word.js": 'export const word = ""; throw new Error("Broken.");',
		...kit("two", "new"),
	});
	const { runId, status } = await run("one");
	expect(status).toBe("failed");
	const program = storedStageProgram("flow", { runsDir: "runs", kitDir: path("two") });
	const { view } = await (await engine.resume(runId, program)).done;
	expect(view.finalOutput).toMatchObject({ word: "new" });
});
