import * as fc from "fast-check";
import { expect, it } from "vitest";
import { extractJsonValue } from "./extract-json.ts";
import { mendJson } from "./mend-json.ts";

it.each([
	['{"a": [1, 2,],}', { a: [1, 2] }],
	['```json\n{"a": 1}\n```', { a: 1 }],
	["{'a': 'it\\'s \"so\"', b: True, c: None}", { a: 'it\'s "so"', b: true, c: null }],
	["{“a”: “b”}", { a: "b" }],
	['{"a": "two\nlines", // why\n "b": "http://x" /* so */}', { a: "two\nlines", b: "http://x" }],
	['{"a": 1\n"b": 2}', { a: 1, b: 2 }],
])("mends %s", (text, value) => {
	expect(mendJson(text)).toEqual({ value, mended: [expect.any(String)] });
});

it.each([
	'{"a": }',
	'{"a": "}',
	'{"a": undefined}',
	'{"a": NaN}',
	'{"verdict": KEEP or DROP}',
	"[1, 2, ...]",
	"[1,000]",
	'{"a": 2.}',
	'{"path": "C:\\dir", "re": "\\d+"}',
	'["say "a", "b" now"]',
	'{"a": "x" + "y"}',
	'{"a": 1}\n{"a": 2}',
	"Nothing to report",
])("will not guess at %s", (text) => {
	expect(mendJson(text)).toEqual({ problem: expect.any(String) });
});

const objects = fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 3 }), { minKeys: 1 });

it("gives the same value, or none, whatever commas trail", async () => {
	let mended = 0;
	const property = fc.property(objects, (value) => {
		const text = JSON.stringify(value, null, 1);
		const read = mendJson(text.replaceAll(/\n\s*[}\]]/g, ",$&"));
		if (!("value" in read)) return;
		expect(read.value).toEqual(JSON.parse(text));
		mended++;
	});
	await fc.assert(property, { seed: 1, numRuns: 300 });
	expect(mended).toBeGreaterThan(290);
});

it("never completes a value that stops early", async () => {
	const property = fc.property(objects, fc.nat(), (value, n) => {
		const text = JSON.stringify(value);
		expect(mendJson(text.slice(0, n % text.length))).toHaveProperty("problem");
	});
	await fc.assert(property, { seed: 1, numRuns: 500 });
});

it("mends no more than 10,000 keys, values and brackets", () => {
	expect(mendJson(`[${"1,".repeat(9_000)}]`).value).toHaveLength(9_000);
	expect(mendJson(`[${"[1,],".repeat(50_000)}]`)).toHaveProperty("problem");
});

it("extracts a whole value, and never a part of a broken one or a draft", () => {
	expect(extractJsonValue('So: {"a": [1, 2],}')).toEqual({ a: [1, 2] });
	expect(extractJsonValue('<think>{"a": 0}</think>{"a": 1}')).toEqual({ a: 1 });
	expect(extractJsonValue('See [[notes]] and {"a": [1] or 2}, so {"a": 1}')).toEqual({ a: 1 });
	expect(() => extractJsonValue('{"rows": [{"a": 1}, {"a":')).toThrow("no JSON");
});
