import { existsSync } from "node:fs";
import { join } from "node:path";
import { namedStateDir, oldStorePathOf, STORE_FILE } from "./project/folders.ts";
import { projectFolderOf } from "./project/project-id.ts";

// An entry of its own, for Pi's start: it loads no engine. It may change in any release.

/** Whether a project may have runs. It writes nothing. */
export function hasStore(cwd: string, agentDir: string): boolean {
	const stateDir = namedStateDir(cwd);
	if (stateDir === undefined && existsSync(oldStorePathOf(cwd))) return true;
	return existsSync(join(stateDir ?? projectFolderOf({ cwd, agentDir }), STORE_FILE));
}
