import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { findQuote, findTerms, termsOf } from "./match.ts";

const passage = (text, match) => match && text.slice(match.startOffset, match.endOffset);

describe("findQuote", () => {
	it.each([
		["He said “ﬁne — go”.", 'said "fine - GO"', "said “ﬁne — go”"],
		["İ 😀 un cafe\u0301\u00a0\n noir", "café noir", "cafe\u0301\u00a0\n noir"],
		["hy\u00adphen here", "hyphen", "hy\u00adphen"],
		["So it is safe, he said.", "“…it is safe...”", "it is safe"],
		["cost (a+b)* $5", "(a+b)* $5", "(a+b)* $5"],
		["東京は日本の首都です", "日本の首都", "日本の首都"],
	])("finds a quote in %j", (text, quote, found) => {
		expect(passage(text, findQuote(text, quote))).toBe(found);
	});

	it.each([
		["25% more", "5% more"],
		["2.5% more", "5% more"],
		["up to 100", "up to 10"],
		["version 3.14", "version 3"],
		["unable to sign in", "able to sign in"],
		["It is not safe.", "It is ... safe."],
		["anything", "“…”"],
		["not able", "notable"],
		["10² m", "102 m"],
		["anything", "\u200b"],
	])("does not take %j to say %j", (text, quote) => {
		expect(findQuote(text, quote)).toBeUndefined();
	});

	it("looks past a match inside a number", () => {
		expect(findQuote("25 ms, then 5 ms", "5 ms").startOffset).toBe(12);
	});

	it("gives offsets in the original text, whatever comes before", () => {
		const noise = fc.string({ unit: "binary", maxLength: 40 });
		fc.assert(
			fc.property(noise, fc.nat(200), (before, times) => {
				const text = `${before.repeat(times)} Needle’s  Eye ${before}`;
				expect(passage(text, findQuote(text, "needle's eye"))).toBe("Needle’s  Eye");
			}),
			{ seed: 1, numRuns: 200 },
		);
	});
});

describe("findTerms", () => {
	it("prefers the passage that holds the most terms", () => {
		const text = `Tides vary. ${"Filler. ".repeat(200)}The Moon drives tides.`;
		const match = findTerms(text, ["tides", "moon", "salinity"]);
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
