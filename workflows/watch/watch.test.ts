import { copyFileSync, readFileSync, renameSync, rmSync } from "node:fs";
import { PROGRESS_SCHEMA } from "@piw/engine";
import { describe, expect, it } from "vitest";
import { useProject } from "../lib/project.fixture.ts";
import watch from "../watch.workflow.ts";
import { useWatch } from "./watching.fixture.ts";

const HOUR = 3_600_000;
const log = "job.log";
const ndjson = (key, status, completed = 1) =>
	`${JSON.stringify({ type: "progress", key, data: { schema: PROGRESS_SCHEMA, status, completed, total: 9, unit: "rows" } })}\n`;

describe("watch", () => {
	it("follows a log to its end, with an ETA on the way and one notification", async () => {
		const job = await useWatch({ task: log, unit: "steps" }, { [log]: "step 0/100\n" });
		for (let step = 10; step <= 50; step += 10) {
			job.append(`step ${step}/100\nGPU 97%\n`);
			await job.check();
		}
		expect(job.track()).toMatchObject({
			data: { label: log, status: "running", completed: 50, total: 100, unit: "steps" },
			remainingMedianMs: expect.closeTo(75_000),
		});
		job.append("step 100/100\n");
		await job.check(4);
		expect([job.view().status, job.track().data.status]).toEqual(["running", "running"]);
		await job.check();
		expect(job.view()).toMatchObject({
			status: "completed",
			usage: { tokens: 0 },
			finalOutput: { watchedMs: 150_000, lastLine: "step 100/100" },
			progress: [{ data: { status: "completed", completed: 100 } }],
		});
		const message =
			"job.log has finished at 100/100 steps (watched for 3m). Its count reached the total and stayed there.";
		expect(job.messages()).toEqual([{ kind: "final", message }]);
	});

	it("gives an ETA for a job that moves far less often than it is checked", async () => {
		const job = await useWatch({ log }, { [log]: "0/20\n" });
		for (let step = 1; step <= 4; step++) {
			await job.check(11);
			job.append(`${step}/20\n`);
			await job.check();
		}
		await job.check(10);
		expect(job.track().remainingMedianMs).toBeCloseTo(16 * 180_000);
	});

	it("does not take a full bar for the end once bars have started over", async () => {
		const job = await useWatch({ log }, { [log]: "9/10\n" });
		for (const line of ["2/10\n", "10/10\n"]) {
			job.append(line);
			await job.check();
		}
		await job.check(59);
		expect(job.view().status).toBe("running");
		await job.check();
		expect(job.view().status).toBe("completed");
	});

	// The first two are lines of rsync 3, with --info=progress2 and with -P -h.
	it.each([
		["rsync's percentage", (n) => `\r      1,343,4${n}  ${n}%    1.20MB/s    0:00:02  `],
		["only rsync's bytes", (n) => `\r          1.${n}G   0%    1.20MB/s    0:00:01  `],
		["any percentage", (n) => `copying ${n}%\n`],
	])("sees no stall between two counts while %s climbs", async (_, line) => {
		const first = "\r              2 100%    0.00kB/s    0:00:00 (xfr#1, to-chk=3/5)\n";
		const job = await useWatch({ log, stallMinutes: 1 }, { [log]: first });
		for (let n = 10; n < 22; n++) {
			job.append(line(n));
			await job.check();
		}
		expect([job.messages(), job.track().data.completed]).toEqual([[], 2]);
		await job.check(5);
		expect(job.messages()[0].message).toContain("has stalled at 2/5 files");
	});

	it("sees a stall behind a percentage that only wavers", async () => {
		const job = await useWatch({ log, stallMinutes: 1 }, { [log]: "step 3/9\n" });
		for (const load of [97, 40, 96, 41, 97]) {
			job.append(`GPU ${load}%\n`);
			await job.check();
		}
		expect(job.messages()[0].message).toContain("has stalled at 3/9");
	});

	it("waits for doneText when it is given, whatever the count says", async () => {
		const job = await useWatch({ log, doneText: "Saved" }, { [log]: "10/10\n" });
		await job.check(6);
		expect(job.view().status).toBe("running");
		job.append("\u001b[32mSaved model\u001b[0m\n");
		await job.check();
		expect(job.messages()[0].message).toMatch(/has finished.*It printed: Saved model$/);
	});

	it("fails the run, and says so, when the job prints failText", async () => {
		const job = await useWatch({ log, failText: "Traceback" }, { [log]: "42%\n" });
		job.append("Traceback (most recent call last):\n  File x\n");
		await job.check();
		expect([job.view().status, job.track().data.status]).toEqual(["failed", "failed"]);
		expect(job.messages()).toEqual([
			{ kind: "final", message: expect.stringContaining("job.log has failed at 42%") },
		]);
	});

	it("warns once of each stall, and goes on watching", async () => {
		const job = await useWatch({ log, stallMinutes: 1 }, { [log]: "3/10\n" });
		job.append("retrying\n");
		await job.check(12);
		const message =
			"job.log has stalled at 3/10 items: no progress for 1m. Still watching.\nIts last line: retrying";
		expect(job.messages()).toEqual([{ kind: "progress", message }]);
		expect(job.track().data).toMatchObject({ status: "blocked", label: "job.log (stalled)" });
		job.append("4/10\n");
		await job.check();
		expect(job.track().data).toMatchObject({ status: "running", completed: 4 });
		await job.check(4);
		expect(job.messages()).toHaveLength(2);
	});

	it("takes any output for progress while the log has shown no count", async () => {
		const job = await useWatch({ log, stallMinutes: 1 }, { [log]: "" });
		for (let n = 0; n < 6; n++) {
			job.append("alive\n");
			await job.check();
		}
		expect(job.messages()).toEqual([]);
		await job.check(4);
		expect(job.messages()[0].message).toContain("has stalled: no progress for 1m");
	});

	it("marks the track stale while a command fails, warns if that lasts, and recovers", async () => {
		const input = { task: "cat status", label: "Training", stallMinutes: 1 };
		const job = await useWatch(input, { status: "3/10" });
		rmSync(job.path("status"));
		await job.check(4);
		expect(job.track().data).toMatchObject({
			status: "unknown",
			completed: 3,
			label: expect.stringMatching(/^Training \(stale: exit code 1, cat: .*status/),
		});
		expect(job.messages()).toEqual([]);
		await job.check(2);
		expect(job.messages()).toMatchObject([
			{ message: expect.stringContaining("Training cannot be checked: 5 checks in a row") },
		]);
		job.write("status", "7/10");
		await job.check();
		expect(job.track().data).toMatchObject({ status: "running", label: "Training", completed: 7 });
	});

	it("ends a check that does not exit, and goes on", async () => {
		const job = await useWatch({ command: "tail -f job.log", timeoutSeconds: 0.1 }, { [log]: "" });
		expect(job.track().data.label).toContain("stale: the command did not exit in 0.1s");
		expect(job.view().status).toBe("running");
	});

	it("checks once, at once, after a sleep, and no step times out", async () => {
		const job = await useWatch({ command: "echo >> calls; cat status" }, { status: "1/10" });
		job.write("status", "8/10");
		await job.sleep(8 * HOUR);
		expect(readFileSync(job.path("calls"), "utf8")).toBe("\n\n");
		expect(job.track().data.completed).toBe(8);
		expect(job.view()).toMatchObject({ status: "running", counts: { failed: 0 } });
		expect(job.messages()).toEqual([]);
	});

	it("raises no alarm when the first check after a sleep fails", async () => {
		const job = await useWatch({ command: "cat status" }, { status: "1/10" });
		rmSync(job.path("status"));
		await job.sleep(8 * HOUR);
		expect(job.track().data.status).toBe("unknown");
		expect(job.messages()).toEqual([]);
	});

	it("reads what it missed after a restart, and repeats no warning", async () => {
		const job = await useWatch({ log, doneText: "bye" }, { [log]: "3/10\n" });
		await job.restart(HOUR);
		expect(job.messages()[0].message).toContain("no progress for 1.0h");
		await job.restart(HOUR);
		expect(job.messages()).toHaveLength(1);
		job.append("10/10\nbye\nmore\n");
		await job.restart(HOUR);
		expect(job.messages()[1].message).toContain("has finished at 10/10 items (watched for 3.0h)");
	});

	it("pauses at once, with no further check", async () => {
		const job = await useWatch({ log }, { [log]: "3/10\n" });
		job.append("4/10\n");
		await job.pause();
		expect(job.view().status).toBe("paused");
		expect(job.track().data.completed).toBe(3);
	});

	it("waits for a log that does not exist yet", async () => {
		const job = await useWatch({ task: log });
		expect(job.track().data.label).toBe("job.log (stale: the log does not exist)");
		job.write(log, "\ufeff1/4\r\n");
		await job.check();
		expect(job.track().data).toMatchObject({ status: "running", completed: 1 });
	});

	it.each([
		["renamed", renameSync],
		["copied and truncated", copyFileSync],
	])("follows a log that is %s, down to the old file's last line", async (_, rotate) => {
		const job = await useWatch({ log, doneText: "bye" }, { [log]: "step 1/10\n" });
		rotate(job.path(log), job.path("job.log.1"));
		job.write(log, "step 2/10\n");
		await job.check();
		expect(job.track().data.completed).toBe(2);
		job.append("bye\n");
		rotate(job.path(log), job.path("job.log.1"));
		job.write(log, "");
		await job.check();
		expect(job.view().status).toBe("completed");
	});

	it("shows the tracks of NDJSON updates, and believes their statuses", async () => {
		const job = await useWatch({ log }, { [log]: "starting\n" });
		job.append(`${ndjson("a", "completed")}{"broken\n${ndjson("b", "running")}3/4\n`);
		await job.check(6);
		const statuses = () => job.view().progress.map(({ key, data }) => `${key} ${data.status}`);
		expect(statuses()).toEqual(["a completed", "b running", "progress completed"]);
		job.append(ndjson("overall", "failed"));
		await job.check();
		expect(job.view().status).toBe("failed");
	});

	it("keeps to the update rate with many tracks", async () => {
		const lines = (status) =>
			Array.from({ length: 70 }, (_, n) => ndjson(`t${n}`, status)).join("");
		const job = await useWatch({ log, everySeconds: 0.1 }, { [log]: lines("pending") });
		job.append(lines("running"));
		while (job.view().progress.some(({ data }) => data.status === "pending")) {
			expect(job.view().status).toBe("running");
			await job.check();
		}
		expect(job.view().progress).toHaveLength(64);
	});

	it("stores less for each further day of a week, and keeps its ETA true", async () => {
		const job = await useWatch({ log, everySeconds: 300 }, { [log]: "0/4032\n" });
		const samples = () => job.engine().runs.updateHistory(job.runId, "progress", "progress", 9_999);
		const counts = [];
		for (let check = 1; check <= 7 * 288; check++) {
			job.append(`${check}/4032\n`);
			await job.check();
			if (check % 288 === 0) counts.push(samples().length);
		}
		expect(counts[6] - counts[5]).toBeLessThan(counts[0] / 4);
		expect(job.view().tasks.length).toBeLessThan(150);
		expect(job.track().remainingMedianMs / (7 * 24 * HOUR)).toBeCloseTo(1, 1);
		expect(job.messages()).toEqual([]);
	});

	it.each([
		[{}, "must name one log or one command"],
		[{ log, command: "true" }, "must name one log or one command"],
		[{ log, everySeconds: "5" }, "everySeconds must be a number from 0.1 to 86400"],
		[{ log, unit: "a\nb" }, "unit must be one line"],
	])("refuses the input %j", async (input, message) => {
		await expect(useProject().open().start(watch, input)).rejects.toThrow(message);
	});
});
