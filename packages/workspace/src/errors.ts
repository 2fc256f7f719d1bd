export type WorktreeErrorCode =
	| "not_a_repository"
	| "git_missing"
	| "git_failed"
	| "invalid_branch"
	| "nothing_to_exclude"
	| "outside_repository"
	| "checkout_damaged"
	| "claim_lost"
	| "unresolved_merge"
	| "apply_failed"
	| "edited_since"
	| "nothing_to_undo";

export class WorktreeError extends Error {
	override readonly name: string = "WorktreeError";
	readonly code: WorktreeErrorCode;

	constructor(code: WorktreeErrorCode, message: string, options?: ErrorOptions) {
		super(message, options);
		this.code = code;
	}
}
