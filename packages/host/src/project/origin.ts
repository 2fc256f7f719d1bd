import { linkSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { HostError } from "./errors.ts";
import { isInside, type Project, realPath, runsDirOf, storePathOf } from "./folders.ts";

// A store can arrive with a cloned repository. Each run carries a mark that only this user can
// make, for this folder, so that a run from anywhere else never goes on by itself.

export function keyPath({ agentDir }: Project): string {
	return join(agentDir, "piw", "origin-key");
}

/** The mark of runs started here. Undefined until one has been. */
function originMark(project: Project): string | undefined {
	try {
		const key = readFileSync(keyPath(project));
		const { createHmac } = process.getBuiltinModule("node:crypto");
		return createHmac("sha256", key).update(realPath(project.cwd)).digest("hex");
	} catch {
		return undefined;
	}
}

/** Undefined if Pi's agent folder cannot be written. */
export function makeOriginMark(project: Project): string | undefined {
	const known = originMark(project);
	if (known) return known;
	const { randomBytes } = process.getBuiltinModule("node:crypto");
	const path = keyPath(project);
	const draft = `${path}.${randomBytes(6).toString("hex")}`;
	try {
		mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
		writeFileSync(draft, randomBytes(32).toString("hex"), { mode: 0o600 });
		try {
			// Of two processes that get here at once, one wins, and both then read its key.
			linkSync(draft, path);
		} finally {
			rmSync(draft);
		}
	} catch {}
	return originMark(project);
}

export function wasStartedHere(project: Project, runId: string): boolean {
	const origin = project.engine.runs.setup(runId).metadata?.origin;
	return origin !== undefined && origin === originMark(project);
}

export function foreignRun({ commandPrefix }: Project, runId: string): HostError {
	return new HostError(
		"foreign_run",
		`Run ${runId} was not started by you in this folder, so it does not go on by itself. If you trust it: ${commandPrefix} resume ${runId}`,
	);
}

/**
 * Refuses a store that is under version control, since its rows and triggers could stand in for a
 * result. So too a link or a submodule on the way to it or to the run folders.
 */
export async function refusePlantedState({ cwd }: Project): Promise<void> {
	const { execFile } = await import("node:child_process");
	const { promisify } = await import("node:util");
	const store = storePathOf(cwd);
	const stepsTo = (path: string): string[] =>
		relative(cwd, path)
			.split(sep)
			.map((_, at, steps) => steps.slice(0, at + 1).join("/"));
	const places = [runsDirOf(cwd), store, `${store}-wal`, `${store}-shm`, `${store}-journal`];
	const guarded = new Set(
		places
			.filter((path) => isInside(cwd, path))
			.flatMap(stepsTo)
			.map((step) => step.toLowerCase()),
	);
	const patterns = [...guarded].map((step) => `:(icase,literal)${step}`);
	const args = ["-c", "core.fsmonitor=false", "ls-files", "-z", "--", ...patterns];
	// Outside a repository, nothing can have come with one.
	const { stdout } = await promisify(execFile)("git", args, { cwd, maxBuffer: Infinity }).catch(
		() => ({ stdout: "" }),
	);
	const planted = stdout.split("\0").find((path) => guarded.has(path.toLowerCase()));
	if (planted === undefined) return;
	throw new HostError(
		"foreign_run",
		`--no-project: ${planted} came with the repository, and piw keeps its runs there. Remove it with git rm.`,
	);
}
