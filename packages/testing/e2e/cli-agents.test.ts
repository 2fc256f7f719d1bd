import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { createGate, hang, inOrder, MODELS, useSandbox } from "../src/index.ts";
import { ask, chain, say, submit } from "./pi.fixture.ts";

const TWO_STEPS = chain("w", { one: ask("First."), told: say("Halfway."), two: ask("Second.") });

it.each(["session", "process"])(
	"runs agent steps in one conversation on the %s worker",
	async (worker) => {
		const box = await useSandbox({ files: TWO_STEPS, script: inOrder(submit("a"), submit("b")) });
		const { json, stderr } = await box.piwJson([
			"run",
			"w",
			"--worker",
			worker,
			"--budget-usd",
			"5",
		]);
		expect(json).toMatchObject({ status: "completed", finalOutput: "b" });
		expect(stderr).toMatch(/model scripted\/paid · budget \$5\.00\n.*Halfway\./s);
		expect(box.model.requests[1].messages[0].text).toContain("First.");
	},
);

it("says how to fix a missing Pi, an unknown model or a cap with no price, and stores no run", async () => {
	const box = await useSandbox({ files: TWO_STEPS });
	const refusal = async (args, env) => {
		const { exitCode, stderr } = await box.piw(["run", "w", ...args], { env });
		return `${exitCode} ${stderr}`;
	};
	expect(await refusal(["--detach"], { PIW_PI_PATH: "nowhere" })).toMatch(/^2 .*Set PIW_PI_PATH/);
	expect(await refusal(["--model", "nonesuch"])).toMatch(/^2 .*nonesuch/);
	expect(await refusal(["--model", MODELS.unpriced, "--budget-usd", "1"])).toMatch(/^2 .*price/);
	expect((await box.piwJson(["status"])).json).toEqual({ runs: [] });
});

it("detaches to a supervisor that outlives it and logs to the run's folder", async () => {
	const gate = createGate();
	const script = (request) => gate.opened.then(() => submit()(request));
	const box = await useSandbox({ files: TWO_STEPS, script });
	onTestFinished(() => box.piw(["cancel", "last"]));
	const { exitCode, json } = await box.piwJson(["run", "w", "--detach"]);
	expect([exitCode, json.status]).toEqual([0, "running"]);
	gate.open();
	expect((await box.piw(["wait", "last"])).exitCode).toBe(0);
	const log = join(box.project, ".pi/workflows", json.runId, "supervise.log");
	await expect.poll(() => readFileSync(log, "utf8")).toMatch(/Halfway\..*completed/s);
});

it("has a supervisor take over when the owner dies", async () => {
	const box = await useSandbox({ files: TWO_STEPS, script: inOrder(submit(), hang, submit()) });
	const owner = box.startPiw(["run", "w"]);
	await box.model.waitForRequests(2);
	const supervisor = box.startPiw(["supervise", "--all", "--poll-ms", "20", "--json"]);
	await owner.kill();
	const { exitCode, stdout } = await supervisor.done;
	expect([exitCode, JSON.parse(stdout).runs[0].status]).toEqual([0, "completed"]);
	expect(box.model.requests[2].prompt).toContain("Second.");
});
