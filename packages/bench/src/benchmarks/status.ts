import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { action, defineWorkflow, WorkflowEngine } from "@piw/engine";
import { type Command, createSandbox, piwCommand } from "@piw/testing";
import { type Benchmark, inTurns } from "../harness/benchmark.ts";
import { figure, ratio } from "../harness/rows.ts";
import { nthUpdate } from "../workloads/progress.ts";

const ROUNDS = 31;
/** As many as one burst may hold. */
const UPDATES_PER_RUN = 100;
const SOURCE_BIN = fileURLToPath(new URL("../../../source-entry/piw.js", import.meta.url));
const TARGET = { atMost: 2.5 };

async function fillStore(cwd: string, storePath: string, runs: number): Promise<void> {
	const options = { size: UPDATES_PER_RUN, keys: 4 };
	const publish = action({
		async run({ publishUpdate }) {
			const all = Array.from({ length: options.size }, (_, index) => nthUpdate(index, options));
			await Promise.all(all.map((update) => publishUpdate(update)));
		},
	});
	const workflow = defineWorkflow({
		name: "stored",
		startAt: "publish",
		nodes: { publish },
		edges: [],
	});
	const engine = new WorkflowEngine({ cwd, storePath });
	for (let run = 0; run < runs; run++) {
		assert.equal((await engine.run(workflow)).view.status, "completed");
	}
	await engine.close();
}

export const status: Benchmark = {
	name: "status",
	async run({ smoke }) {
		const runs = smoke ? 2 : 1_000;
		const box = await createSandbox();
		const timed =
			(command: Command, check: (stdout: string) => void) => async (): Promise<number> => {
				const began = performance.now();
				const { exitCode, stdout, stderr } = await box.run(command);
				const ms = performance.now() - began;
				assert.equal(exitCode, 0, stderr);
				check(stdout);
				return ms;
			};
		try {
			const { json: doctor } = await box.piwJson<{ storePath: string }>(["doctor"]);
			await fillStore(box.project, doctor.storePath, runs);
			const { node, list, json, one, sources } = await inTurns(smoke ? 1 : ROUNDS, {
				node: timed([process.execPath, "-e", "0"], () => {}),
				list: timed(piwCommand(["status"]), (text) => assert.match(text, /stored/)),
				json: timed(piwCommand(["status", "--json"]), (text) =>
					assert.equal(JSON.parse(text).runs.length, runs),
				),
				sources: timed([process.execPath, SOURCE_BIN, "status"], (text) =>
					assert.match(text, /stored/),
				),
				one: timed(piwCommand(["status", "last"]), (text) => assert.match(text, /track-3/)),
			});
			const commands = { "piw status": list, "piw status --json": json, "piw status last": one };
			return [
				figure("`node -e 0`", node, " ms"),
				...Object.entries(commands).flatMap(([command, times]) => [
					figure(`\`${command}\``, times, " ms"),
					ratio(`\`${command}\` ÷ Node.js`, times, node, TARGET),
				]),
				figure("`piw status` from the sources (git install)", sources, " ms"),
			];
		} finally {
			await box.close();
		}
	},
};
