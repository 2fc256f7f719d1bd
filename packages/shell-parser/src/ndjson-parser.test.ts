import { expect, it } from "vitest";
import { ndjsonParser, parseUpdates } from "./index.ts";
import { drain, streamOf } from "./streams.fixture.ts";

const data = { schema: "pi-workflows.progress.v1", status: "running" };
const parse = (...lines) =>
	drain(
		parseUpdates(streamOf(lines.join("\r\n")), { stream: "stdout", parseLine: ndjsonParser() }),
	);

it("reads updates of any type, and progress data on its own", async () => {
	const note = { type: "note", key: "a", data: { text: "\x1b[1mé" } };
	expect(await parse(JSON.stringify(note), ` \x1b[32m${JSON.stringify(data)}\x1b[0m `)).toEqual({
		values: [note, { type: "progress", key: "progress", data }],
	});
});

it("skips the rest of a program's output", async () => {
	const logs = ["", "starting", "[INFO] ok", "{'loss': 0.3}", "{", "null", "[1]"];
	expect(await parse(...logs, '{"type":"info","data":null}')).toEqual({ values: [] });
});

it.each([
	['{"type":"progress","key":"secret', "must be valid JSON"],
	['{"type":"Secret","key":"a","data":{}}', "update.type must be"],
	[JSON.stringify({ type: "progress", data }), "update.key must be"],
	[JSON.stringify({ ...data, status: "secret" }), "data.status must be"],
])("refuses %s", async (line, rule) => {
	const { error } = await parse("starting", line);
	expect(error.code).toBe("malformed_line");
	expect(error.message).toMatch(new RegExp(`^stdout line 2: .*${rule}`));
	expect(error.message).not.toMatch(/secret/i);
});
