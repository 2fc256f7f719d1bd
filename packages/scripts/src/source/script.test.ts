import { expect, it } from "vitest";
import { script } from "../run.fixture.ts";
import { parseScript } from "./script.ts";

it.each([
	["\nconst a = ;", /w.js:2 +Unexpected token/],
	['\n\nawait agent("x", { modle: name });', /w.js:3 .*"modle".*Did you mean "model"/],
	['await agent("x", { effort: "hihg" });', /options.effort.*"high"/],
	['await agent("x", { schema: { type: "array" } });', /must be "object"/],
	["\nif (false) Date.now();", /w.js:2 +Date.now\(\) would differ/],
	["new Date();", /new Date\(\) would differ/],
	["Math.random();", /Math.random\(\) would differ/],
	['import fs from "node:fs";', /cannot import/],
	['await import("node:fs");', /cannot import/],
	["export default 1;", /exports only meta/],
	["}; (() => {", /Unexpected token/],
])("refuses %j before it runs", (body, message) => {
	expect(() => script(body)).toThrow(message);
});

it("names a code fence as the fault", () => {
	expect(() => parseScript("```js\nexport const meta = {};\n```", "w.js")).toThrow(/code fence/);
});

it("reads meta only as a literal", () => {
	const read = (meta) =>
		parseScript(`// Ours.\r\nexport const meta = ${meta}\r\nreturn 1`, "w.js").meta;
	expect(read("{ name: `a`, 'description': 'b' + 'c', phases: [{ title: 'P' }] }")).toEqual({
		name: "a",
		description: "bc",
		phases: [{ title: "P" }],
	});
	expect(() => read("{ name: f(), description: '' }")).toThrow(/w.js:2 +meta must be a plain/);
	expect(() => read("{ description: '' }")).toThrow(/meta.name: is required/);
});
