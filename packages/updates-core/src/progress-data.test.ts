import { expect, it } from "vitest";
import { validateProgressData, validateWorkflowUpdate } from "./index.ts";
import { progress } from "./samples.fixture.ts";

it.each([
	{ total: undefined, unit: undefined },
	{ completed: 0 },
	{ completed: 1000 },
	{ completed: 0.5, total: undefined },
	{ label: ` ${"é".repeat(200)} `, phase: "p".repeat(128), unit: "u".repeat(32) },
	{ label: "😀".repeat(200), phase: "e\u0301".repeat(128), unit: "👩‍👩‍👧".repeat(32) },
	{ label: "👍🏽🇫🇷".repeat(100) },
	..."pending waiting blocked completed failed cancelled unknown"
		.split(" ")
		.map((status) => ({ status })),
])("accepts %j", (fields) => {
	const data = progress(fields);
	expect(validateProgressData(data)).toBe(data);
});

it.each([
	[{ schema: undefined }, 'data.schema must be "pi-workflows.progress.v1"'],
	[{ schema: "pi-workflows.progress.v2" }, "data.schema must be"],
	[{ status: undefined }, "data.status must be one of pending, running"],
	[{ status: "done" }, "data.status must be one of"],
	[{ percent: 1 }, "data.percent is unknown"],
	[{ constructor: 1 }, "data.constructor is unknown"],
	[{ label: " " }, "data.label must be a string of 1 to 200"],
	[{ label: null }, "data.label must be a string"],
	[{ label: "a".repeat(201) }, "data.label must be a string of 1 to 200"],
	[{ label: "😀".repeat(201) }, "data.label must be a string of 1 to 200"],
	[{ label: "a\x1b[2J" }, "data.label must not contain control"],
	[{ phase: "a".repeat(129) }, "data.phase must be a string of 1 to 128"],
	[{ phase: "a\x9b" }, "data.phase must not contain control"],
	[{ unit: "a".repeat(33) }, "data.unit must be a string of 1 to 32"],
	[{ unit: "a\nb" }, "data.unit must not contain control"],
	[{ unit: undefined }, "data.unit is required"],
	[{ unit: undefined, total: undefined, completed: 0 }, "data.unit is required"],
	[{ completed: -1 }, "data.completed must be a finite number, at least 0"],
	[{ completed: "1" }, "data.completed must be a finite number"],
	[{ total: 0 }, "data.total must be a finite number greater than 0"],
	[{ completed: 1001 }, "data.total must be at least data.completed"],
])("refuses %j", (fields, rule) => {
	expect(() => validateProgressData(progress(fields))).toThrow(rule);
});

it.each([Number.NaN, Number.POSITIVE_INFINITY])("refuses a count of %s", (value) => {
	expect(() => validateProgressData({ ...progress(), completed: value })).toThrow("data.completed");
	expect(() => validateProgressData({ ...progress(), total: value })).toThrow("data.total");
});

it.each([
	"2030-01-31T09:00:00Z",
	"2030-01-31t09:00:00.123456789z",
	"2030-01-31T09:00:00-03:30",
	"2000-02-29T00:00:00Z",
	"2016-12-31T15:59:60-08:00",
])("accepts the time %s", (time) => {
	const data = progress({ sourceUpdatedAt: time, sourceEstimatedFinishAt: time });
	expect(validateProgressData(data)).toBe(data);
});

it.each([
	"Aug 16 2026 10:00 Z",
	"2030-02-30T09:00:00Z",
	"2100-02-29T09:00:00Z",
	"2030-04-31T09:00:00Z",
	"2030-01-31T24:00:00Z",
	"2030-01-31T09:00:60Z",
	"2030-01-31T09:00:00",
	"2030-01-31T09:00Z",
	"2030-01-31T09:00:00+0100",
	"2030-01-31",
	1_896_080_400_000,
])("refuses the time %s", (time) => {
	for (const field of ["sourceUpdatedAt", "sourceEstimatedFinishAt"]) {
		expect(() => validateProgressData(progress({ [field]: time }))).toThrow(
			`data.${field} must be a real RFC 3339 time`,
		);
	}
});

it("counts a field that is undefined as absent", () => {
	const data = { ...progress(), phase: undefined, total: undefined };
	const expected = JSON.parse(JSON.stringify(data));
	expect(validateProgressData(data)).toStrictEqual(expected);
	expect(validateWorkflowUpdate({ type: "progress", key: "k", data }).data).toStrictEqual(expected);
});
