import assert from "node:assert/strict";
import { callTool, createSandbox } from "@piw/testing";
import { type Benchmark, inTurns, type Setup } from "../harness/benchmark.ts";
import { count, figure, type Row, ratio } from "../harness/rows.ts";
import { runAlone } from "../harness/side.ts";
import { FAN_OUT_FILES, fanOutAnswers } from "../workloads/fan-out-project.ts";

const MODULE = new URL("../workloads/conversations.ts", import.meta.url);
const ROUNDS = 8;
/** Each turn reads the next 40 lines, about 2 KB. */
const LINES_PER_TURN = 40;

type Job = Parameters<typeof runAlone>[1];

/** Gives `use` a job in which each of the agents takes this many turns. */
async function withAgents<T>(
	agents: number,
	turns: number,
	use: (job: (storesTurns: boolean) => Job) => Promise<T>,
): Promise<T> {
	const answerTo = fanOutAnswers(agents);
	const lines = Array.from(
		{ length: turns * LINES_PER_TURN },
		(_, n) => `export const value${n} = compute("item ${n}", ${n * 7});`,
	);
	const box = await createSandbox({
		files: { ...FAN_OUT_FILES, "long.ts": lines.join("\n") },
		script({ prompt, toolResults }) {
			// The server would otherwise keep every request.
			box.model.requests.length = 0;
			const step = toolResults.length;
			assert.ok(toolResults.at(-1)?.includes("compute") ?? true);
			if (!prompt.includes("of stage work.") || step === turns - 1) return answerTo(prompt);
			const offset = step * LINES_PER_TURN + 1;
			return callTool("read", { path: "long.ts", offset, limit: LINES_PER_TURN });
		},
	});
	try {
		const { project, env } = box;
		return await use((storesTurns) => ({
			workload: "conversations",
			options: { size: agents, project, env, storesTurns },
		}));
	} finally {
		await box.close();
	}
}

async function processorTime(setup: Setup): Promise<Row[]> {
	const { smoke } = setup;
	const { stored, bare } = await withAgents(smoke ? 1 : 64, smoke ? 2 : 10, (job) => {
		const side = (stores: boolean) => async () => (await runAlone(MODULE, job(stores))).ms;
		return inTurns(smoke ? 1 : ROUNDS, { stored: side(true), bare: side(false) });
	});
	return [
		figure("CPU, with turns stored", stored, " ms"),
		figure("CPU, without", bare, " ms"),
		ratio("CPU: with ÷ without", stored, bare, { atMost: 1.1 }),
	];
}

async function growth(setup: Setup): Promise<Row[]> {
	const sizes = setup.smoke ? [2] : [50, 500];
	const perTurn: number[][] = [];
	for (const turns of sizes) {
		const { storeBytes = 0 } = await withAgents(1, turns, (job) => runAlone(MODULE, job(true)));
		perTurn.push([storeBytes / 1024 / turns]);
	}
	const [short = [], long = short] = perTurn;
	return [
		...sizes.map((turns, at) =>
			figure(`Store a turn, at ${count(turns)}`, perTurn[at] ?? [], " KiB"),
		),
		ratio("Store a turn: long ÷ short", long, short, { atMost: 1.1 }),
	];
}

export const turns: Benchmark = {
	name: "turns",
	run: async (setup) => [...(await processorTime(setup)), ...(await growth(setup))],
};
