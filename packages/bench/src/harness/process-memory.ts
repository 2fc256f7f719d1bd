import { readFileSync } from "node:fs";

const SAMPLE_MS = 50;

export interface Peaks {
	/** The resident sizes, added up. */
	residentMb: number;
	/** The same, but with the files that they share, such as Node.js itself, counted once. */
	distinctMb: number;
}

/** A process may end at any moment, and then has no files. */
function read(path: string): string {
	try {
		return readFileSync(path, "utf8");
	} catch {
		return "";
	}
}

function descendants(pid: string): string[] {
	const children = read(`/proc/${pid}/task/${pid}/children`).split(" ").filter(Boolean);
	return children.flatMap((child) => [child, ...descendants(child)]);
}

function sample(): Peaks {
	const statuses = descendants(`${process.pid}`).map((pid) => read(`/proc/${pid}/status`));
	const sizes = (field: string): number[] =>
		statuses.map((status) => Number(status.match(`${field}:\\s+(\\d+)`)?.[1] ?? 0) / 1024);
	const sum = (field: string): number => sizes(field).reduce((total, size) => total + size, 0);
	return {
		residentMb: sum("VmRSS"),
		distinctMb: sum("RssAnon") + Math.max(0, ...sizes("RssFile")),
	};
}

/** Watches the memory of every process below this one while `work` runs. Linux only. */
export async function peaksDuring(work: () => Promise<void>): Promise<Peaks> {
	const peaks = { residentMb: 0, distinctMb: 0 };
	const timer = setInterval(() => {
		const { residentMb, distinctMb } = sample();
		peaks.residentMb = Math.max(peaks.residentMb, residentMb);
		peaks.distinctMb = Math.max(peaks.distinctMb, distinctMb);
	}, SAMPLE_MS);
	await work().finally(() => clearInterval(timer));
	return peaks;
}
