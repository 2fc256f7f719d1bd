import { tmpdir } from "node:os";
import { join } from "node:path";
import type { PlanContext } from "@piw/engine/internal";
import { createRunWorktrees, type RunWorktrees } from "@piw/workspace/internal";

export type WorktreesDir = string | (() => string);

/** A run's worktrees, which cost nothing until they are asked for. */
export function lazyWorktrees(
	run: Pick<PlanContext, "cwd" | "runId" | "isOwner">,
	worktreesDir: WorktreesDir | undefined,
	mayHaveSome: boolean,
): { get(): RunWorktrees; close(isOver: () => boolean): Promise<void> } {
	const { cwd, runId, isOwner } = run;
	let made: RunWorktrees | undefined;
	function get(): RunWorktrees {
		const given = typeof worktreesDir === "function" ? worktreesDir() : worktreesDir;
		const directory = given ?? join(tmpdir(), `piw-worktrees-${runId}`);
		return createRunWorktrees({ cwd, runId, directory, isOwner });
	}
	return {
		get: () => (made ??= get()),
		async close(isOver) {
			made ??= mayHaveSome ? get() : undefined;
			await made?.closeAll();
			if (made && isOwner() && isOver()) await made.discard();
		},
	};
}
