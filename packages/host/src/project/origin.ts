import { linkSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { HostError } from "./errors.ts";
import { isInside, type Project, realPath, runsDirOf } from "./folders.ts";
import { projectFolderOf, readRecord, repositoryOf } from "./project-id.ts";

// Runs can come from elsewhere: in a format 1 store in an unpacked archive, or through
// PIW_STATE_DIR. Each run carries a mark that only this user can make, for its folder, so that a
// run from anywhere else never goes on by itself.

export function keyPath({ agentDir }: Project): string {
	return join(agentDir, "piw", "origin-key");
}

/** The mark of this user's runs in a folder. Undefined until they have started one. */
export function originMark(
	project: Project,
	folder: string = realPath(project.cwd),
): string | undefined {
	try {
		const key = readFileSync(keyPath(project));
		const { createHmac } = process.getBuiltinModule("node:crypto");
		return createHmac("sha256", key).update(folder).digest("hex");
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

/** By this user, in this project, wherever it was then. */
export function wasStartedHere(project: Project, runId: string): boolean {
	const origin = project.engine.runs.setup(runId).metadata?.origin;
	if (origin === undefined) return false;
	if (origin === originMark(project)) return true;
	const record = project.stateDir === undefined ? readRecord(projectFolderOf(project)) : undefined;
	const paths = record ? [record.path, ...record.earlierPaths] : [];
	return paths.some((path) => origin === originMark(project, path));
}

/** Whether a run's results may stand in for new work. Whoever names a store vouches for it. */
export function isTrusted(project: Project, runId: string): boolean {
	if (project.stateDir !== undefined || wasStartedHere(project, runId)) return true;
	const { metadata, startedIn } = project.engine.runs.setup(runId);
	const origin = metadata?.origin;
	return origin !== undefined && !!startedIn && origin === originMark(project, startedIn);
}

/** With `--no-project`, nothing that may have come with the project decides what runs. */
export function refuseUntrusted(project: Project, runId: string): void {
	if (!project.ignoreProject || isTrusted(project, runId)) return;
	throw new HostError(
		"foreign_run",
		`--no-project: run ${runId} was not started by you, and may have come with the project. Start a new run.`,
	);
}

export function foreignRun({ commandPrefix }: Project, runId: string): HostError {
	return new HostError(
		"foreign_run",
		`Run ${runId} was not started by you in this folder, so it does not go on by itself. If you trust it: ${commandPrefix} resume ${runId}`,
	);
}

/** The first of these files that git tracks, or a link or a submodule on the way to one. */
export function findTracked(cwd: string, files: string[]): string | undefined {
	if (!repositoryOf(realPath(cwd))) return undefined;
	const stepsTo = (path: string): string[] =>
		relative(cwd, path)
			.toLowerCase()
			.split(sep)
			.map((_, at, steps) => steps.slice(0, at + 1).join("/"));
	const guarded = new Set(files.filter((path) => isInside(cwd, path)).flatMap(stepsTo));
	const patterns = [...guarded].map((step) => `:(icase,literal)${step}`);
	const args = ["-c", "core.fsmonitor=false", "ls-files", "-z", "--", ...patterns];
	return process
		.getBuiltinModule("node:child_process")
		.execFileSync("git", args, { cwd, maxBuffer: Infinity, encoding: "utf8", stdio: "pipe" })
		.split("\0")
		.find((path) => guarded.has(path.toLowerCase()));
}

/**
 * Refuses a link or a submodule on the way to the run folders. So too a store under version
 * control, where `PIW_STATE_DIR` lies in the project: its rows could stand in for a result.
 */
export function refusePlantedState({ cwd, stateDir, store }: Project): void {
	const suffixes = stateDir === undefined ? [] : ["", "-wal", "-shm", "-journal"];
	let planted: string | undefined;
	try {
		planted = findTracked(cwd, [runsDirOf(cwd), ...suffixes.map((end) => store.path() + end)]);
	} catch {
		// Whatever else needs git says why it fails.
	}
	if (planted === undefined) return;
	throw new HostError(
		"foreign_run",
		`--no-project: ${planted} came with the repository, and piw writes there. Remove it with git rm.`,
	);
}
