import { execFile } from "node:child_process";
import { relative, sep } from "node:path";
import { promisify } from "node:util";
import { HostError } from "../project/errors.ts";
import { isInside, type Project, runsDirOf, storePathOf } from "../project/folders.ts";

/**
 * Refuses a store that is under version control, since its rows and triggers could stand in for a
 * result. So too a link or a submodule on the way to it or to the run folders.
 */
export async function refusePlantedState({ cwd }: Project): Promise<void> {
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
