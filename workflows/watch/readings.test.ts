import { describe, expect, it } from "vitest";
import { readWatchInput } from "./input.ts";
import { contains, readProgress } from "./readings.ts";

const lines = ["epoch 2/10", "step 420/1000", "GPU 97%"];
const completed = (options, given = lines, known = undefined) =>
	readProgress(given, readWatchInput({ log: "x", ...options }), known)?.readings[0].data.completed;

describe("readProgress", () => {
	it("prefers the newest fraction to a percentage, now and later", () => {
		expect(completed({})).toBe(420);
		expect(completed({}, ["GPU 97%"])).toBe(97);
		expect(completed({}, ["GPU 97%"], "fraction")).toBeUndefined();
	});

	it("keeps to the parser and the lines that the user names", () => {
		expect(completed({ parser: "percent" })).toBe(97);
		expect(completed({ parser: "ndjson" })).toBeUndefined();
		expect(completed({ progressText: "epoch" })).toBe(2);
	});
});

it("finds the user's text across colours, hard spaces and decomposed accents", () => {
	expect(contains("Modèle sauvé")("\u001b[1mMode\u0300le\u001b[0m\u00a0sauvé")).toBe(true);
});
