import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { extensionPath, waitFor } from "@piw/testing";
import { type Benchmark, inTurns } from "../harness/benchmark.ts";
import { figure } from "../harness/rows.ts";
import { createAgentSandbox } from "../workloads/agent-sandbox.ts";
import { GATHERED } from "../workloads/fan-out-project.ts";

const ROUNDS = 3;
const PROBE = fileURLToPath(new URL("../workloads/delay-probe.ts", import.meta.url));

interface Delays {
	p99Ms: number;
	longestMs: number;
}

async function runInPi(size: number): Promise<Delays> {
	const { box, takeFinished } = await createAgentSandbox(size);
	try {
		const pi = await box.piTerminal({ extensions: [PROBE, extensionPath()] });
		const enter = async (line: string): Promise<void> => {
			// Pasted, since typing opens a list of completions that would take the Enter.
			await pi.type(`\u001b[200~${line}\u001b[201~`);
			await pi.press("Enter");
		};
		const report = async (name: string): Promise<Delays> => {
			const path = join(box.root, name);
			await enter(`/delay ${path}`);
			await waitFor(() => existsSync(path));
			return JSON.parse(readFileSync(path, "utf8"));
		};
		await report("before.json");
		await enter("/workflow run fan Fan out.");
		// Reading the screen starts a process, so that waits until the last task.
		await box.model.waitForRequests(2 * size + 2);
		await pi.waitFor(GATHERED);
		assert.equal(takeFinished(), size);
		return await report("during.json");
	} finally {
		await box.close();
	}
}

export const eventLoop: Benchmark = {
	name: "event-loop",
	async run({ smoke }) {
		const { runs } = await inTurns(smoke ? 1 : ROUNDS, { runs: () => runInPi(smoke ? 2 : 1_000) });
		const each = (field: keyof Delays): number[] => runs.map((delays) => delays[field]);
		return [
			figure("99th percentile of the delay", each("p99Ms"), " ms", { atMost: 25 }),
			figure("Longest delay", each("longestMs"), " ms"),
		];
	},
};
