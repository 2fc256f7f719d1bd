// Scores the forecast in virtual time on the real kernel, and exits 1 if it misses a target.
import { parseArgs } from "node:util";
import { CASES, WITH_HISTORY, WITHOUT_HISTORY } from "./forecast/cases.ts";
import { score } from "./forecast/score.ts";

const { values } = parseArgs({
	options: {
		runs: { type: "string", default: "200" },
		seed: { type: "string", default: "1" },
		case: { type: "string", default: "" },
	},
});
const MAX_RATIO = new Map([
	[WITH_HISTORY, 0.65],
	[WITHOUT_HISTORY, 1],
]);
const percent = (share: number): string => `${(share * 100).toFixed(1)}%`;

console.log(
	"| Case | Track estimator | Moving average | Forecast | Ratio | In 80% range | No figure | Target |",
);
console.log(`|${" --- |".repeat(8)}`);
for (const scenario of CASES.filter(({ name }) => name.includes(values.case))) {
	const result = await score(scenario, Number(values.runs), Number(values.seed));
	const ratio = result.forecastError / result.averageError;
	const limit = MAX_RATIO.get(scenario);
	const met =
		limit === undefined || (ratio <= limit && result.coverage >= 0.75 && result.coverage <= 0.85);
	if (!met) process.exitCode = 1;
	const cells = [
		scenario.name,
		...[result.trackError, result.averageError, result.forecastError].map(percent),
		ratio.toFixed(2),
		percent(result.coverage),
		percent(result.unavailable),
		limit === undefined ? "none" : met ? "met" : "MISSED",
	];
	console.log(`| ${cells.join(" | ")} |`);
}
