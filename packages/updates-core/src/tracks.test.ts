import { expect, it } from "vitest";
import {
	estimateProgress,
	prioritizeProgressEstimates,
	progressRecordsFromTrace,
	progressTracksFromRecords,
} from "./index.ts";
import { dateAt, record, sample } from "./samples.fixture.ts";

it("groups records by run and key, and orders them by seq", () => {
	const records = [record(4), record(2, { runId: "other" }), record(3, { key: "b" }), record(1)];
	const tracks = progressTracksFromRecords(records, dateAt(300));
	expect(tracks.map(({ runId, key }) => `${runId} ${key}`)).toEqual(["run a", "other a", "run b"]);
	expect(tracks[0].samples).toEqual([sample(60, 10), sample(240, 40)]);
	expect(tracks[0].estimate).toEqual(estimateProgress("a", tracks[0].samples, dateAt(300)));
	expect(records[0].seq).toBe(4);
});

it("skips records of other types and invalid ones", () => {
	const bad = [
		record(2, { type: "note" }),
		record(3, { data: {} }),
		record(4, { at: "now" }),
		null,
	];
	const tracks = progressTracksFromRecords([record(1), ...bad]);
	expect(tracks.map((track) => track.samples)).toEqual([[sample(60, 10)]]);
});

it("finds the progress records in a trace", () => {
	const { updateId, type, key, data, ...ids } = record(1);
	const event = { ...ids, type: "update_published", payload: { updateId, type, key, data } };
	const others = [
		{ ...event, type: "node_finished" },
		{ ...event, payload: { ...event.payload, type: "note" } },
		{ ...event, payload: { ...event.payload, data: null } },
		{ ...event, payload: undefined },
	];
	expect(progressRecordsFromTrace([event, ...others])).toEqual([record(1)]);
});

it("puts overall first, then failed and blocked tracks, then waiting ones", () => {
	const keys = ["completed", "waiting", "blocked", "running", "failed", "overall"];
	const estimates = keys.map((key) =>
		estimateProgress(key, [sample(0, 0, { status: key === "overall" ? "running" : key })]),
	);
	const order = prioritizeProgressEstimates(estimates).map(({ key }) => key);
	expect(order.join(" ")).toBe("overall blocked failed waiting completed running");
	expect(estimates.map(({ key }) => key)).toEqual(keys);
});
