import { existsSync } from "node:fs";
import { readdir, rename } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import {
	addUsage,
	messageOf,
	NO_USAGE,
	type RunSummary,
	StoreError,
	type Usage,
	WorkflowEngine,
} from "@piw/engine/internal";
import { requirePerson } from "../project/consent.ts";
import type { Context } from "../project/context.ts";
import { usageError } from "../project/errors.ts";
import { type Project, realPath, resolveTyped, STORE_FILE } from "../project/folders.ts";
import { projectFolderOf, projectsDirOf, readRecord } from "../project/project-id.ts";

// The stores of all the user's projects.

interface Listed {
	/** Absent for a store outside Pi's agent folder. */
	id?: string;
	/** Where the project was last used. */
	path: string;
	storePath: string;
	/** The project is not there. It may have been moved, or be on a disk that is not mounted. */
	gone: boolean;
}

export interface ProjectRuns extends Listed {
	runs: RunSummary[];
	usage: Usage;
	/** Why its runs cannot be read. */
	error?: string;
}

const REMOVED = ".removed-";

function totalUsage(parts: readonly { usage: Usage }[]): Usage {
	return parts.reduce((total, { usage }) => addUsage(total, usage), NO_USAGE);
}

async function listStores({ agentDir }: Project): Promise<Listed[]> {
	const projects = projectsDirOf(agentDir);
	const ids = existsSync(projects) ? await readdir(projects) : [];
	return ids
		.flatMap((id) => {
			const folder = join(projects, id);
			const path = id.startsWith(REMOVED) ? undefined : readRecord(folder)?.path;
			if (path === undefined) return [];
			const gone = !existsSync(path) || projectFolderOf({ cwd: path, agentDir }) !== folder;
			return { id, path, storePath: join(folder, STORE_FILE), gone };
		})
		.sort((a, b) => a.path.localeCompare(b.path));
}

async function withRuns(listed: Listed, open?: WorkflowEngine): Promise<ProjectRuns> {
	const engine = open ?? new WorkflowEngine({ storePath: listed.storePath });
	try {
		const runs = engine.runs.list();
		// A nested run's spend is in its parent's too.
		const paid = runs.filter(({ relation, dryRun }) => relation !== "nested" && !dryRun);
		return { ...listed, runs, usage: totalUsage(paid) };
	} catch (error) {
		return { ...listed, runs: [], usage: totalUsage([]), error: messageOf(error) };
	} finally {
		if (!open) await engine.close();
	}
}

/** Every project that has runs, this one first. */
export async function listProjects({
	project,
}: Context): Promise<{ projects: ProjectRuns[]; usage: Usage }> {
	const storePath = project.store.path();
	const all = await listStores(project);
	const here = all.find((each) => each.storePath === storePath);
	const own = here ?? { path: realPath(project.cwd), storePath, gone: false };
	const projects = [await withRuns(own, project.engine)];
	for (const each of all) if (each !== here) projects.push(await withRuns(each));
	return {
		projects: projects.filter(({ runs, error }) => runs.length > 0 || error),
		usage: totalUsage(projects),
	};
}

/**
 * The stores of projects that are gone. With `name`, only that one: an id, or a project's path.
 * A name that fits a project which is still there is refused.
 */
export async function listGoneProjects(
	{ project }: Context,
	name?: string,
): Promise<ProjectRuns[]> {
	// This project, if it has just been moved, is not gone.
	project.store.path();
	const path = name && realPath(resolveTyped(project.cwd, name));
	const named = (await listStores(project)).filter(
		(each) => name === undefined || each.id === name || each.path === path,
	);
	const gone = named.filter((each) => each.gone);
	if (name !== undefined && gone.length > 1) {
		const ids = gone.map(({ id }) => id).join(", ");
		throw usageError(`Several projects have been at ${path}. Name one store: ${ids}`);
	}
	if (name !== undefined && named[0] && gone.length === 0) {
		throw usageError(
			`The project at ${named[0].path} is still there, so its store stays. To remove runs, prune in that folder.`,
		);
	}
	const projects: ProjectRuns[] = [];
	for (const each of gone) projects.push(await withRuns(each));
	return projects;
}

/** Removes the store of a project that is gone, with its worktrees. */
export async function removeGoneProject(context: Context, id: string): Promise<void> {
	requirePerson(context, `prune ${id}`, "remove a store");
	const [found] = await listGoneProjects(context, id);
	if (!found) throw usageError(`There is no store ${id}.`);
	const running = found.runs.find(({ status }) => status === "running");
	if (running) {
		throw new StoreError("claimed", `Run ${running.runId} is running in that store, so it stays.`);
	}
	const folder = dirname(found.storePath);
	const projects = dirname(folder);
	// In one step, so that no project ever finds half a store. The rest may be an earlier try's.
	await rename(folder, join(projects, `${REMOVED}${basename(folder)}-${Date.now()}`));
	const { removeAll } = await import("@piw/workspace/internal");
	for (const name of await readdir(projects)) {
		if (name.startsWith(REMOVED)) await removeAll(join(projects, name));
	}
}
