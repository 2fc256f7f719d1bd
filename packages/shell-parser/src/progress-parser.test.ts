import { validateWorkflowUpdate } from "@piw/updates-core";
import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { fractionParser, percentParser } from "./index.ts";

describe.each([
	["fractionParser", fractionParser],
	["percentParser", percentParser],
])("%s", (_name, create) => {
	const parseLine = create();
	const read = (text) => parseLine({ stream: "stderr", text });

	it("marks the track completed when the count reaches the total", () => {
		expect(read("90% (9/10)")).toMatchObject({ key: "progress", data: { status: "running" } });
		expect(read("100% (10/10)").data.status).toBe("completed");
	});

	it.each([
		["remote: Counting objects:   4% (13/302)\x1b[K", "Counting objects"],
		["Receiving objects: 100% (302/302), 1.20 MiB | 2.00 MiB/s, done.", "Receiving objects"],
		["Réception d'objets:  42% (127/302)", "Réception d'objets"],
		["alice:  42%|████      | 42/100 [00:01<00:01, 40it/s]", undefined],
	])("gives %j the phase %s", (text, phase) => {
		expect(read(text).data.phase).toBe(phase);
	});

	it("refuses a bad key or label before any line is read", () => {
		expect(() => create({ key: "two words" })).toThrow("update.key must be");
		expect(() => create({ label: " " })).toThrow("data.label must be");
	});

	it("returns a valid update or nothing, whatever the line", async () => {
		const junk = fc.string({
			unit: fc.constantFrom(..."019/%.,:-| \r\t", "MB", "\x1b[1m", "to-chk=", "Title: ", " ["),
			maxLength: 4,
		});
		const number = fc.oneof(fc.nat(120), fc.double(), fc.bigInt({ min: 0n }), junk);
		let found = 0;
		await fc.assert(
			fc.property(junk, number, number, number, junk, (before, percent, done, all, after) => {
				const update = read(`${before}${percent}% (${done}/${all}${after})`);
				if (!update) return;
				found++;
				expect(validateWorkflowUpdate(update)).toEqual(update);
			}),
			{ seed: 3, numRuns: 3000 },
		);
		expect(found).toBeGreaterThan(50);
	});

	it("gets through the longest lines of near misses", () => {
		for (const piece of ["1", "1,", "1 ", "1/", " ", "a", "\x1b[1;", "9/1 ", "999% "]) {
			expect(read(piece.repeat(65_536 / piece.length))).toBeUndefined();
		}
	});
});
