import { readFile, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { taskRefs } from "../branches/refs.ts";
import { namesIn, removeAll, statOf, unlessMissing } from "../git/disk.ts";
import type { Commit, Repository } from "../git/repository.ts";
import { copyIndex, stageEverything, withScratchIndex, writeTree } from "../git/scratch-index.ts";
import { digestOf } from "./checkout.ts";
import type { Base } from "./claim.ts";
import { publish, replay } from "./save.ts";

// In store format 1, a checkout is a linked worktree named RUN-TASK. One that a task still had when
// its owner died has a file FOLDER.in-use beside it.

interface InUse {
	start: Commit;
	opened: Commit;
	prepared: string;
}

/** The names of the project's linked worktrees. */
export const linkedWorktrees = ({ commonDir }: Repository): Promise<string[]> =>
	namesIn(join(commonDir, "worktrees"));

/** Saves the work in each such checkout of the run, and removes it. One in any doubt stays. */
export async function migrateCheckouts(base: Base): Promise<void> {
	const { repository, run, store } = base;
	for (const name of await linkedWorktrees(repository)) {
		if (!name.startsWith(`${run}-`)) continue;
		const record = join(repository.commonDir, "worktrees", name);
		const read = (file: string): Promise<string | undefined> =>
			unlessMissing(readFile(file, "utf8"));
		const link = (await read(join(record, "gitdir")))?.trim();
		const task = name.slice(run.length + 1);
		const isOnItsBranch =
			(await read(join(record, "HEAD"))) === `ref: ${taskRefs(run, task, 1).head}\n`;
		if (!link || !isOnItsBranch) continue;
		const root = dirname(link);
		const inUse = await read(`${root}.in-use`);
		if (inUse && (await statOf(link))) {
			const { start, opened, prepared }: InUse = JSON.parse(inUse);
			const found = await withScratchIndex({ ...store, root }, async (index) => {
				if (!(await copyIndex(join(record, "index"), index.indexFile))) return undefined;
				return { ...(await stageEverything(index)), tree: await writeTree(index) };
			});
			if (!found) continue;
			const tree = await replay(store, prepared, found.tree, opened.tree);
			if (tree !== base.branches.get(task)?.tip.tree) {
				await publish(base, task, { commit: start, view: start, message: "" }, tree);
			}
			const nested = [...found.repositories, ...found.submodules];
			if ((await Promise.all(nested.map((path) => digestOf(root, path)))).some(Boolean)) continue;
		}
		await rm(`${root}.in-use`, { force: true });
		await removeAll(record);
		await removeAll(root);
	}
}
