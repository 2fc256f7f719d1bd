import { type Benchmark, inTurns } from "../harness/benchmark.ts";
import { count, figure, type Row, ratio } from "../harness/rows.ts";
import { PIW, runAlone } from "../harness/side.ts";

const ROUNDS = 3;
const CASES = [
	{ workload: "updatesTogether", size: 100_000, label: (size: number) => `${count(size)} updates` },
	{
		workload: "shellOutput",
		size: 1e9,
		label: (size: number) => `${count(size / 1e6)} MB of output`,
	},
];

export const memory: Benchmark = {
	name: "memory",
	async run(setup) {
		const rows: Row[] = [];
		for (const { workload, label, size: fullSize } of CASES) {
			const size = setup.smoke ? fullSize / 1_000 : fullSize;
			const peakAt = (size: number) => async (): Promise<number> =>
				(await runAlone(PIW, { workload, options: { size, keys: 10 } })).peakMb;
			const { small, large } = await inTurns(setup.smoke ? 1 : ROUNDS, {
				small: peakAt(size / 10),
				large: peakAt(size),
			});
			rows.push(
				figure(label(size / 10), small, " MiB"),
				figure(label(size), large, " MiB"),
				ratio("Growth", large, small, { atMost: 1.2 }),
			);
		}
		return rows;
	},
};
