import { expect, it } from "vitest";
import { capWithin, lastMidnight, nextMidnight } from "./day-budget.ts";

it.each([
	["America/New_York", "03-14T20:00", "03-14T05:00", "03-15T04:00"],
	["America/New_York", "11-08T04:59", "11-07T04:00", "11-08T05:00"],
	["America/New_York", "11-08T05:00", "11-08T05:00", "11-09T05:00"],
	["America/Santiago", "09-05T04:30", "09-05T04:00", "09-06T03:00"],
])("bounds the day in %s around 2027-%s", (zone, now, start, end) => {
	const at = (time) => Date.parse(`2027-${time}:00Z`);
	expect([lastMidnight(zone, at(now)), nextMidnight(zone, at(now))]).toEqual([at(start), at(end)]);
});

it.each([
	[{ spent: 0, last: 0 }, 2],
	[{ spent: 4, last: 0.5 }, 1],
	[{ spent: 4, last: 1.5 }, undefined],
	[{ spent: 5, last: 0 }, undefined],
	[{ spent: 1, last: 1, reserved: 2 }, 2],
	[{ spent: 1.5, last: 0.1, reserved: 2 }, undefined],
])("with $2 a run and $5 a day, after %o, gives a run %s", (dollars, cap) => {
	const usages = Object.entries(dollars).map(([name, costUsd]) => [name, { tokens: 0, costUsd }]);
	const terms = { budget: { usd: 2 }, dailyBudget: { usd: 5 } };
	expect(capWithin(terms, Object.fromEntries(usages))?.usd).toBe(cap);
});
