// Runs the workloads of one module as the parent asks for them. A failure ends the process.
import assert from "node:assert/strict";
import { closeSync, fsyncSync, mkdtempSync, openSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Job, Sample, Workload } from "./workload.ts";

const FULL = 2;

const workloads: Record<string, Workload> = await import(process.argv[2] as string);

/** Otherwise the next side's first commit would pay for the files that this one removed. */
function settleDisk(): void {
	const folder = openSync(tmpdir(), "r");
	fsyncSync(folder);
	closeSync(folder);
}

process.on("message", async ({ workload, options }: Job) => {
	const dir = mkdtempSync(join(tmpdir(), "piw-bench-"));
	let sample: Sample;
	try {
		const timing = await (workloads[workload] as Workload)(dir, options);
		assert.equal(timing.synchronous, FULL, `${workload} did not commit at synchronous=FULL`);
		sample = { ...timing, peakMb: process.resourceUsage().maxRSS / 1024 };
	} finally {
		rmSync(dir, { recursive: true, force: true });
		settleDisk();
	}
	process.send?.(sample);
});
process.send?.("ready");
