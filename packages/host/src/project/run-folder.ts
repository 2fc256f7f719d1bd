import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { HostError } from "./errors.ts";
import { type Project, runsDirOf } from "./folders.ts";

export function runFolderOf({ cwd }: Project, runId: string): string {
	// A store from elsewhere could hold any id, such as one that is a path.
	if (!/^[\w-]+$/.test(runId)) throw new HostError("foreign_run", "This run's id is not valid.");
	return join(runsDirOf(cwd), runId);
}

/** The path for a file in a run's folder, which it makes private and hides from git. */
export function fileInRunFolder(project: Project, runId: string, name: string): string {
	const folder = runFolderOf(project, runId);
	mkdirSync(runsDirOf(project.cwd), { recursive: true });
	mkdirSync(folder, { recursive: true, mode: 0o700 });
	writeFileSync(join(folder, ".gitignore"), "*\n", { mode: 0o600 });
	return join(folder, name);
}
