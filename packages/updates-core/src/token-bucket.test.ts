import * as fc from "fast-check";
import { expect, it } from "vitest";
import { createTokenBucket } from "./index.ts";

function takeAll(bucket, nowMs) {
	let taken = 0;
	while (bucket.take(nowMs)) taken++;
	return taken;
}

it("allows a burst of 100, then 20 a second", () => {
	const bucket = createTokenBucket();
	expect(bucket.waitMs(0)).toBe(0);
	expect(takeAll(bucket, 0)).toBe(100);
	expect(bucket.waitMs(20)).toBe(30);
	let taken = 0;
	for (let nowMs = 21; nowMs <= 10_000; nowMs++) taken += takeAll(bucket, nowMs);
	expect(taken).toBe(200);
});

it("saves up no more than one burst", () => {
	const bucket = createTokenBucket();
	takeAll(bucket, 0);
	expect(takeAll(bucket, 86_400_000)).toBe(100);
});

it("keeps its pace after the clock jumps back", () => {
	const bucket = createTokenBucket();
	takeAll(bucket, 86_400_000);
	expect(takeAll(bucket, 0)).toBe(0);
	expect(takeAll(bucket, 1000)).toBe(20);
});

it("has a token after the wait that it asked for, whatever the clock did", async () => {
	const jumps = fc.array(fc.double({ min: -200, max: 200, noNaN: true }));
	await fc.assert(
		fc.property(fc.constantFrom(0.1, 1.9e12), jumps, (startMs, jumpsMs) => {
			const bucket = createTokenBucket();
			let nowMs = startMs;
			for (const jumpMs of jumpsMs) {
				nowMs += jumpMs;
				takeAll(bucket, nowMs);
				nowMs += bucket.waitMs(nowMs);
				expect(bucket.take(nowMs)).toBe(true);
			}
		}),
		{ seed: 1, numRuns: 500 },
	);
});
