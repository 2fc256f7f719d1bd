import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { type Command, createSandbox, piwCommand } from "@piw/testing";
import { type Benchmark, inTurns } from "../harness/benchmark.ts";
import { figure, ratio } from "../harness/rows.ts";
import { fillStore } from "../workloads/full-store.ts";

const ROUNDS = 31;
const SOURCE_BIN = fileURLToPath(new URL("../../../source-entry/piw.js", import.meta.url));
const TARGET = { atMost: 2.5 };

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
			await fillStore(box, { runs });
			const { node, list, json, one, sources } = await inTurns(smoke ? 1 : ROUNDS, {
				node: timed([process.execPath, "-e", "0"], () => {}),
				list: timed(piwCommand(["status"]), (text) => assert.match(text, /stored/)),
				json: timed(piwCommand(["status", "--json"]), (text) =>
					assert.equal(JSON.parse(text).runs.length, runs),
				),
				// Its first start compiles the sources, which takes seconds.
				sources: timed(
					smoke ? piwCommand(["status"]) : [process.execPath, SOURCE_BIN, "status"],
					(text) => assert.match(text, /stored/),
				),
				one: timed(piwCommand(["status", "last"]), (text) => assert.match(text, /track-3/)),
			});
			const commands = { "piw status": list, "piw status --json": json, "piw status last": one };
			return [
				figure("`node -e 0`", node, " ms"),
				...Object.entries(commands).map(([command, times]) =>
					ratio(`\`${command}\` ÷ Node.js`, times, node, TARGET),
				),
				ratio("`piw status`, installed from git ÷ Node.js", sources, node),
			];
		} finally {
			await box.close();
		}
	},
};
