import { type Benchmark, inTurns } from "../harness/benchmark.ts";
import { count, figure, type Row, ratio } from "../harness/rows.ts";
import { PIW, Side } from "../harness/side.ts";

const UNITS = { step: "series", task: "fanOut", update: "updates" };
const ROUNDS = 5;

export const scaling: Benchmark = {
	name: "scaling",
	async run(setup) {
		const size = setup.smoke ? 2 : 1_000;
		const rows: Row[] = [];
		for (const [unit, workload] of Object.entries(UNITS)) {
			// Both sizes share a warm process. Apart, the larger would gain by its longer warm-up.
			const side = await Side.start(PIW, setup);
			const costAt = (size: number) => async (): Promise<number> =>
				((await side.run({ workload, options: { size, keys: 1 } })).ms / size) * 1000;
			const sizes = { small: costAt(size), large: costAt(size * 10) };
			const { small, large } = await inTurns(1, sizes)
				.then(() => inTurns(setup.smoke ? 1 : ROUNDS, sizes))
				.finally(() => side.close());
			rows.push(
				figure(`One ${unit} of ${count(size)}`, small, " µs"),
				figure(`One ${unit} of ${count(size * 10)}`, large, " µs"),
				ratio(`Growth in the cost per ${unit}`, large, small, { atMost: 1.2 }),
			);
		}
		return rows;
	},
};
