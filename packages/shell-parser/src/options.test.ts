import { expect, it } from "vitest";
import { fractionParser, ndjsonParser, parseUpdates, percentParser, readLines } from "./index.ts";
import { drain, streamOf } from "./streams.fixture.ts";

const parseLine = fractionParser();
const first = (options) => parseUpdates(streamOf("1/2"), options).next();

it.for([
	[() => fractionParser("clone"), "fractionParser() takes an object: its options are key, label"],
	[() => fractionParser({ units: "rows" }), 'fractionParser() has no option "units"'],
	[() => percentParser({ unit: "rows" }), 'percentParser() has no option "unit"'],
	[() => ndjsonParser({ label: "Job" }), 'ndjsonParser() has no option "label"'],
	[() => ndjsonParser({ key: "a b" }), "update.key must be"],
	[() => readLines(streamOf("a"), { splitOnCR: true }).next(), 'has no option "splitOnCR"'],
	[() => first(parseLine), "parseUpdates() takes an object"],
	[() => first({ parseLine, streams: ["stderr"] }), 'has no option "streams"'],
	[() => first({ stream: "stderr" }), "parseUpdates() needs a parseLine function"],
])("refuses options that it would not act on: %#", async ([call, message]) => {
	await expect(async () => call()).rejects.toThrow(message);
});

it("takes the stream for stdout unless told", async () => {
	const { error } = await drain(parseUpdates(streamOf('{"a'), { parseLine: ndjsonParser() }));
	expect(error.message).toMatch(/^stdout line 1: /);
});

it("gives ndjsonParser's key only to progress data that has no envelope", () => {
	const data = { schema: "pi-workflows.progress.v1", status: "running" };
	const keyOf = (value) => ndjsonParser({ key: "job" })({ text: JSON.stringify(value) }).key;
	expect([keyOf(data), keyOf({ type: "progress", key: "own", data })]).toEqual(["job", "own"]);
});
