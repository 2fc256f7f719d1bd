import { execFileSync } from "node:child_process";
import { appendFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { useProject } from "../lib/project.fixture.ts";
import { followLog, type LogPosition, MAX_READ_BYTES } from "./follow-log.ts";

function useLog(content: string) {
	const project = useProject({ log: content });
	let position: LogPosition | undefined;
	return {
		write: (text: string) => project.write("log", text),
		append: (text: string | Uint8Array) => appendFileSync(project.path("log"), text),
		async read() {
			const read = await followLog(project.path("log"), position);
			position = read.position;
			return read.text;
		},
	};
}

describe("followLog", () => {
	it("holds back half a line until it is whole, or the file is at rest", async () => {
		const log = useLog("a\n5/10");
		expect(await log.read()).toBe("a\n");
		log.append("00\r6/1000");
		expect(await log.read()).toBe("5/1000\r");
		expect(await log.read()).toBe("6/1000");
	});

	it("joins a character that two writes split", async () => {
		const log = useLog("");
		log.append(Buffer.from("é").subarray(0, 1));
		await log.read();
		log.append(Buffer.from("é\n").subarray(1));
		expect(await log.read()).toBe("é\n");
	});

	it.each([
		["shorter", "b\n"],
		["just as long", "bbb\n"],
		["longer", "bbbbbb\ncc\n"],
	])("starts again when the log is truncated and is now %s", async (_, content) => {
		const log = useLog("aaa\n");
		await log.read();
		log.write(content);
		expect(await log.read()).toBe(content);
	});

	it("reads only the whole lines at the end of a huge log", async () => {
		const log = useLog(`${"1".repeat(MAX_READ_BYTES)}/9\nlast\n`);
		expect(await log.read()).toBe("last\n");
	});

	it("names UTF-16, in which it would find no progress", async () => {
		const log = useLog("");
		log.append(Buffer.from("\ufeffstep 3/10\r\n", "utf16le"));
		await expect(log.read()).rejects.toThrow("the log is UTF-16");
	});

	it("refuses a pipe instead of waiting on it", async () => {
		const pipe = useProject().path("pipe");
		execFileSync("mkfifo", [pipe]);
		await expect(followLog(pipe)).rejects.toThrow("not a regular file");
	});
});
