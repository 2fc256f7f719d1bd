import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { readLines } from "./index.ts";
import { drain, endlessStream, streamOf } from "./streams.fixture.ts";

const LIMIT = 65_536;
const SPLIT = { splitOnCarriageReturn: true };
const linesOf = (chunks, options?) => Array.fromAsync(readLines(streamOf(...chunks), options));

/** Cuts `bytes` into chunks that all share one buffer, as a reader that reuses its own would. */
async function* cut(bytes, sizes) {
	const buffer = new Uint8Array(Math.max(...sizes));
	for (let start = 0, turn = 0; start < bytes.length; turn++) {
		const chunk = bytes.subarray(start, start + sizes[turn % sizes.length]);
		buffer.fill(0).set(chunk);
		start += chunk.length;
		yield buffer.subarray(0, chunk.length);
	}
}

describe("any chunking", () => {
	const sizes = fc.array(fc.nat(7), { maxLength: 6 }).map((list) => [...list, 1]);
	const piece = fc.constantFrom("a", " ", "é", "€", "😀", "\ufeff", "\n", "\r", "\r\n");

	it("gives the lines of the whole text", async () => {
		const text = fc.string({ unit: piece, maxLength: 30, size: "max" });
		await fc.assert(
			fc.asyncProperty(text, sizes, fc.boolean(), async (whole, steps, splitOnCarriageReturn) => {
				const rows = whole.replace(/^\ufeff/, "").split("\n");
				const expected = rows.flatMap((row, index) => {
					const isLast = index === rows.length - 1;
					if (!splitOnCarriageReturn) return isLast && row === "" ? [] : [row.replace(/\r$/, "")];
					const drawings = row.split("\r").filter(Boolean);
					return drawings.length > 0 || isLast ? drawings : [""];
				});
				const lines = readLines(cut(Buffer.from(whole), steps), { splitOnCarriageReturn });
				expect(await Array.fromAsync(lines)).toEqual(expected);
			}),
			{ seed: 1, numRuns: 1000 },
		);
	});

	it("finds bad bytes at the same line", async () => {
		const bytes = fc.array(fc.constantFrom(0x61, 0x0a, 0x0a, 0x0d, 0xc3, 0xa9, 0xef, 0xbb, 0xbf));
		await fc.assert(
			fc.asyncProperty(bytes, sizes, async (list, steps) => {
				const whole = Uint8Array.from(list);
				expect(await drain(readLines(cut(whole, steps)))).toEqual(
					await drain(readLines(streamOf(whole))),
				);
			}),
			{ seed: 2, numRuns: 300 },
		);
	});
});

it("reads a file with a BOM and CRLF like a clean one", async () => {
	expect(await linesOf(["\ufeffone\r\n\r\ntwo\r\n"])).toEqual(["one", "", "two"]);
	expect(await linesOf(["\ufeffone\r\n\r\ntwo\r\n"], SPLIT)).toEqual(["one", "", "two"]);
});

it("yields a last line that has no newline, and nothing for an empty stream", async () => {
	expect(await linesOf(["one\ntw", "o"])).toEqual(["one", "two"]);
	expect(await linesOf([])).toEqual([]);
});

it("splits at a lone carriage return only when asked", async () => {
	expect(await linesOf(["\r1%\r2%\r\n"])).toEqual(["\r1%\r2%"]);
	expect(await linesOf(["\r1%\r2%\r\n"], SPLIT)).toEqual(["1%", "2%"]);
});

it("yields a redrawn line without waiting to see whether a newline follows", async () => {
	const { source, use } = endlessStream("42%\r");
	expect((await readLines(source, SPLIT).next()).value).toBe("42%");
	expect(use.chunksRead).toBe(1);
});

it.each([{}, SPLIT])(
	"counts neither BOM nor ending towards the limit, with %j",
	async (options) => {
		const line = "é".repeat(LIMIT / 2);
		expect(await linesOf([`\ufeff${line}\r`, `\n${line}`], options)).toEqual([line, line]);
	},
);

it.each(["a\n", "a", "\ra\n"])("refuses a full line followed by %j", async (extra) => {
	const { values, error } = await drain(readLines(streamOf(`ok\n${"a".repeat(LIMIT)}${extra}`)));
	expect(values).toEqual(["ok"]);
	expect(error.code).toBe("malformed_line");
	expect(error.message).toMatch(/^output line 2: a line must be at most 64 KiB/);
});

it("refuses an endless line at the first byte past the limit, and closes the source", async () => {
	const { source, use } = endlessStream("a");
	await expect(readLines(source).next()).rejects.toThrow("at most 64 KiB");
	expect(use).toEqual({ chunksRead: LIMIT + 1, closed: true });
});

it("suggests splitOnCarriageReturn when a progress bar outgrows the limit", async () => {
	const { source } = endlessStream("42%\r".repeat(1000));
	await expect(readLines(source).next()).rejects.toThrow("set splitOnCarriageReturn");
});

it.each([
	["Latin-1", Buffer.from("secret é\n", "latin1")],
	["UTF-16", Buffer.from("\ufeffsecret\n", "utf16le")],
	["a character cut off by the end", Buffer.from("secret €").subarray(0, -1)],
])("refuses %s without quoting it", async (_name, bytes) => {
	const { values, error } = await drain(readLines(streamOf("ok\n", bytes)));
	expect(values).toEqual(["ok"]);
	expect(error.code).toBe("malformed_line");
	expect(error.message).toMatch(/^output line 2: a line must be valid UTF-8/);
	expect(error.message).not.toContain("secret");
});

it("says so when the stream yields strings", async () => {
	await expect(readLines(["text\n"]).next()).rejects.toThrow("must be read as bytes");
});
