import { expect, it } from "vitest";
import { parseUpdates } from "./index.ts";
import { drain, endlessStream, streamOf } from "./streams.fixture.ts";

const note = (key, data = {}) => ({ type: "note", key, data });
const parse = (text, parseLine) =>
	drain(parseUpdates(streamOf(text), { stream: "stderr", parseLine }));

it("takes one update, several or none from a line, at once or by promise", async () => {
	const meanings = { one: note("a"), two: Promise.resolve([note("b"), note("c")]), empty: [] };
	const seen = [];
	const result = await parse("one\nnoise\nempty\ntwo", (line) => {
		seen.push(line);
		return meanings[line.text];
	});
	expect(result).toEqual({ values: [note("a"), note("b"), note("c")] });
	expect(seen[0]).toEqual({ stream: "stderr", text: "one" });
});

it("reads and parses no further than the consumer has asked", async () => {
	const { source, use } = endlessStream("a\nb\n");
	let parsed = 0;
	const updates = parseUpdates(source, { stream: "stdout", parseLine: () => note(`${++parsed}`) });
	for (let asked = 0; asked < 3; asked++) await updates.next();
	await new Promise(setImmediate);
	expect({ parsed, ...use }).toEqual({ parsed: 3, chunksRead: 2, closed: false });
	await updates.return(undefined);
	expect(use.closed).toBe(true);
});

it("yields copies, so a parser may reuse its object", async () => {
	const update = note("a", { count: 0 });
	const { values } = await parse("\n\n", () => {
		update.data.count++;
		return update;
	});
	expect(values.map(({ data }) => data.count)).toEqual([1, 2]);
});

it.each([
	["null", null, "parseLine must return an update, an array of updates or undefined"],
	["a string", "secret", "parseLine must return an update"],
	["a bad key", note("secret key"), "update.key must be"],
	["a bad update after a good one", [note("a"), undefined], "update must be a plain object"],
	["bad progress", { type: "progress", key: "a", data: {} }, "data.schema must be"],
])("fails with the line's number when the parser returns %s", async (_name, parsed, rule) => {
	const { values, error } = await parse("ok\nbad\nok\n", ({ text }) =>
		text === "ok" ? note("ok") : parsed,
	);
	expect(values).toEqual([note("ok")]);
	expect(error.code).toBe("malformed_line");
	expect(error.message).toContain(`stderr line 2: ${rule}`);
	expect(error.message).not.toContain("secret");
});

it("keeps a parser's own error as the cause, and closes the source", async () => {
	const { source, use } = endlessStream("a\n");
	const cause = new RangeError("no such worker");
	const parseLine = () => Promise.reject(cause);
	const { error } = await drain(parseUpdates(source, { stream: "stdout", parseLine }));
	expect(error.message).toBe("stdout line 1: parseLine threw RangeError: no such worker");
	expect(error.cause).toBe(cause);
	expect(use.closed).toBe(true);
});

it("does not repeat the line that JSON.parse quotes", async () => {
	const { error } = await parse("secret\n", ({ text }) => JSON.parse(text));
	expect(error.message).toContain("stderr line 1: parseLine threw a SyntaxError");
	expect(error.message).not.toContain("secret");
});

it("passes on the source's own failure unchanged", async () => {
	const failure = new Error("EIO");
	async function* broken() {
		yield* streamOf("whole\nhal");
		throw failure;
	}
	const parseLine = ({ text }) => note(text);
	const result = await drain(parseUpdates(broken(), { stream: "stdout", parseLine }));
	expect(result).toEqual({ values: [note("whole")], error: failure });
});
