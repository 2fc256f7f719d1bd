/**
 * - `invalid_update`: it breaks a rule, or its data is nested more than 512 levels deep.
 * - `update_too_large`, `too_many_keys`, `rate_limited`: see `UPDATE_LIMITS`. An invalid update
 *   does not count against the rate.
 * - `inactive_attempt`: the attempt is unknown or has ended.
 * - `malformed_line`: a command printed a line that could not be read or parsed.
 */
export type WorkflowUpdateErrorCode =
	| "invalid_update"
	| "update_too_large"
	| "too_many_keys"
	| "rate_limited"
	| "inactive_attempt"
	| "malformed_line";

/** A refused update. The message names the field and the rule, and quotes no value. */
export class WorkflowUpdateError extends Error {
	override readonly name = "WorkflowUpdateError";
	readonly code: WorkflowUpdateErrorCode;

	constructor(code: WorkflowUpdateErrorCode, message: string, options?: { cause?: unknown }) {
		super(message, options);
		this.code = code;
	}
}

export function invalidUpdate(message: string): WorkflowUpdateError {
	return new WorkflowUpdateError("invalid_update", message);
}
