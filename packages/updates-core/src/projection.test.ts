import { expect, it } from "vitest";
import { createUpdateProjection } from "./index.ts";
import { record, thrownBy } from "./samples.fixture.ts";

it("keeps the latest record of each type and key, in order of seq", () => {
	const kept = [record(2, { key: "A" }), record(3, { type: "note" }), record(4, { data: {} })];
	const projection = createUpdateProjection([record(1), ...kept]);
	expect(projection.records()).toEqual(kept);
	expect(projection.get("progress", "a").data).toEqual({});
	expect(projection.get("note", "A")).toBeUndefined();
});

it("ignores a record older than the one it holds", () => {
	expect(createUpdateProjection([record(2), record(1)]).records()).toEqual([record(2)]);
});

it("refuses a 1,025th pair, and still replaces the others", () => {
	const full = Array.from({ length: 1024 }, (_, seq) => record(seq, { key: `k${seq}` }));
	const projection = createUpdateProjection(full);
	const error = thrownBy(() => projection.apply(record(2000)));
	expect(error.code).toBe("too_many_keys");
	expect(error.message).toContain("update.key would exceed the limit of 1024");
	expect(projection.records()).toEqual(full);
	projection.apply(record(2001, { key: "k0" }));
	expect(projection.records().at(-1).seq).toBe(2001);
});
