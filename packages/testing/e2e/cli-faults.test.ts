import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { createGate, piwCommand, useSandbox } from "../src/index.ts";
import { asked, itemFiles, statusOf, untilRun } from "./cli.fixture.ts";
import { chain, untilGo } from "./pi.fixture.ts";

const DONE = `<control>{"schema": "x", "digest": "Done."}</control><analysis>Done.</analysis><refs>[]</refs>`;

/** A run of 40 tasks, once a limit on file sizes has kept its store from growing. */
async function outOfSpace() {
	const box = await useSandbox({ resident: false, files: itemFiles(40), script: () => DONE });
	const limited = ["bash", "-c", 'ulimit -S -f 400; exec "$@"', "bash"];
	const running = box.start([...limited, ...piwCommand(["run", "w", "Go."])]);
	await running.waitForOutput("Free some space");
	return { box, running };
}

it.runIf(process.platform === "linux")(
	"holds its results until there is space, and tells other terminals why",
	async () => {
		const { box, running } = await outOfSpace();
		expect((await statusOf(box)).pausing.code).toBe("disk_full");
		expect((await box.piw(["status"])).stdout).toMatch(/w +cannot save.*Free some space/s);
		await box.run(["prlimit", `--pid=${running.pid}`, "--fsize=unlimited"]);
		expect((await running.done).exitCode).toBe(0);
		expect(box.model.requests).toHaveLength(40);
	},
);

it("says how to go on when it is ended with no space, and repeats no finished task", async () => {
	const { box, running } = await outOfSpace();
	const ran = await running.kill("SIGINT");
	const { runId, status, tasks } = await statusOf(box);
	expect(status).toBe("interrupted");
	expect(ran.stderr).toContain("state.sqlite");
	expect(ran.stderr).toContain(`Once that is put right: piw resume ${runId}`);

	const before = box.model.requests.length;
	expect((await box.piw(["resume", "last"])).exitCode).toBe(0);
	const finished = tasks.filter(({ status }) => status === "completed").map(({ key }) => key);
	expect(asked(box, before).filter((key) => finished.includes(key))).toEqual([]);
});

it("rebuilds a run's folder that is deleted while it runs", async () => {
	const gate = createGate();
	const box = await useSandbox({
		resident: false,
		files: itemFiles(2),
		script: () => gate.opened.then(() => DONE),
	});
	const running = box.startPiw(["run", "w", "Go."]);
	await box.model.waitForRequests(2);
	const folder = join(box.project, ".pi/workflows", (await statusOf(box)).runId);
	rmSync(folder, { recursive: true, maxRetries: 5 });
	gate.open();
	expect((await running.done).exitCode).toBe(0);
	const missing = [".gitignore", "run.json", "tasks/task-1/control.json"].filter(
		(name) => !existsSync(join(folder, name)),
	);
	expect([missing, box.model.requests.length]).toEqual([[], 2]);
});

it("warns when the store itself is deleted while a run goes on", async () => {
	const box = await useSandbox({ resident: false, files: chain("w", { wait: untilGo() }) });
	const running = box.startPiw(["run", "w"]);
	await untilRun(box, ({ status }) => status === "running");
	rmSync(join(box.agentDir, "piw"), { recursive: true });
	await box.write({ go: "" });
	expect((await running.done).stderr).toContain("state.sqlite was deleted during the run");
});

it("leaves to a person a run whose code has killed its process twice", async () => {
	const crash = `action({ run: () => process.kill(process.pid, "SIGKILL") })`;
	const box = await useSandbox({ resident: false, files: chain("w", { crash }) });
	await box.piw(["run", "w"]);
	await box.piw(["supervise", "--all"]);
	const { stderr } = await box.piw(["supervise", "--all"]);
	expect(stderr).toContain("died twice during crash#1");
	expect((await statusOf(box)).tasks[0].attempts).toBe(2);
});
