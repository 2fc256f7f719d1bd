import * as fc from "fast-check";
import { expect, it } from "vitest";
import { cleanId } from "./task-state.ts";

it("makes any item's id safe for a key", () => {
	const property = fc.property(
		fc.string({ unit: fc.constantFrom(..."aZ9_.- /é😀\n"), maxLength: 90, size: "max" }),
		(id) => {
			const dashed = id
				.trim()
				.toLowerCase()
				.replaceAll(/[^a-z0-9_.-]+/g, "-");
			expect(cleanId(id)).toBe(dashed.replaceAll(/^-+|-+$/g, "").slice(0, 64));
		},
	);
	fc.assert(property, { seed: 1, numRuns: 300 });
});
