import { expect, it } from "vitest";
import { WITH_HISTORY, WITHOUT_HISTORY } from "./cases.ts";
import { score } from "./score.ts";

// A range's coverage needs more runs than a test can afford, so the benchmark checks that.
it.each([
	{ ...WITH_HISTORY, maxRatio: 0.65 },
	{ ...WITHOUT_HISTORY, maxRatio: 1 },
])("keeps the forecast's error within $maxRatio of a moving average's: $name", async (scenario) => {
	const result = await score(scenario, 12, 1);
	expect(result.forecastError / result.averageError).toBeLessThanOrEqual(scenario.maxRatio);
	expect(result.unavailable).toBe(0);
});
