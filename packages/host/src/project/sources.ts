import { existsSync } from "node:fs";
import { isAbsolute, join, relative } from "node:path";
import { WorkflowError } from "@piw/engine";
import type { DIRECT_DYNAMIC_SPEC } from "@piw/stages";
import { BUNDLED_WORKFLOWS_DIR } from "@piw/workflows";
import { notesOf } from "./context.ts";
import {
	type Folders,
	isInside,
	type Project,
	realPath,
	resolveTyped,
	runsDirOf,
	shownPath,
} from "./folders.ts";

// Where workflows' files lie, whose they are, and how a run remembers its own.

export type Scope = "project" | "user" | "bundled";

export const BUILTIN = "builtin:";
/** The one workflow that has no file. Named here so that finding a workflow does not load stages. */
export const DIRECT_DYNAMIC: typeof DIRECT_DYNAMIC_SPEC = "builtin:dynamic";

/** Nearest first. */
export function rootsOf({ cwd, agentDir, ignoreProject }: Folders): [Scope, string][] {
	const bundled = realPath(BUNDLED_WORKFLOWS_DIR);
	const own = ignoreProject ? [] : [runsDirOf(cwd), join(cwd, "workflows")];
	return [
		...own.flatMap((root): [Scope, string][] =>
			realPath(root) === bundled ? [] : [["project", root]],
		),
		["user", join(agentDir, "workflows")],
		["bundled", BUNDLED_WORKFLOWS_DIR],
	];
}

/** Whose file it is. Anything that is not bundled or the user's counts as the project's. */
export function scopeOf({ agentDir }: Folders, path: string): Scope {
	if (isInside(realPath(BUNDLED_WORKFLOWS_DIR), realPath(path))) return "bundled";
	return isInside(join(agentDir, "workflows"), path) ? "user" : "project";
}

/** A path to store with a run: it still holds after the project or piw itself has moved. */
export function toStoredPath(folders: Folders, path: string): string {
	if (path === DIRECT_DYNAMIC) return path;
	if (scopeOf(folders, path) !== "bundled") return shownPath(folders, path);
	return BUILTIN + relative(realPath(BUNDLED_WORKFLOWS_DIR), realPath(path));
}

export function fromStoredPath({ cwd }: Folders, stored: string): string {
	if (stored === DIRECT_DYNAMIC) return stored;
	return stored.startsWith(BUILTIN)
		? join(BUNDLED_WORKFLOWS_DIR, stored.slice(BUILTIN.length))
		: resolveTyped(cwd, `${stored.startsWith("~") ? "./" : ""}${stored}`);
}

/** Where the run's workflow is now. */
export function sourceOf(project: Project, runId: string): string {
	const { source } = notesOf(project, runId);
	const path = source === undefined ? undefined : fromStoredPath(project, source);
	if (path === DIRECT_DYNAMIC || (path && existsSync(path))) return path;
	// A file beside the project, as in a repository of several, may have moved with it.
	const { startedIn } = project.engine.runs.setup(runId);
	if (startedIn && source && isAbsolute(source)) {
		const moved = join(project.cwd, relative(startedIn, source));
		if (existsSync(moved)) return moved;
	}
	throw new WorkflowError(
		"workflow_changed",
		path
			? `The workflow of run ${runId} is gone. Put it back at ${shownPath(project, path)}.`
			: `Run ${runId} was started by another program, and only that one can find its workflow.`,
	);
}
