import { readFileSync, readlinkSync } from "node:fs";
import { hostname } from "node:os";
import type { RunRow } from "./rows.ts";

/** Pids are reused, so a process is known by its pid and its start time together. */
interface ProcessIdentity {
	/** Where the pid means something: a machine and, on Linux, a pid namespace. */
	place: string;
	pid: number;
	started: string;
}

let place: string | undefined;
let bootId: string | undefined;

function thisPlace(): string {
	place ??=
		process.platform === "linux"
			? `${hostname()} ${readlinkSync("/proc/self/ns/pid")}`
			: hostname();
	return place;
}

/** Undefined when there is no such process, or when only its exit status is left. */
function startOf(pid: number): string | undefined {
	try {
		if (process.platform === "linux") {
			const stat = readFileSync(`/proc/${pid}/stat`, "utf8");
			// See proc_pid_stat(5). The name in brackets may itself hold spaces and brackets.
			const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
			bootId ??= readFileSync("/proc/sys/kernel/random/boot_id", "utf8").slice(0, 8);
			return fields[0] === "Z" || fields[0] === "X" ? undefined : `${bootId} ${fields[19]}`;
		}
		process.kill(pid, 0);
		if (process.platform === "win32") return "";
		const line = process
			.getBuiltinModule("node:child_process")
			.execFileSync("ps", ["-o", "state=", "-o", "lstart=", "-p", String(pid)], {
				encoding: "utf8",
				env: { PATH: process.env.PATH, LC_ALL: "C", TZ: "UTC" },
			})
			.trim();
		return line.startsWith("Z") ? undefined : line.replace(/^\S+\s+/, "");
	} catch {
		return undefined;
	}
}

/** The stored form of a live process's identity. */
export function identify(pid: number): string | undefined {
	const started = startOf(pid);
	if (started === undefined) return undefined;
	return JSON.stringify({ place: thisPlace(), pid, started } satisfies ProcessIdentity);
}

export function stateOf(identity: string): "alive" | "dead" | "elsewhere" {
	const { place, pid, started }: ProcessIdentity = JSON.parse(identity);
	if (place !== thisPlace()) return "elsewhere";
	return startOf(pid) === started ? "alive" : "dead";
}

/** Whether a live owner holds the run. An owner on another machine is judged by its lease alone. */
export function isClaimed(run: Pick<RunRow, "owner" | "leaseUntil">, now: number): boolean {
	return run.owner !== null && run.leaseUntil > now && stateOf(run.owner) !== "dead";
}

/** Also true of an owner that has outslept its lease, since it carries on when it wakes. */
export function mayWrite(run: Pick<RunRow, "owner" | "leaseUntil">, now: number): boolean {
	return isClaimed(run, now) || (run.owner !== null && stateOf(run.owner) === "alive");
}

/** Kills a process group, provided that its leader is still the process that was recorded. */
export function endProcessGroup(pid: number, leader: string): void {
	if (stateOf(leader) !== "alive") return;
	try {
		process.kill(-pid, "SIGKILL");
	} catch {
		// It ended by itself in the meantime.
	}
}
