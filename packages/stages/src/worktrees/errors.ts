import { TaskError } from "@piw/engine";

export type WorktreeErrorCode =
	| "not_a_repository"
	| "git_missing"
	| "git_failed"
	| "setup_failed"
	| "invalid_branch"
	| "outside_repository"
	| "checkout_kept";

/** Thrown from a task, it fails that task with `worktree_failed`. */
export class WorktreeError extends TaskError {
	override readonly name: string = "WorktreeError";
	readonly code: WorktreeErrorCode;

	constructor(code: WorktreeErrorCode, message: string, options?: ErrorOptions) {
		super("worktree_failed", message, options);
		this.code = code;
	}
}
