import { describe, expect, it } from "vitest";
import { packCandidates, readingOrder } from "./candidates.ts";

describe("candidates", () => {
	it("are the files of a shared size, with large ones spread among the small", async () => {
		const sizes = [900, 900, 100, 100, 7, ...Array(96).fill(1)];
		const stored = await packCandidates(sizes.map((bytes, n) => [`f${n}`, bytes]));
		const order = (await readingOrder(stored)).map(([, bytes]) => bytes);
		expect([order.length, stored.bytes]).toEqual([100, 2_096]);
		expect(order.filter((bytes) => bytes > 1)).toEqual([100, 100, 900, 900]);
		expect(order.lastIndexOf(900)).toBeGreaterThan(50);
	});

	it("take few enough bytes each that a million fit in one output", async () => {
		const folder = "node_modules/.pnpm/a-package@1.0.0/node_modules/a-package/dist/esm/internal";
		const files = Array.from({ length: 10_000 }, (_, n) => [`${folder}/${n}.js`, n >> 1]);
		expect((await packCandidates(files)).packed.length / files.length).toBeLessThan(20);
	});
});
