import * as fc from "fast-check";
import { expect, it } from "vitest";
import { DOT_PATH, valueAt, withValueAt } from "./dot-path.ts";

const step = fc.constantFrom(
	"a",
	"b",
	"0",
	"é",
	"a-b",
	"__proto__",
	"constructor",
	"toString",
	"length",
);
const path = fc.array(step, { maxLength: 4 }).map((steps) => ["$", ...steps].join("."));
const json = fc.jsonValue({ maxDepth: 2 });

it("reads back what was put at any path, and changes nothing else", async () => {
	const property = fc.property(json, path, json, (root, at, value) => {
		const before = JSON.stringify(root);
		expect(at).toMatch(DOT_PATH);
		expect(valueAt(withValueAt(root, at, value), at)).toEqual(value);
		expect(JSON.stringify(root)).toBe(before);
	});
	await fc.assert(property, { seed: 1, numRuns: 300 });
	expect(Object.keys(Object.prototype)).toEqual([]);
});

it("finds nothing that a value only inherits", () => {
	const control = { text: "abc", list: [1] };
	const paths = ["$.constructor", "$.__proto__", "$.text.length", "$.list.map"];
	expect(paths.filter((at) => valueAt(control, at) !== undefined)).toEqual([]);
});
