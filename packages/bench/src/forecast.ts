// Prints the whole table of docs/forecast.md. `scripts/run bench forecast` checks the targets.
import { parseArgs } from "node:util";
import { CASES } from "./forecast/cases.ts";
import { score } from "./forecast/score.ts";

const { values } = parseArgs({
	options: {
		runs: { type: "string", default: "200" },
		seed: { type: "string", default: "1" },
		case: { type: "string", default: "" },
	},
});
const percent = (share: number): string => `${(share * 100).toFixed(1)}%`;

console.log(
	"| Case | Track estimator | Moving average | Forecast | Ratio | In 80% range | No figure |",
);
console.log(`|${" --- |".repeat(7)}`);
for (const scenario of CASES.filter(({ name }) => name.includes(values.case))) {
	const result = await score(scenario, Number(values.runs), Number(values.seed));
	const ratio = result.forecastError / result.averageError;
	const cells = [
		scenario.name,
		...[result.trackError, result.averageError, result.forecastError].map(percent),
		ratio.toFixed(2),
		percent(result.coverage),
		percent(result.unavailable),
	];
	console.log(`| ${cells.join(" | ")} |`);
}
