import { existsSync, readdirSync, readFileSync, renameSync, statSync } from "node:fs";
import { join, relative } from "node:path";
import { expect, it } from "vitest";
import { fanOut, helper, nestedTwice, reduce, single, spec } from "../project.fixture.ts";
import { items, setUp } from "../run.fixture.ts";
import { exportStageRun } from "./stored-run.ts";

const host = { runsDir: ".pi/workflows" };

function contents(folder) {
	const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) =>
		entry.isFile(),
	);
	const paths = files.map(({ parentPath, name }) => join(parentPath, name));
	return Object.fromEntries(
		paths.map((path) => [relative(folder, path), readFileSync(path, "latin1")]),
	);
}

it("holds every file when the run stops, and an export rebuilds the same", async () => {
	const until = { stage: "b", path: "$.digest", exists: true };
	const stages = [
		single("plan"),
		fanOut("check", "plan"),
		reduce("sum", "check"),
		{ id: "fix", type: "loop", maxRounds: 2, until, stages: [single("a"), helper("b", "./h.mjs")] },
	];
	const sum = async ({ call }) =>
		void (await call("workflow_artifact", { action: "read", source: "check.b", artifact: "refs" }));
	const files = { "./h.mjs": "export default () => ({});", "./logo.bin": Uint8Array.of(0xff, 0) };
	const flow = setUp(spec(stages), { plan: items("a", "b"), sum }, { files, host });
	const { runId } = await flow.run();
	const folder = flow.path(`.pi/workflows/${runId}`);
	const written = contents(folder);
	expect(readdirSync(join(folder, "tasks/task-3")).sort()).toEqual([
		"analysis.md",
		"control.json",
		"output.log",
		"raw.md",
		"read-ledger.jsonl",
		"reads.jsonl",
		"refs.json",
		"result.json",
		"source-manifest.json",
		"stderr.log",
		"system-prompt.md",
		"task.md",
	]);
	expect(written).toMatchObject({
		".gitignore": "*\n",
		"bundle/logo.bin": "\xff\0",
		"tasks/task-3/system-prompt.md": "You read code.",
	});
	expect(JSON.parse(written["spec.json"])).toEqual(spec(stages));
	expect(JSON.parse(written["tasks/task-3/read-ledger.jsonl"])).toMatchObject({
		source: "check.b",
		truncated: false,
	});
	expect(JSON.parse(written["tasks/task-3/source-manifest.json"]).sources).toHaveLength(2);
	expect(JSON.parse(written["run.json"])).toMatchObject({
		runId,
		status: "completed",
		taskSummary: { completed: 8, total: 8 },
		loopResults: [{ loopId: "fix", status: "completed", roundsUsed: 1 }],
	});
	expect(statSync(folder).mode & 0o777).toBe(0o700);

	await exportStageRun(flow.engine.runs, runId, flow.path("out/run"));
	expect(contents(flow.path("out/run"))).toEqual(written);
	await expect(exportStageRun(flow.engine.runs, runId, flow.cwd)).rejects.toThrow(
		"holds other files",
	);
});

it("records how each task ended, and where it worked", async () => {
	const stages = [single("a", { cwd: "src" }), single("b"), single("c")];
	const script = {
		a: ({ turn }) => {
			if (turn === 1)
				throw Object.assign(new Error("Down."), { kind: "transient", retryAfterMs: 0 });
			return turn === 2 ? "No sections." : {};
		},
		b: "Never any.",
	};
	const flow = setUp(spec(stages), script, { files: { "src/a.ts": "" }, host });
	const { runId } = await flow.run();
	const record = JSON.parse(readFileSync(flow.path(`.pi/workflows/${runId}/run.json`)));
	expect(record.tasks).toMatchObject([
		{
			specId: "a.main",
			exitCode: 0,
			launchRetry: { attempts: 1 },
			outputRetry: { attempts: 1 },
			cwd: flow.path("src"),
		},
		{ specId: "b.main", exitCode: 1, statusDetail: "output_invalid", dependsOn: ["a.main"] },
		{ specId: "c.main", status: "skipped", statusDetail: "skipped_after_dependency_failure" },
	]);
	expect(record.tasks[2]).not.toHaveProperty("exitCode");
});

it("names the outermost run in the record of a nested one", async () => {
	const flow = setUp({}, {}, { files: nestedTwice([single("a")]), host });
	const { runId } = await flow.run();
	const runs = flow.engine.runs.list();
	expect(runs).toHaveLength(3);
	for (const run of runs) {
		await exportStageRun(flow.engine.runs, run.runId, flow.path(`out/${run.runId}`));
		for (const folder of [".pi/workflows", "out"]) {
			const record = JSON.parse(readFileSync(flow.path(`${folder}/${run.runId}/run.json`)));
			expect(record.rootRunId).toBe(runId);
		}
	}
});

it("follows a run as it goes, and comes back after being deleted", async () => {
	const flow = setUp(spec([single("a"), single("b")]), {}, { host });
	const release = Promise.withResolvers();
	flow.script.b = () => release.promise;
	const { runId, done } = await flow.start();
	const file = (name) => flow.path(`.pi/workflows/${runId}/${name}`);
	await expect
		.poll(() => existsSync(file("tasks/task-2/task.md")) && existsSync(file("run.json")))
		.toBe(true);
	expect(JSON.parse(readFileSync(file("run.json"))).status).toBe("running");
	// In one step, since a recursive removal would race with a write that is under way.
	renameSync(file(""), flow.path("bin"));
	release.resolve({});
	await done;
	expect(
		["tasks/task-1/control.json", "compiled.json", "run.json"].map((name) =>
			existsSync(file(name)),
		),
	).toEqual([true, true, true]);
});

it("lets a run finish, with one warning, when its folder cannot be written", async () => {
	const warnings = [];
	const files = { taken: "a file", "./h.mjs": "export default () => ({});" };
	const flow = setUp(
		spec([helper("h", "./h.mjs")]),
		{},
		{ files, host: { runsDir: "taken", onWarning: (text) => warnings.push(text) } },
	);
	expect((await flow.run()).status).toBe("completed");
	expect(warnings).toEqual([expect.stringContaining("Cannot write the run folder")]);
});

it("keeps only the controls of very many siblings, until an export asks for more", async () => {
	const names = Array.from({ length: 101 }, (_, n) => `i${n}`);
	const stages = [single("plan"), fanOut("check", "plan", { sourcePolicy: "partial" })];
	const answers = { plan: items(...names), "check.i7": () => Promise.reject(new Error("No.")) };
	const flow = setUp(spec(stages), answers, { host });
	const { runId, tasks } = await flow.run();
	const folder = flow.path(`.pi/workflows/${runId}`);
	const filesOf = (key) =>
		readdirSync(join(folder, "tasks", tasks.find((task) => task.key === key).taskId));

	expect(filesOf("check.i0")).toEqual(["control.json"]);
	expect(filesOf("check.i7")).toContain("stderr.log");
	expect(filesOf("plan.main")).toContain("analysis.md");
	await exportStageRun(flow.engine.runs, runId, folder);
	expect(filesOf("check.i0")).toEqual(filesOf("plan.main"));
});
