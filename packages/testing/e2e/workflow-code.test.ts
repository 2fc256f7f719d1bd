import { join } from "node:path";
import { expect, it } from "vitest";
import { extensionPath, useSandbox } from "../src/index.ts";
import { stageFiles } from "./cli.fixture.ts";
import { chain, command, shown } from "./pi.fixture.ts";
import {
	expectGraphsToFailAlone,
	expectHelpersToFailAlone,
	isAlive,
	pidsIn,
} from "./workflow-code.fixture.ts";

it("fails a helper that exits, throws or spins, and Pi goes on", async () => {
	await expectHelpersToFailAlone();
});

it("ends a spinning helper and its commands when piw is killed", async () => {
	const box = await useSandbox({
		resident: false,
		files: {
			...stageFiles([{ id: "h", support: { uses: "./h.mjs" } }]),
			"workflows/h.mjs": `import { spawn } from "node:child_process";
			import { writeFileSync } from "node:fs";
			export default () => {
				writeFileSync("pids", JSON.stringify([process.pid, spawn("sleep", ["600"]).pid]));
				for (;;);
			};`,
		},
	});
	const owner = box.startPiw(["run", "w", "Go."]);
	const pids = await pidsIn(box);
	expect(pids.map(isAlive)).toEqual([true, true]);
	await owner.kill();
	await expect.poll(() => pids.filter(isAlive)).toEqual([]);
});

it("fails a graph that exits, rejects or spins, and Pi goes on", expectGraphsToFailAlone);

it("leaves Pi's handlers and console alone, and ends a graph's commands when Pi is killed", async () => {
	const start = `action({ async run(c) {
		const { spawn } = await import("node:child_process");
		appendFileSync(c.cwd + "/pids", JSON.stringify([process.pid, spawn("sleep", ["600"]).pid]));
		for (;;);
	} })`;
	const box = await useSandbox({
		resident: false,
		files: {
			...chain("spins", { start }),
			"probe.ts": `export default (pi) => pi.registerCommand("probe", {
				handler: async (_, ctx) => ctx.ui.notify("Probe " + JSON.stringify([
					...["unhandledRejection", "uncaughtException", "uncaughtExceptionMonitor"].map((name) => process.listenerCount(name)),
					String(console.log),
				])),
			});`,
		},
	});
	const pi = await box.piRpc({ extensions: [extensionPath(), join(box.project, "probe.ts")] });
	async function probe() {
		const from = pi.records.length;
		await pi.prompt("/probe");
		return shown(pi, /^Probe/, from);
	}
	const before = await probe();
	await command(pi, "run spins");
	const pids = await pidsIn(box);
	expect(await probe()).toBe(before);
	await pi.process.kill();
	await expect.poll(() => pids.filter(isAlive)).toEqual([]);
});
