// Archives a project that holds every kind of run, as the built piw stores them:
//   node packages/testing/e2e/stored-runs/write.ts <name>
// Add an archive whenever a release changes what is stored. Never replace a released one.
import assert from "node:assert/strict";
import { mkdir, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { createGate, createSandbox, hang } from "../../src/index.ts";
import { fanOut, stage, stageFiles, taskOf } from "../cli.fixture.ts";
import { ARCHIVES, answer, OLD_STORE } from "../stored-runs.fixture.ts";

const PROJECT = "/tmp/piw-stored-runs";

const spec = (...stages) => stageFiles(stages)["workflows/w.json"];

const graph = (name, nodes) => `import * as piw from "@piw/engine";
const nodes = ${nodes};
const ids = Object.keys(nodes);
const edges = ids.slice(1).map((to, index) => ({ from: ids[index], to }));
export default piw.defineWorkflow({ name: "${name}", startAt: ids[0], nodes, edges });`;

const GRAPHS = {
	steps: `{
		count: piw.action({ async run({ publishUpdate }) {
			for (const completed of [1, 2, 3]) {
				const data = { schema: piw.PROGRESS_SCHEMA, status: "running", completed, total: 9, unit: "rows" };
				await publishUpdate({ type: "progress", key: "overall", data });
			}
			await publishUpdate({ type: "note", key: "long", data: { text: "é".repeat(9000) } });
			return "long ".repeat(2000);
		} }),
		echo: piw.shell({ exec: () => ({ command: "echo", args: ["hello"] }) }),
		ask: piw.agent({ prompt: () => "Pick a number." }),
		tell: piw.notify({ message: ({ outputs }) => "Picked " + outputs.ask }),
	}`,
	checkpoint: `{ wait: piw.checkpoint(), end: piw.compute({ run: ({ input }) => input }) }`,
	decision: `{ approve: piw.humanDecision({
		audience: "maintainer",
		choices: piw.defineHumanChoices({ yes: piw.choice({ label: "Yes" }) }),
		request: () => ({ title: "Go?", subject: {}, presentation: {
			schema: "pi-workflows.decision-presentation.v1", summary: "Ready.", blocks: [] } }),
	}), end: piw.compute({ run: ({ outputs }) => outputs.approve }) }`,
	slow: `{ wait: piw.action({ timeoutMs: 1, run: (c) => c.sleepUntil(c.now() + 60000) }) }`,
};

const plan = stage("plan");
const FILES = {
	...Object.fromEntries(
		Object.entries(GRAPHS).map(([name, nodes]) => [
			`workflows/${name}.workflow.ts`,
			graph(name, nodes),
		]),
	),
	".pi/agents/scout.md": "---\ntools: read\n---\nYou read code.\n",
	"workflows/fan/spec.json": spec(
		plan,
		fanOut("scan", "plan"),
		stage("join", "reduce", { from: "scan", sourcePolicy: "partial" }),
		{ id: "save", support: { uses: "./save.mjs" } },
	),
	"workflows/fan/save.mjs": `export default async ({ context }) => ({ saved: !!(await context.saveFile("report.md", "# Report")) });`,
	"workflows/loop.json": spec({
		id: "fix",
		type: "loop",
		maxRounds: 3,
		until: { stage: "check", path: "$.done", equals: true },
		stages: [stage("edit"), stage("check")],
	}),
	"workflows/blocked.json": spec(plan, { ...fanOut("scan", "plan"), maxItems: 1 }),
	"workflows/scripted.js": `export const meta = { name: "scripted", description: "Two agents." };
		return [await agent("Say something."), await agent("List the files.")];`,
	"workflows/controlled/spec.json": spec({
		id: "d",
		type: "dynamic",
		dynamic: { uses: "./controller.mjs", workflows: { inner: { uses: "./inner/spec.json" } } },
	}),
	"workflows/controlled/inner/spec.json": spec(stage("inside")),
	"workflows/controlled/controller.mjs": `export default async (ctx) => {
		await ctx.agent({ id: "first", prompt: "Do it." });
		await ctx.workflow("inner", "A nested task.");
		return (await ctx.agent({ id: "last", prompt: "Do it." })).control;
	};`,
};

const [name] = process.argv.slice(2);
assert(name, "Name the archive, such as format-1.");
await mkdir(PROJECT);
const box = await createSandbox({ script: answer });
// The store goes into the archive, from where a test's piw moves it.
const inProject = { cwd: PROJECT, env: { PIW_STATE_DIR: dirname(OLD_STORE) } };
const write = (files) =>
	box.write(Object.fromEntries(Object.entries(files).map(([to, is]) => [join(PROJECT, to), is])));
const piw = async (...args) => (await box.piwJson(args, inProject)).json;
/** For each run that can go on, the command that ends it and the agent tasks that this asks. */
const unfinished = [];

async function store(status, args, { goOn, asks = 0 } = {}) {
	const view = await piw(...args);
	assert.equal(view.status, status, JSON.stringify(view));
	if (goOn) unfinished.push({ args: [goOn[0], view.runId, ...goOn.slice(1)], asks });
}

/** Starts a run, and resolves with its process once the model has a request that `matches`. */
async function heldAt(matches, workflow) {
	const reached = createGate();
	box.model.script = (request) => {
		if (!matches(request)) return answer(request);
		reached.open();
		return hang();
	};
	const running = box.startPiw(["run", workflow, "A task."], inProject);
	await reached.opened;
	box.model.script = answer;
	return running;
}

try {
	await write(FILES);
	const resume = (asks, ...flags) => ({ goOn: ["resume", ...flags], asks });
	await store("completed", ["run", "steps"]);
	await store("timed_out", ["run", "slow"]);
	await store("waiting", ["run", "checkpoint"]);
	await store("completed", ["answer", "last", "Go on."]);
	await store("waiting", ["run", "checkpoint"], { goOn: ["answer", "Go on."] });
	await store("waiting", ["run", "decision"], { goOn: ["answer", "yes"] });
	await (await heldAt(() => true, "steps")).kill();
	await store("interrupted", ["status", "last"], resume(1));

	await store("completed", ["run", "fan", "A task."]);
	await store("completed", ["rerun", "last", "--from", "join"]);
	await store("completed", ["run", "fan", "--dry-run"]);
	await store("blocked", ["run", "blocked", "A task."]);
	await store("blocked", ["run", "blocked", "A task."]);
	await store("cancelled", ["cancel", "last"]);
	box.model.script = (request) => (taskOf(request) === "scan.b" ? "No." : answer(request));
	await store("failed", ["run", "fan", "A task."], resume(2));
	box.model.script = answer;
	const capped = ["run", "loop", "A task.", "--budget-usd", "0.03"];
	await store("paused", capped, resume(4, "--budget-usd", "5"));
	await store("completed", ["run", "controlled", "A task."]);
	const controller = await heldAt((request) => taskOf(request) === "d.last", "controlled");
	await store("interrupted", ["stop", "last"], resume(1));
	await controller.done;

	await store("completed", ["run", "scripted"]);
	await (await heldAt(({ toolResults }) => toolResults.length > 0, "scripted")).kill();
	await store("interrupted", ["status", "last"], resume(0));

	const runs = [];
	for (const { runId } of (await piw("status")).runs) {
		// These two depend on the time of reading.
		const { progress, forecast, ...view } = await piw("inspect", runId, "--results");
		const { stdout } = await box.piw(["events", runId], inProject);
		runs.push({ view, events: stdout.trim().split("\n").map(JSON.parse) });
	}
	await write({ "expected.json": { runs, unfinished } });
	// The run folders are left out, as a run must not need its own.
	const kept = ["expected.json", "workflows", ".pi/agents", OLD_STORE];
	const tar = ["tar", "--owner=0", "--group=0", "-czf", join(ARCHIVES, `${name}.tar.gz`), ...kept];
	assert.equal((await box.run(tar, inProject)).exitCode, 0);
	console.log(`Archived ${runs.length} runs.`);
} finally {
	await box.close();
	await rm(PROJECT, { recursive: true });
}
