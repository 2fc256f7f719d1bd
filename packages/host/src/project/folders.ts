import { realpathSync } from "node:fs";
import { homedir } from "node:os";
import { isAbsolute, join, relative, resolve, sep } from "node:path";
import type { AgentWorker, StoreLocation, WorkflowEngine } from "@piw/engine/internal";
import type { CommandPrefix } from "@piw/views/internal";

// Pi's start loads this file, so it imports nothing of ours at run time.

/** Where workflows, agents and settings are looked for. */
export interface Folders {
	cwd: string;
	/** Pi's agent folder, which holds the user's own. */
	agentDir: string;
	/** Leaves out the project's workflows, agents and settings. */
	ignoreProject?: boolean;
}

export interface StoreFolders extends Folders {
	/** The folder that `PIW_STATE_DIR` names. Projects may share it. */
	stateDir: string | undefined;
}

export interface ProjectStore extends StoreLocation {
	/** The file that has the project's runs, or will have. */
	path(): string;
	/** What a person has not yet been told of a store inside the project. */
	takeNews(): string[];
}

/** Hears from the code of graphs that run in a child process. What it hears is untrusted. */
export interface GraphListener {
	onOutput(text: string): void;
	/** The code has died while none of its functions was at work, so no step has failed. */
	onError(error: Error): void;
}

export interface GraphHosting {
	listener: GraphListener;
	/** Aborts once the host has closed. */
	closed: AbortSignal;
}

export interface Project extends StoreFolders {
	/** Present if graphs run in a child process. */
	graphHosting?: GraphHosting;
	/** An embedding program's own, in place of Pi's. */
	worker?: AgentWorker;
	store: ProjectStore;
	commandPrefix: CommandPrefix;
	engine: WorkflowEngine;
}

/** A path as a person types it, where no shell has expanded `~`. */
export function resolveTyped(base: string, path: string): string {
	return resolve(base, path.replace(/^~(?=$|[\\/])/, homedir));
}

export function defaultAgentDir(): string {
	return resolveTyped(".", process.env.PI_CODING_AGENT_DIR || "~/.pi/agent");
}

/** Holds the project's private workflows, and a folder for each stage run. */
export function runsDirOf(cwd: string): string {
	return join(cwd, ".pi", "workflows");
}

export const STORE_FILE = "state.sqlite";

export function namedStateDir(cwd: string): string | undefined {
	const named = process.env.PIW_STATE_DIR;
	return named ? resolveTyped(cwd, named) : undefined;
}

/** Where a project has its store in format 1. */
export function oldStorePathOf(cwd: string): string {
	return join(runsDirOf(cwd), ".state", STORE_FILE);
}

/** Follows links as far as the path exists. */
export function realPath(path: string): string {
	try {
		return realpathSync(path);
	} catch {
		const parent = resolve(path, "..");
		return parent === path ? path : join(realPath(parent), relative(parent, path));
	}
}

export function isInside(folder: string, path: string): boolean {
	const way = relative(folder, path);
	return way.split(sep)[0] !== ".." && !isAbsolute(way);
}

/** Relative when it is in the project. */
export function shownPath({ cwd }: Pick<Folders, "cwd">, path: string): string {
	return isInside(cwd, path) ? relative(cwd, path) || "." : path;
}
