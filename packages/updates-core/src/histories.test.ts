import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { estimateProgress } from "./index.ts";

const [_about, ...histories] = readFileSync(
	new URL("histories.fixture.ndjson", import.meta.url),
	"utf8",
)
	.trim()
	.split("\n")
	.map((line) => JSON.parse(line));

it.each(histories)("gives the expected estimate for $id", (history) => {
	const estimate = estimateProgress(history.key, history.samples, new Date(history.now));
	for (const [field, expected] of Object.entries(history.expect)) {
		if (expected === null) expect(estimate).not.toHaveProperty(field);
		else if (typeof expected !== "number") expect(estimate[field], field).toBe(expected);
		else expect(Math.abs(estimate[field] / expected - 1), field).toBeLessThan(1e-9);
	}
});
