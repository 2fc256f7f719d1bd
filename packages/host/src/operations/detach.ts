import { closeSync, openSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf, type RunView } from "@piw/engine";
import type { Context } from "../project/context.ts";
import { HostError } from "../project/errors.ts";
import { type Project, shownPath } from "../project/folders.ts";
import { keyPath } from "../project/origin.ts";
import { ownCommand } from "../project/own-process.ts";
import { fileInRunFolder } from "../project/run-folder.ts";

const POLL_MS = 25;

/** A run that a process of its own has taken. */
export interface Detached {
	view: RunView;
	/** From the project. */
	logPath: string;
}

export function checkDetachable(project: Project, origin: string | undefined): void {
	if (project.worker) {
		throw new HostError("detach_failed", "--detach cannot take this program's own worker along.");
	}
	if (origin) return;
	throw new HostError(
		"detach_failed",
		`--detach needs to write ${keyPath(project)}, by which a supervisor knows your runs. Make that possible, or leave --detach out.`,
	);
}

function notDetached({ commandPrefix }: Project, runId: string, why: string): HostError {
	return new HostError("detach_failed", `${why}. To run it here: ${commandPrefix} resume ${runId}`);
}

function openLog(project: Project, runId: string): { log: number; logPath: string } {
	try {
		const file = fileInRunFolder(project, runId, "supervise.log");
		return { log: openSync(file, "a", 0o600), logPath: shownPath(project, file) };
	} catch (error) {
		throw notDetached(project, runId, `The supervisor cannot have a log (${messageOf(error)})`);
	}
}

/** Hands a parked run to a supervisor that outlives this process, and waits until it has it. */
export async function detach(context: Context, runId: string): Promise<Detached> {
	const { project, caller } = context;
	const { runs } = project.engine;
	const { spawn } = await import("node:child_process");
	const piPath = caller.pi && (await import("@piw/workers")).piPathOf(caller.pi.sdk);
	const { log, logPath } = openLog(project, runId);
	const parkedAt = runs.events(runId).at(-1)?.seq;
	const [program, ...args] = ownCommand("supervisor-main");
	const child = spawn(program, [...args, "supervise", runId], {
		cwd: project.cwd,
		detached: true,
		stdio: ["ignore", log, log],
		env: {
			...process.env,
			PI_CODING_AGENT_DIR: project.agentDir,
			PI_SESSION_ID: undefined,
			PIW_STATE_DIR: project.stateDir,
			...(piPath && { PIW_PI_PATH: piPath }),
		},
	});
	closeSync(log);
	let hasEnded = false;
	for (const event of ["exit", "error"]) child.once(event, () => (hasEnded = true));
	let why = `The supervisor ended before it took run ${runId}: see ${logPath}`;
	child.once("error", ({ message }) => {
		why = `The supervisor did not start (${message}). It needs Node.js 22.19 or newer`;
	});
	child.unref();
	const isTaken = (): boolean =>
		runs.events(runId, { after: parkedAt, limit: 1 }).length > 0 ||
		runs.summary(runId).reason?.code !== "parked";
	while (!hasEnded && !isTaken()) await sleep(POLL_MS);
	if (!isTaken()) throw notDetached(project, runId, why);
	return { view: runs.view(runId), logPath };
}
