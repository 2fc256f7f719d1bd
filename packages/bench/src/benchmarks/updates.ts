import { UPDATE_LIMITS } from "@piw/updates-core";
import { type Benchmark, inTurns } from "../harness/benchmark.ts";
import { count, figure, type Row, ratio } from "../harness/rows.ts";
import { BARE, PIW, Side } from "../harness/side.ts";

const ROUNDS = 5;

export const updates: Benchmark = {
	name: "updates",
	async run(setup) {
		const size = setup.smoke ? 5 : 4 * UPDATE_LIMITS.maxKeys;
		const sides = await Promise.all([Side.start(PIW), Side.start(BARE)]);
		const rows: Row[] = [];
		try {
			for (const keys of [1, UPDATE_LIMITS.maxKeys]) {
				const latency = (side: Side) => async (): Promise<number> =>
					(await side.run({ workload: "updateLatency", options: { size, keys } })).ms * 1000;
				const { piw, bare } = await inTurns(setup.smoke ? 1 : ROUNDS, {
					piw: latency(sides[0]),
					bare: latency(sides[1]),
				});
				const label = keys === 1 ? "1 key" : `${count(keys)} keys`;
				rows.push(
					figure(`${label}: \`publishUpdate\``, piw, " µs"),
					figure(`${label}: bare transaction`, bare, " µs"),
					ratio(`${label}: piw ÷ bare`, piw, bare, { atMost: 1.5 }),
				);
			}
		} finally {
			await Promise.all(sides.map((side) => side.close()));
		}
		return rows;
	},
};
