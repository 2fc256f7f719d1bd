type HostErrorCode =
	| "usage"
	| "invalid_settings"
	| "consent_required"
	| "consent_refused"
	| "foreign_run"
	| "detach_failed"
	| "run_failed"
	| "unresolved_merge"
	| "nothing_to_undo"
	| "edited_since";

/** A command that the host refused. Nothing was started. */
export class HostError extends Error {
	override readonly name: string = "HostError";
	readonly code: HostErrorCode;

	constructor(code: HostErrorCode, message: string) {
		super(message);
		this.code = code;
	}
}

export function usageError(message: string): HostError {
	return new HostError("usage", message);
}

/** A sentence, with a space before it, that offers the closest name. Empty if none is close. */
export async function didYouMean(typed: string, names: readonly string[]): Promise<string> {
	if (names.length === 0) return "";
	const { closest, distance } = await import("fastest-levenshtein");
	const wrong = typed.slice(0, 80).toLowerCase();
	const best = closest(wrong, names);
	return distance(wrong, best) <= Math.max(2, wrong.length / 3) ? ` Did you mean "${best}"?` : "";
}

/** The error for an option that would do nothing in this case. */
export function noEffect(flag: string, when: string): HostError {
	return usageError(`--${flag} has no effect ${when}. Leave it out.`);
}

/** The error of a workflow that cannot be found or loaded. */
export async function invalidWorkflow(
	file: string,
	message: string,
	place: { line?: number; column?: number } = {},
): Promise<Error> {
	const { WorkflowValidationError } = await import("@piw/stages");
	return new WorkflowValidationError([{ file, path: "$", message, ...place }]);
}
