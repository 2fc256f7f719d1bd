import { expect, it } from "vitest";
import { oneStep, PAID, useWorld } from "../hosting/hosting.fixture.ts";
import { scheduleController, scheduleViewOf } from "./schedule.ts";
import { durationMs, nextTick, timeZoneOf } from "./timing.ts";

const HOUR = 3_600_000;
const NEW_YORK = "America/New_York";

it.each([
	["30 2 * * *", NEW_YORK, "03-13T00", ["03-13T07:30", "03-14T07:00", "03-15T06:30"]],
	["30 1 * * *", NEW_YORK, "11-06T00", ["11-06T05:30", "11-07T05:30", "11-08T06:30"]],
	["30 1,13 * * *", NEW_YORK, "11-07T00", ["11-07T05:30", "11-07T18:30", "11-08T06:30"]],
	["30 1 * * *", NEW_YORK, "11-07T06", ["11-08T06:30"]],
	["30 * * * *", NEW_YORK, "11-07T05", ["11-07T05:30", "11-07T06:30", "11-07T07:30"]],
	["30 2 * * *", "Europe/Berlin", "10-30T00", ["10-30T00:30", "10-31T00:30", "11-01T01:30"]],
	["@daily", "America/Santiago", "09-04T00", ["09-04T04:00", "09-05T04:00", "09-06T03:00"]],
	[" 0  3 * * MON ", "Asia/Kathmandu", "01-01T00", ["01-03T21:15", "01-10T21:15"]],
])("ticks for %s in %s from 2027-%s", (cron, timeZone, from, expected) => {
	let at = 0;
	const ticks = expected.map(() => {
		at = nextTick({ cron, timeZone, since: `2027-${from}:00:00Z` }, at);
		return new Date(at).toISOString().slice(5, 16);
	});
	expect(ticks).toEqual(expected);
});

it("reads durations and zones as people type them, and refuses what is unclear", () => {
	expect(["90s", "2H", "1h 30m", "1w"].map((text) => durationMs(text, "It"))).toEqual([
		...[90_000, 2 * HOUR, 1.5 * HOUR, 168 * HOUR],
	]);
	for (const text of ["", "2", "0s", "1M", "1.5h", "-1h", "5ms", "400d"]) {
		expect(() => durationMs(text, "It"), text).toThrow("It must be a time from 1s to 366d");
	}
	expect(timeZoneOf("europe/berlin")).toBe("Europe/Berlin");
	expect(() => timeZoneOf("Berlin")).toThrow('There is no time zone "Berlin"');
	const { initialStatus } = scheduleController(undefined);
	const add = (cron) => () => initialStatus({ cron, timeZone: "UTC", since: "2027-01-01" });
	for (const cron of ["0 3 * *", "0 0 3 * * *", "61 * * * *", "2030-01-01T00:00:00", "@reboot"]) {
		expect(add(cron), cron).toThrow("It has five fields");
	}
	expect(add("0 0 30 2 *")).toThrow("never comes");
});

async function useSchedule(spec, workflows, terms = {}) {
	const world = useWorld({ controller: scheduleController, workflows, inMemory: true });
	const add = (changes = {}) => {
		const since = new Date(world.clock.now()).toISOString();
		return world.apply("s", { timeZone: "UTC", since, ...spec, ...changes }, terms);
	};
	await add();
	const starts = () =>
		world.engine.runs
			.list()
			.map((run) => run.createdAt.slice(8, 16))
			.reverse();
	return { ...world, add, starts, view: () => scheduleViewOf(world.get("s")) };
}

it("makes one run of the ticks that it missed, with no host or asleep", async () => {
	const world = await useSchedule({ workflow: "w", cron: "0 3 * * *" }, [oneStep("w", () => 1)]);
	await world.pass(57 * HOUR);
	expect(world.view().nextAt).toBe("2026-01-01T03:00:00.000Z");
	await world.host();
	await world.pass(24 * HOUR);
	await world.clock.jump(72 * HOUR);
	expect(world.starts()).toEqual(["03T09:00", "04T03:00", "07T09:00"]);
	await world.clock.jump(-48 * HOUR);
	await world.wake("s");
	await world.pass(48 * HOUR);
	expect(world.starts()).toHaveLength(3);
	expect(world.view().nextAt).toBe("2026-01-08T03:00:00.000Z");
});

it("skips the ticks that come while a run is going, also after it is replaced", async () => {
	const slow = oneStep("w", (c) => c.sleepUntil(c.now() + 2.5 * HOUR));
	const world = await useSchedule({ workflow: "w", every: "1h" }, [slow]);
	await world.host();
	await world.pass(2 * HOUR);
	expect(world.view().skipped).toMatch(/^Run workflow_\w+ is still under way/);
	await world.add({ every: "40m" });
	await world.pass(2 * HOUR);
	expect(world.starts()).toEqual(["01T01:00", "01T04:00"]);
	expect(world.view().skipped).toBeUndefined();
	expect(world.view()).toMatchObject({
		currentRun: { status: "running" },
		lastRun: { status: "completed" },
	});
});

it("skips ticks once the day's budget is spent, and starts none at midnight for them", async () => {
	const terms = { budget: { tokens: 150 }, dailyBudget: { tokens: 250 } };
	const world = await useSchedule({ workflow: "paid", cron: "0 9-12 * * *" }, [PAID], terms);
	await world.host();
	await world.pass(32 * HOUR);
	expect(world.view().skipped).toContain("The day's budget");
	await world.pass(HOUR);
	expect(world.starts()).toEqual(["01T09:00", "01T10:00", "02T09:00"]);
});

it("shows why a run cannot start, and starts it once that is put right", async () => {
	const workflows = [];
	const world = await useSchedule({ workflow: "w", every: "1d" }, workflows);
	await world.host();
	await world.pass(24 * HOUR);
	expect(world.view().error).toBe("No workflow has this name.");
	workflows.push(oneStep("w", () => ({ summary: "Fine." })));
	await world.pass(1000);
	expect(world.view()).toMatchObject({ lastRun: { status: "completed", digest: "Fine." } });
	expect(world.view().error).toBeUndefined();
});
