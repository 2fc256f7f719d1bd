import assert from "node:assert/strict";
import { type Benchmark, inTurns } from "../harness/benchmark.ts";
import { type Peaks, peaksDuring } from "../harness/process-memory.ts";
import { figure, ratio } from "../harness/rows.ts";
import { createAgentSandbox, ITEM_PROMPT } from "../workloads/agent-sandbox.ts";
import { ITEM_ANSWER } from "../workloads/fan-out-project.ts";

const ROUNDS = 3;
/** A stage workflow's default. */
const WIDTH = 16;

type Cost = Peaks & { seconds: number };

export const agents: Benchmark = {
	name: "agents",
	async run({ smoke }) {
		const size = smoke ? 1 : 64;
		const { box, takeFinished } = await createAgentSandbox(size);
		const measured = (work: () => Promise<void>) => async (): Promise<Cost> => {
			const began = performance.now();
			const peaks = await peaksDuring(work);
			const seconds = (performance.now() - began) / 1000;
			assert.equal(takeFinished(), size);
			return { ...peaks, seconds };
		};
		const onPiw = async (): Promise<void> => {
			const { exitCode, stdout, stderr } = await box.piw(["run", "fan", "Fan out."]);
			assert.equal(exitCode, 0, stdout + stderr);
		};
		const onProcesses = async (): Promise<void> => {
			const options = { extensions: [], args: ["--no-session", "--tools", "read"] };
			let left = size;
			const lane = async (): Promise<void> => {
				while (left-- > 0) {
					const { stdout, stderr } = await box.piPrint(ITEM_PROMPT, options);
					assert.equal(stdout.trim(), ITEM_ANSWER, stderr);
				}
			};
			await Promise.all(Array.from({ length: WIDTH }, lane));
		};
		try {
			// This fills the caches on disk that both sides use.
			await box.piPrint("Hello.", { extensions: [] });
			const { piw, processes } = await inTurns(smoke ? 1 : ROUNDS, {
				piw: measured(onPiw),
				processes: measured(onProcesses),
			});
			const compare = (label: string, field: keyof Cost, unit: string, atLeast?: number) => {
				const [own = [], theirs = []] = [piw, processes].map((side) =>
					side.map((cost) => cost[field]),
				);
				return [
					figure(`${label}: piw`, own, unit),
					figure(`${label}: a process a task`, theirs, unit),
					ratio(`${label}: processes ÷ piw`, theirs, own, atLeast ? { atLeast } : undefined),
				];
			};
			const time = compare("Time", "seconds", " s", 15);
			if (process.platform !== "linux") return time;
			return [
				...time,
				...compare("Resident memory", "residentMb", " MiB", 8),
				...compare("Shared files counted once", "distinctMb", " MiB"),
			];
		} finally {
			await box.close();
		}
	},
};
