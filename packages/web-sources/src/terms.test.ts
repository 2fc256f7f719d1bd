import { QuotableText } from "@piw/kit";
import { describe, expect, it } from "vitest";
import { findTerms, termsOf } from "./terms.ts";

const passage = (text, match) => match && text.slice(match.startOffset, match.endOffset);

describe("findTerms", () => {
	it("prefers the passage that holds the most terms", () => {
		const text = `Tides vary. ${"Filler. ".repeat(200)}The Moon drives tides.`;
		const match = findTerms(new QuotableText(text), ["tides", "moon", "salinity"]);
		expect(passage(text, match)).toBe("Moon drives tides");
		expect(match).toMatchObject({
			matchedTerms: ["tides", "moon"],
			missingTerms: ["salinity"],
			coverageRatio: 0.67,
		});
	});

	it("takes a claim's numbers and long words as its terms", () => {
		expect(termsOf("The pull is 2.2 times stronger")).toEqual(["2.2", "stronger", "times", "pull"]);
	});
});
