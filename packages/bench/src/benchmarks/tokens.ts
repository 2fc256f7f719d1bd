import assert from "node:assert/strict";
import { MODELS, type Sandbox } from "@piw/testing";
import type { Benchmark } from "../harness/benchmark.ts";
import { figure, type Row } from "../harness/rows.ts";
import { createAgentSandbox } from "../workloads/agent-sandbox.ts";
import { createReaders, READERS_SCRIPT } from "../workloads/readers.ts";

async function shareFromCache(kind: string, box: Sandbox, args: string[]): Promise<Row> {
	try {
		const { exitCode, stdout, stderr } = await box.piw(["run", ...args, "--model", MODELS.cached]);
		assert.equal(exitCode, 0, stdout + stderr);
		const { cacheUsage } = box.model;
		const all = Object.values(cacheUsage).reduce((sum, tokens) => sum + tokens);
		const share = (100 * cacheUsage.cache_read_input_tokens) / all;
		return figure(`Input from the cache: ${kind}`, [share], "%", { atLeast: 70 });
	} finally {
		await box.close();
	}
}

export const tokens: Benchmark = {
	name: "tokens",
	async run({ smoke }) {
		const size = smoke ? 1 : 40;
		const { box } = await createReaders(size, 0);
		const script = await shareFromCache("a script", box, [READERS_SCRIPT]);
		if (smoke) return [script];
		const spec = await createAgentSandbox(size);
		return [script, await shareFromCache("a spec", spec.box, ["fan", "Fan out."])];
	},
};
