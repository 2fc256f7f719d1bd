import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { messageOf } from "@piw/engine/internal";
import { isWritable, moveStore, Store, StoreError } from "@piw/store-sqlite/internal";
import {
	defaultAgentDir,
	namedStateDir,
	oldStorePathOf,
	type ProjectStore,
	STORE_FILE,
	type StoreFolders,
	shownPath,
} from "./folders.ts";
import { moveOldWorktrees, removeOldFolder, whyDistrusted } from "./old-store.ts";
import { keepProjectFolder, projectFolderOf, projectsDirOf, worktreesDirOf } from "./project-id.ts";

export function storeFoldersOf(cwd: string, agentDir: string = defaultAgentDir()): StoreFolders {
	return { cwd: resolve(cwd), agentDir: resolve(agentDir), stateDir: namedStateDir(cwd) };
}

function hasRuns(path: string): boolean {
	let store: Store | undefined;
	try {
		store = existsSync(path) ? new Store(path, { readOnly: !isWritable(path) }) : undefined;
		return store?.read.lastRun() !== undefined;
	} catch {
		// Whoever opens it next is told what is wrong with it.
		return true;
	} finally {
		store?.close();
	}
}

function createFolder(folders: StoreFolders): string {
	try {
		return keepProjectFolder(folders);
	} catch (cause) {
		throw new StoreError(
			Object(cause).code === "ENOSPC" ? "disk_full" : "read_only",
			`Runs are kept in ${projectsDirOf(folders.agentDir)}, which cannot be written (${Object(cause).code}). Put that right, or set PIW_STATE_DIR to a folder that you can write.`,
			{ cause },
		);
	}
}

function ownStore(folders: StoreFolders): ProjectStore {
	const { cwd } = folders;
	const old = oldStorePathOf(cwd);
	const news = new Map<string, { isTold: boolean }>();
	const tell = (text: string): unknown => news.has(text) || news.set(text, { isTold: false });
	const locate = (): string => join(projectFolderOf(folders), STORE_FILE);
	let distrust: { why: string | undefined } | undefined;
	/** Once in use, it stays the store although the project is moved from under this process. */
	let inUse: string | undefined;

	/** Gives the failure if the old store cannot move, and so still has all the project's runs. */
	function takeOldStore(): { error: unknown } | undefined {
		if (!existsSync(old)) return undefined;
		distrust ??= { why: whyDistrusted(cwd) };
		if (distrust.why) return void tell(distrust.why);
		try {
			const count = moveStore(old, {
				to: () => join(createFolder(folders), STORE_FILE),
				moveRest: () => moveOldWorktrees(cwd, worktreesDirOf(folders)),
			});
			removeOldFolder(cwd);
			distrust = undefined;
			if (count > 0) tell(`The runs in ${shownPath(folders, old)} have moved to ${locate()}`);
			return undefined;
		} catch (error) {
			tell(messageOf(error));
			return hasRuns(locate()) ? undefined : { error };
		}
	}

	const forReading: ProjectStore["forReading"] = () => {
		if (takeOldStore()) return { path: old, readOnly: true };
		const path = locate();
		if (!existsSync(path)) return { path };
		inUse = path;
		try {
			keepProjectFolder(folders);
		} catch {
			// A store that cannot be written can still be read.
		}
		return { path };
	};
	return {
		forReading,
		forWriting() {
			const stuck = takeOldStore();
			if (stuck) throw stuck.error;
			inUse = join(createFolder(folders), STORE_FILE);
			return inUse;
		},
		// A run that another program stored may work anywhere, and has no source.
		folderOf: ({ metadata }) =>
			(metadata?.source ?? metadata?.inline) === undefined ? undefined : cwd,
		path: () => inUse ?? forReading().path,
		takeNews() {
			const untold = [...news].filter(([, { isTold }]) => !isTold).map(([text]) => text);
			for (const text of untold) news.set(text, { isTold: true });
			return untold;
		},
	};
}

/** Touches nothing until it is used. Its first use moves a store that lies inside the project. */
export function projectStore(folders: StoreFolders): ProjectStore {
	if (folders.stateDir === undefined) return ownStore(folders);
	const path = join(folders.stateDir, STORE_FILE);
	return {
		forReading: () => ({ path }),
		forWriting: () => path,
		path: () => path,
		takeNews: () => [],
	};
}

/** The file that has a project's runs, or will have. `agentDir` is as for `createHost`. */
export function storePathOf(cwd: string, agentDir?: string): string {
	return projectStore(storeFoldersOf(cwd, agentDir)).path();
}
