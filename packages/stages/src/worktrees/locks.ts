import { rm } from "node:fs/promises";
import { join } from "node:path";
import type { Repository } from "./repository.ts";

/** Only a run's owner writes its refs, so a lock that it finds there belongs to a dead process. */
export async function clearRefLocks(repository: Repository, refs: string[]): Promise<void> {
	const locks = refs.map((ref) => join(repository.commonDir, `${ref}.lock`));
	// Ref storage without lock files has no such folders. Any real fault shows in the next write.
	await Promise.allSettled(locks.map((lock) => rm(lock, { force: true })));
}

const queues = new Map<string, Promise<unknown>>();

/**
 * Runs `work` after the earlier calls for this repository. Git fails when it meets a worktree that
 * is half registered or half removed, and deleting any ref takes a lock on them all.
 */
export function inTurn<T>(repository: Repository, work: () => Promise<T>): Promise<T> {
	const result = (queues.get(repository.commonDir) ?? Promise.resolve()).then(work);
	const settled = Promise.allSettled([result]).then(() => {
		if (queues.get(repository.commonDir) === settled) queues.delete(repository.commonDir);
	});
	queues.set(repository.commonDir, settled);
	return result;
}
