import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { callTool, inOrder, useSandbox } from "../src/index.ts";
import { ask, chain, decide, say, submit } from "./pi.fixture.ts";

const MIXED = {
	first: ask("First."),
	rest: "action({ run: () => sleep(50, null) })",
	report: say("Halfway."),
	second: ask("Second."),
};

it("waits for the run, prints its result to stdout, and shows the board as text", async () => {
	const box = await useSandbox({
		files: chain("mixed", MIXED),
		script: inOrder(submit(), submit({ total: 7 })),
	});
	const { stdout, stderr, exitCode } = await box.piPrint("/workflow run mixed --json");
	expect(JSON.parse(stdout)).toMatchObject({ status: "completed", finalOutput: { total: 7 } });
	expect([stderr, exitCode]).toEqual([expect.stringMatching(/^Run .*no budget\nHalfway.\n$/), 0]);
	const events = await box.piPrint("/workflow list", { args: ["--mode", "json"] });
	expect(events.stdout).toMatch(/"entry_appended".*"pi-workflows-output".*mixed/);
	expect((await box.piPrint("/workflow")).stdout).toMatch(/mixed.*completed|completed.*mixed/);
});

it("prints help and errors, exits as the CLI does, and writes nothing for a read", async () => {
	const box = await useSandbox({ files: chain("release", { gate: decide() }) });
	expect((await box.piPrint("/workflow help")).stdout).toMatch(/resume.*rerun/s);
	expect(await box.piPrint("/workflow run relaese")).toMatchObject({
		stdout: "",
		stderr: expect.stringContaining("release"),
		exitCode: 2,
	});
	expect(existsSync(join(box.agentDir, "piw/projects"))).toBe(false);
	expect(await box.piPrint("/workflow release")).toMatchObject({
		stdout: expect.stringContaining("Release 2.0?"),
		exitCode: 3,
	});
});

it("stays for the steps and the presentation of a run that the model started", async () => {
	const box = await useSandbox({
		script: inOrder(
			callTool("workflow", { action: "start", workflow: "mixed" }),
			"Started.",
			submit(),
			submit(),
			"Here is the result.",
		),
	});
	const [source] = Object.values(chain("mixed", MIXED, `presentationPrompt: "Present it.",`));
	await box.write({ [join(box.agentDir, "workflows/mixed.workflow.ts")]: source });
	expect(await box.piPrint("Start mixed.")).toMatchObject({
		stdout: expect.stringMatching(/completed.*\nHere is the result.\n$/s),
		exitCode: 0,
	});
});

it("prints output that is larger than a pipe, whole", async () => {
	const box = await useSandbox({
		files: chain("big", { make: `compute({ run: () => "é".repeat(400000) })` }),
	});
	const { stdout } = await box.piPrint("/workflow run big --json");
	expect(JSON.parse(stdout).finalOutput).toHaveLength(400_000);
});
