import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import type { Command, Sandbox } from "@piw/testing";

const SAMPLE_MS = 50;

/** What a command cost, with every process that it started. */
export interface ProcessCost {
	seconds: number;
	cpuSeconds: number;
	/** The peak of their resident sizes, added up. It is read from Linux's /proc, if asked for. */
	residentMb: number;
	stdout: string;
}

/** A process may end at any moment, and then has no files. */
function statusOf(pid: string): string {
	try {
		return readFileSync(`/proc/${pid}/status`, "utf8");
	} catch {
		return "";
	}
}

function residentBelow(root: number): number {
	const all = readdirSync("/proc")
		.filter((name) => Number(name) > 0)
		.map(statusOf)
		.map((status) => {
			const field = (name: string): number =>
				Number(status.match(`\n${name}:\\s+(\\d+)`)?.[1] ?? 0);
			return { pid: field("Pid"), parent: field("PPid"), kib: field("VmRSS") };
		});
	const below = (pid: number): number =>
		all.reduce((sum, one) => sum + (one.parent === pid ? one.kib + below(one.pid) : 0), 0);
	return below(root) / 1024;
}

/** Runs a command that must succeed, from launch to exit. Watching its memory takes some time. */
export async function costOf(
	box: Sandbox,
	command: Command,
	{ withMemory = false } = {},
): Promise<ProcessCost> {
	const began = performance.now();
	const running = box.start(["bash", "-c", 'TIMEFORMAT="%U %S"; time "$@"', "-", ...command]);
	let residentMb = 0;
	const timer = setInterval(() => {
		if (withMemory) residentMb = Math.max(residentMb, residentBelow(running.pid));
	}, SAMPLE_MS);
	const { exitCode, stdout, stderr } = await running.done.finally(() => clearInterval(timer));
	const seconds = (performance.now() - began) / 1000;
	assert.equal(exitCode, 0, stdout + stderr);
	const [user = 0, system = 0] = stderr.trim().split(/\s/).slice(-2).map(Number);
	return { seconds, cpuSeconds: user + system, residentMb, stdout };
}
