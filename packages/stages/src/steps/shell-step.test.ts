import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { SPEC, single, spec } from "../project.fixture.ts";
import { setUp, taskOf } from "../run.fixture.ts";

const shell = (id, command, more = {}) => ({ id, type: "shell", command, ...more });
const inPlace = { worktreePolicy: "off" };

it("runs on the changes before it, and keeps its own only when asked to", async () => {
	const stages = [
		single("edit", { agent: "editor" }),
		shell("litter", "touch litter.txt"),
		shell("format", "tr a-z A-Z < a.txt > b.txt", { keepChanges: true }),
		shell("test", 'cat b.txt; ls *.txt >&2; echo "$PWD/b.txt:1"'),
	];
	const edit = ({ settings }) => writeFileSync(join(settings.cwd, "a.txt"), "hello\n");
	const flow = setUp(spec(stages), { edit });
	flow.initGit();
	const { finalOutput } = await flow.run();
	expect(finalOutput).toMatchObject({ ok: true, output: "HELLO\na.txt\nb.txt\n./b.txt:1\n" });
	expect(finalOutput.worktrees.map(({ key }) => key)).toEqual(["edit.main", "format.main"]);
	expect(flow.git("status", "--porcelain")).toBe("");
});

it("fails with the end of the output, and publishes progress past a bad line", async () => {
	const good =
		'{"schema":"pi-workflows.progress.v1","status":"running","completed":3,"total":4,"unit":"files"}';
	const command = `echo '{"broken'; echo '${good}'; printf '\\377 no good'; exit 3`;
	const flow = setUp(spec([shell("test", command, { ...inPlace, progress: "ndjson" })]));
	const view = await flow.run();
	expect(taskOf(view, "test.main").statusDetail).toBe("command_failed");
	expect(view.reason.message).toMatch(/exited with 3\.[\s\S]*no good$/);
	expect(view.updates.map(({ key, data }) => [key, data.completed])).toEqual([
		["task-1/progress", 3],
	]);
});

it("keeps the start and the end of a long output", async () => {
	const flow = setUp(spec([shell("count", "seq 100000", { ...inPlace, maxOutputChars: 24 })]));
	expect((await flow.run()).finalOutput).toMatchObject({
		truncated: true,
		output: "1\n2\n3\n\n…[588871 characters left out]\n9998\n99999\n100000\n",
	});
});

it("never parses an input inside a command, and refuses a run that lacks it", async () => {
	const flow = setUp(spec([shell("say", `printf %s "<\${input.name}>"`, inPlace)]));
	const name = `it's "$(touch x)"; \`touch x\``;
	expect((await flow.run({}, { input: { name } })).finalOutput.output).toBe(`<${name}>`);
	expect(existsSync(flow.path("x"))).toBe(false);
	await expect(flow.run()).rejects.toThrow("The command of stage say needs input.name.");

	flow.write(SPEC, spec([shell("say", `! grep "it's" '\${input.name}' "it's"`, inPlace)]));
	await expect(flow.load()).rejects.toThrow("is in single quotes");
});

it("tries a failed command again in a rerun, and redoes what follows only if it differs", async () => {
	const command = 'echo "took $$ ms"; echo >> runs.log; test -e installed.log';
	const stages = [shell("test", command, { ...inPlace, allowFailure: true }), single("explain")];
	const flow = setUp(spec(stages), {}, { files: { ".gitignore": "*.log" } });
	flow.initGit();
	const { runId } = await flow.run();
	const again = await flow.rerun(runId);
	expect(taskOf(again, "test.main").reused).toBeFalsy();
	expect(flow.engine.runs.task(again.runId, "test.main").output).toEqual(
		flow.engine.runs.task(runId, "test.main").output,
	);
	flow.write("installed.log", "");
	const fixed = await flow.rerun(runId);
	expect(flow.prompt("explain.main")).toContain("exited with 0");
	expect(taskOf(await flow.rerun(fixed.runId), "test.main").reused).toBe(true);
});

it("does not pass when a task's changes were left out", async () => {
	const editors = ["a", "b"].map((id) => single(id, { agent: "editor", after: [] }));
	const edit = ({ key, settings }) => writeFileSync(join(settings.cwd, "same.txt"), key);
	const flow = setUp(spec([...editors, shell("test", "true", { after: ["a", "b"] })]), {
		a: edit,
		b: edit,
	});
	flow.initGit();
	expect((await flow.run()).reason.message).toContain("It lacked the changes of b.main");
});

it("repeats only the command when an input that it uses is corrected", async () => {
	const stages = [
		single("edit"),
		single("other", { inputKeys: [] }),
		shell("test", `\${input.testCommand}`, inPlace),
	];
	const flow = setUp(spec(stages, { input: { style: "terse", testCommand: "exit 1" } }));
	const { runId } = await flow.run();
	expect(flow.prompt("edit.main")).toContain('\n{"style":"terse"}\n');
	expect(flow.prompt("other.main")).not.toContain("terse");
	flow.write(SPEC, spec(stages, { input: { style: "terse", testCommand: "exit 0" } }));
	expect([(await flow.rerun(runId)).status, flow.asked()]).toEqual(["completed", []]);
});
