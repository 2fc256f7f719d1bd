import { messageOf, StoreError, WorkflowError } from "@piw/engine";
import { safeText } from "@piw/views";
import { type CommandResult, EXIT } from "./commands/command.ts";
import { HostError } from "./project/errors.ts";

function isRefusal(error: unknown): boolean {
	if (error instanceof StoreError) return error.code === "claimed";
	return error instanceof HostError || error instanceof WorkflowError;
}

/** The result of a command that threw. Only a fault in piw itself shows a stack. */
export function failure(thrown: unknown): CommandResult {
	const { code, issues, stack, syscall } = Object(thrown) as Record<string, unknown>;
	const isExpected = typeof code === "string";
	// Node's message for a failed write names no file, and reads like a fault in piw.
	const lead = syscall === "write" ? "A file could not be written. " : "";
	const error = { code: isExpected ? code : "internal", message: lead + messageOf(thrown) };
	return {
		data: { error: { ...error, issues } },
		text: safeText(isExpected ? error.message : String(stack ?? thrown)),
		exitCode: isRefusal(thrown) ? EXIT.refused : EXIT.failed,
		error,
	};
}
