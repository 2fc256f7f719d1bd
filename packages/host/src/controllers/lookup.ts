import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import {
	type LoadedController,
	loadController,
	REVIEW_COMMITS,
	reviewCommitsController,
	SCHEDULE,
	scheduleController,
} from "@piw/controllers/internal";
import { systemClock } from "@piw/engine/internal";
import { didYouMean, usageError } from "../project/errors.ts";
import { type Folders, shownPath } from "../project/folders.ts";
import type { Scope } from "../project/sources.ts";

const SUFFIX = /\.controller\.(ts|js|mts|mjs)$/;

/** A controller that can be applied. It is stored with each of its resources. */
export interface ControllerEntry {
	/** Its file's, until the file has been loaded. */
	name: string;
	scope: Scope;
	/** In the folder of its scope. A bundled one has none. */
	fileName?: string;
}

function folderOf({ cwd, agentDir }: Folders, scope: Scope): string {
	return scope === "user" ? join(agentDir, "controllers") : join(cwd, ".pi", "controllers");
}

export function pathOf(folders: Folders, { scope, fileName }: ControllerEntry): string | undefined {
	return fileName && join(folderOf(folders, scope), fileName);
}

export function bundledController({ cwd }: Folders, name: string): LoadedController {
	return loadController(
		name === SCHEDULE ? scheduleController(systemClock) : reviewCommitsController(cwd),
	);
}

/** The first of a name wins, so no file can pass for a bundled one. It runs none of their code. */
export async function listControllers(folders: Folders): Promise<ControllerEntry[]> {
	const entries: ControllerEntry[] = [{ name: REVIEW_COMMITS, scope: "bundled" }];
	for (const scope of folders.ignoreProject ? ["user" as const] : (["project", "user"] as const)) {
		for (const fileName of (await readdir(folderOf(folders, scope)).catch(() => [])).sort()) {
			const name = fileName.replace(SUFFIX, "").normalize();
			if (SUFFIX.test(fileName) && !name.startsWith(".")) entries.push({ name, scope, fileName });
		}
	}
	return entries;
}

/** By its file's name, or by the `name` that the file's text gives it. */
export async function findController(folders: Folders, typed: string): Promise<ControllerEntry> {
	const name = typed.normalize();
	const entries = await listControllers(folders);
	const byFile = entries.find((entry) => entry.name === name);
	if (byFile) return byFile;
	for (const entry of entries) {
		const text = await readFile(pathOf(folders, entry) ?? "", "utf8").catch(() => "");
		const names = text.normalize().matchAll(/\bname["']?\s*:\s*["'`]([^"'`\s]+)/g);
		if (names.some(([, found]) => found === name)) return entry;
	}
	const known = entries.map((entry) => entry.name);
	const file = shownPath(folders, join(folderOf(folders, "project"), "<name>.controller.ts"));
	const hint =
		(await didYouMean(name, known)) || ` Choose from ${known.join(", ")}, or write ${file}.`;
	throw usageError(`There is no controller "${name.slice(0, 80)}".${hint}`);
}
