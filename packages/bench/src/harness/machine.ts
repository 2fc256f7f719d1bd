import { statfsSync } from "node:fs";
import { availableParallelism, cpus, tmpdir, type } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";

const TMPFS = 0x01021994;

/** On a file system in memory, a commit costs no wait, and every ratio would mislead. */
export function requireDisk(): void {
	if (statfsSync(tmpdir()).type !== TMPFS) return;
	throw new Error(`${tmpdir()} is in memory. Set TMPDIR to a folder on a disk.`);
}

function cpuTimes(): { idle: number; total: number } {
	const times = cpus().map((cpu) => cpu.times);
	const sum = (values: number[]): number => values.reduce((a, b) => a + b, 0);
	return { idle: sum(times.map(({ idle }) => idle)), total: sum(times.flatMap(Object.values)) };
}

/** Call it before a benchmark. It waits a second, to see how busy other work keeps the machine. */
export async function describeMachine(): Promise<string> {
	const before = cpuTimes();
	await sleep(1000);
	const after = cpuTimes();
	const busy = Math.round(100 * (1 - (after.idle - before.idle) / (after.total - before.total)));
	const cpu = `${availableParallelism()} cores of ${cpus()[0]?.model}`;
	return `${cpu}, ${type()}, Node.js ${process.versions.node}, ${busy}% busy beforehand.`;
}
