import { expect, it } from "vitest";
import { fractionParser } from "./index.ts";

const read = (text, options?) => fractionParser(options)({ stream: "stdout", text });

it("makes a progress update with the given key, label and unit", () => {
	expect(read("420/1000", { key: "import", label: "Import", unit: "rows" })).toStrictEqual({
		type: "progress",
		key: "import",
		data: {
			schema: "pi-workflows.progress.v1",
			status: "running",
			label: "Import",
			completed: 420,
			total: 1000,
			unit: "rows",
		},
	});
});

it.each([
	["Processed 1,234/5,000 rows", 1234, 5000, "items"],
	["1\u202f234/5\u202f000", 1234, 5000, "items"],
	["[003/120] Building src/1/2.o", 3, 120, "items"],
	["iteration      420/    1000 | loss 2.1", 420, 1000, "items"],
	["step=3 / 10.", 3, 10, "items"],
	["Copying...3/10...", 3, 10, "items"],
	["page 3 of 10", 3, 10, "items"],
	["进度3/10", 3, 10, "items"],
	["\x1b[2K\x1b[1;32m42\x1b[0m/\x1b[1m50\x1b[0m", 42, 50, "items"],
	["2030/01/31 09:00:00 done 7/9", 7, 9, "items"],
	["01/31 09:00:00 INFO 7/9", 7, 9, "items"],
	["Epoch 2/10 step 450/1000 shard 1/4", 450, 1000, "items"],
	["\r1/9\r2/9\r3/9\rsaving", 3, 9, "items"],
	["1/9\b\b\b2/9", 2, 9, "items"],
	["Epoch 2/10:  33%|███▎      | 1/3 [00:00<00:00,  6.66it/s]", 1, 3, "items"],
	[
		"a/1/2.bin:   0%|\x1b[32m   \x1b[0m| 512/2.50G [00:00<203:41:19, 3.41kB/s]",
		512,
		2.5e9,
		"bytes",
	],
	["  2%|▏         | 45.0M/2.50G [00:00<00:13, 176MB/s]   ", 45e6, 2.5e9, "bytes"],
	["      1,400,000  66%    1.52MB/s    0:00:00 (xfr#2, to-chk=1/4)", 3, 4, "files"],
	["━━━━━━ 1.2/3.4 MB 5.1 MB/s eta 0:00:01", 1.2e6, 3.4e6, "bytes"],
	["512KiB/2MiB", 524_288, 2_097_152, "bytes"],
])("reads %j as %d of %d %s", (text, completed, total, unit) => {
	expect(read(text).data).toMatchObject({ completed, total, unit });
});

it.each([
	"12/25/2030",
	"2030/01/31",
	"1/2/30 was a Wednesday",
	"[25/Dec/2030:09:00:00]",
	"wrote /data/1/2",
	"wrote 1/2.txt",
	"wrote shard-1/2",
	"wrote C:\\runs\\1/2",
	"https://example.com/1/2",
	"route 10.0.0.0/24",
	"HTTP/1.1 200",
	"v1/2",
	"00:10/03:25",
	"open 24/7",
	"0/0",
	"-1/5",
	"1e3/5e3",
	"1/5.000",
	`1/${"9".repeat(400)}`,
	"2it [00:00,  6.65it/s]",
	"",
])("finds no fraction in %j", (text) => {
	expect(read(text)).toBeUndefined();
});
