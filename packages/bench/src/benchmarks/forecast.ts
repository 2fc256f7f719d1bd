import { WITH_HISTORY, WITHOUT_HISTORY } from "../forecast/cases.ts";
import { score } from "../forecast/score.ts";
import type { Benchmark } from "../harness/benchmark.ts";
import { figure, type Row, ratio } from "../harness/rows.ts";

const RUNS = 200;
const SEED = 1;
const TARGETS = [
	{ label: "With history", scenario: WITH_HISTORY, atMost: 0.65 },
	{ label: "No history", scenario: WITHOUT_HISTORY, atMost: 1 },
];
const COVERAGE = { atLeast: 75, atMost: 85 };

export const forecast: Benchmark = {
	name: "forecast",
	hasOwnPage: true,
	async run({ smoke }) {
		const rows: Row[] = [];
		for (const { label, scenario, atMost } of TARGETS) {
			const { forecastError, averageError, coverage } = await score(
				scenario,
				smoke ? 1 : RUNS,
				SEED,
			);
			rows.push(
				ratio(`${label}: error ÷ a moving average's`, [forecastError], [averageError], { atMost }),
				figure(`${label}: truth in the 80% range`, [coverage * 100], "%", COVERAGE),
			);
		}
		return rows;
	},
};
