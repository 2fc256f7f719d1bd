import { runInNewContext } from "node:vm";
import * as fc from "fast-check";
import { expect, it } from "vitest";
import { assertJson } from "./index.ts";
import { thrownBy } from "./samples.fixture.ts";

const nested = (depth) => JSON.parse("[".repeat(depth) + "]".repeat(depth));

it("accepts any JSON value", async () => {
	await fc.assert(
		fc.property(fc.jsonValue(), (value) => {
			expect(() => assertJson(value, "output")).not.toThrow();
		}),
		{ seed: 1 },
	);
});

it("accepts shared references, bare objects and objects of another realm", () => {
	const shared = {};
	const value = [shared, shared, Object.create(null), runInNewContext("({ list: [{}] })")];
	expect(() => assertJson(value, "output")).not.toThrow();
});

it.each([
	[new Date(), "a Date"],
	[Number.NaN, "NaN"],
	[Number.NEGATIVE_INFINITY, "-Infinity"],
	[undefined, "undefined"],
	[1n, "a bigint"],
	[() => {}, "a function"],
	[Symbol("secret"), "a symbol"],
	[new Map(), "an instance of Map"],
	[new (class Row {})(), "an instance of Row"],
	[Promise.resolve(), "a Promise"],
])("names the place of %o", (value, found) => {
	const error = thrownBy(() => assertJson({ rows: [0, { "a b": value }] }, "output"));
	expect(error).toBeInstanceOf(TypeError);
	expect(error.message).toContain(`output.rows[1]["a b"] must be JSON, not ${found}: `);
});

it("refuses a hole in an array", () => {
	expect(() => assertJson(new Array(1), "output")).toThrow("output[0] must be JSON, not undefined");
});

it("names a cycle instead of overflowing the stack", () => {
	const value = { child: {} };
	value.child.parent = value;
	expect(() => assertJson(value, "output")).toThrow(
		"output.child.parent must be JSON, not a cycle",
	);
});

it("allows 512 levels and refuses more in a short message", () => {
	expect(() => assertJson(nested(512), "output")).not.toThrow();
	expect(() => assertJson(nested(513), "output")).toThrow("more than 512 levels");
	expect(thrownBy(() => assertJson(nested(100_000), "output")).message.length).toBeLessThan(100);
});

it("shortens a field's name and disarms it", () => {
	const name = `\x1b[2J\x9b\u202e${"a".repeat(1000)}`;
	const { message } = thrownBy(() => assertJson({ [name]: undefined }, "output"));
	expect(message).not.toMatch(/[\p{Cc}\u202e]/u);
	expect(message.length).toBeLessThan(200);
});
