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
