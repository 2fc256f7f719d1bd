import { expect, it } from "vitest";
import { useSandbox } from "../src/index.ts";
import { stageFiles } from "./cli.fixture.ts";
import { expectHelpersToFailAlone, isAlive, pidsIn } from "./workflow-code.fixture.ts";

it("fails a helper that exits, throws or spins, and Pi goes on", async () => {
	await expectHelpersToFailAlone();
});

it("ends a spinning helper and its commands when piw is killed", async () => {
	const box = await useSandbox({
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
