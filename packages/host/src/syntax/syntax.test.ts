import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { COMMANDS } from "../commands/table.ts";
import { graphFile, useHost } from "../host.fixture.ts";
import { joinWords, splitLine } from "./words.ts";

const ECHO = { ".pi/workflows/echo.workflow.ts": graphFile("echo") };

describe("a typed line", () => {
	it.each([
		["echo", {}],
		['run echo "Fix it."', { task: "Fix it." }],
		["run echo “Fix it.”", { task: "Fix it." }],
		["echo don't  touch Zoë's\nfiles", { task: "don't  touch Zoë's\nfiles" }],
		['echo rename "a b" to c:\\new', { task: 'rename "a b" to c:\\new' }],
		['echo "say \\"hi\\""', { task: 'say "hi"' }],
		['echo "--force is broken"', { task: "--force is broken" }],
		["echo - one - two", { task: "- one - two" }],
		["echo -- drop --force", { task: "drop --force" }],
		['echo --input-json {"a": "b } c", "d": [1, 2]}', { a: "b } c", d: [1, 2] }],
		["echo --input-json='{\"a\": 1}' go on", { a: 1, task: "go on" }],
		["run --budget-usd 2 echo go --budget-tokens=5", { task: "go" }],
	])("%j starts a run with its input", async (line, input) => {
		const { piw } = await useHost(ECHO, "/workflow");
		expect((await piw(line)).data.finalOutput).toEqual(input);
	});

	it("keeps free text exactly as it was typed", async () => {
		const text = fc.string({ unit: fc.constantFrom(..."a \n\"'“”{}[]\\-=") });
		await fc.assert(
			fc.property(text, (middle) => {
				expect(joinWords(splitLine(`x ${middle} y`))).toBe(`x ${middle} y`);
			}),
			{ seed: 1 },
		);
	});

	it("is a command, else a run, else a workflow", async () => {
		const files = { ...ECHO, ".pi/workflows/logs.workflow.ts": graphFile("logs") };
		const { piw } = await useHost(files, "/workflow");
		const { runId } = (await piw("echo")).data;
		expect((await piw("")).board).toEqual({});
		expect((await piw(runId.slice(0, -3))).board).toEqual({ runId });
		expect((await piw("logs")).text).toContain("Usage: /workflow logs <run>");
		expect((await piw("ecoh")).text).toBe(
			'There is no command, run or workflow "ecoh". Did you mean "echo"?',
		);
	});
});

it.each([
	["echo", "To start that workflow: piw run echo"],
	["run", "The workflow is missing. Usage: piw run <workflow> [task]"],
	["stop", "The run is missing"],
	["list more", "Too many arguments"],
	["run echo --budget-ud 5", 'Did you mean "--budget-usd"?'],
	["run echo drop --force", "put all of the text in quotes"],
	["run echo --budget-usd", "--budget-usd needs a value"],
	["run echo --model --detach", "--model needs a value"],
	["run echo --detach=no", "--detach takes no value"],
	["run echo --budget-usd 1,500", "--budget-usd must be above zero, such as 2.50"],
	["run echo --budget-usd 0", "--budget-usd must be above zero"],
	["run echo --budget-tokens 1.5", "a whole number"],
	["run echo --thinking max", "must be one of off, minimal"],
	["run echo --input-json {secret:1}", "--input-json is not valid JSON at character 2."],
	["run echo go --input-json [1]", "must be an object"],
	["run echo --dry-run", "A graph has no dry run"],
	["run echo --fixtures f.json", "--fixtures has no effect without --dry-run"],
	["run echo --detach --fail-on high", "--fail-on has no effect with --detach"],
	["wait last 99999999999", "must be at most"],
	["supervise", "either a run or --all"],
	["status last", "There are no runs yet"],
])("refuses `%s` with exit code 2, and starts nothing", async (line, message) => {
	const { piw, host } = await useHost(ECHO);
	const result = await piw(line);
	expect(result).toMatchObject({ exitCode: 2, text: expect.stringContaining(message) });
	expect(host.engine.runs.list()).toEqual([]);
});

it("gives a refusal as JSON when asked, and holds an invocation to the same rules", async () => {
	const { piw } = await useHost();
	expect(JSON.parse((await piw("nothing --json")).text).error.code).toBe("usage");
	expect((await piw({ command: "list", flags: { all: true } })).exitCode).toBe(2);
});

it("explains every command, and no flag is a switch in one and takes a value in another", async () => {
	const { piw } = await useHost();
	const takesValue = new Map();
	for (const { name, flags = [] } of COMMANDS) {
		expect((await piw([name, "--help"])).text).toContain(`Usage: piw ${name}`);
		for (const flag of flags) {
			expect(takesValue.get(flag.name) ?? Boolean(flag.value)).toBe(Boolean(flag.value));
			takesValue.set(flag.name, Boolean(flag.value));
		}
	}
});

it("completes commands, workflows, runs, flags and their values", async () => {
	const { piw, host } = await useHost(ECHO, "/workflow");
	const { runId } = (await piw("echo")).data;
	const values = async (line) => (await host.complete(line)).map(({ value }) => value);
	expect(await values("va")).toEqual(["validate"]);
	expect(await values("ec")).toEqual(["echo"]);
	expect(await values("run --model m ec")).toEqual(["run --model m echo"]);
	expect(await values("resume ")).toEqual(["resume last", `resume ${runId}`]);
	expect(await values("echo --det")).toEqual(["echo --detach"]);
	expect(await values("run echo --worker pr")).toEqual(["run echo --worker process"]);
	for (const whole of ["run echo fix ", "diff last", "status", "echo", "diff last --stat"]) {
		expect(await values(whole)).toEqual([]);
	}
});
