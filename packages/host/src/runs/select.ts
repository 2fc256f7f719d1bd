import type { RunStatus } from "@piw/engine";
import type { CommandContext } from "../commands/command.ts";
import { usageError } from "../errors.ts";

/** The run that the command names, or else its conversation's newest with one of these statuses. */
export function selectRun(
	{ project, caller, args }: CommandContext,
	statuses?: readonly RunStatus[],
): string {
	const { runs } = project.engine;
	if (args.run !== undefined) return runs.resolve(args.run);
	const { conversationId } = caller;
	const own = conversationId === undefined ? [] : runs.list({ conversationId, statuses });
	const newest = own.find(({ relation }) => relation !== "nested");
	if (newest) return newest.runId;
	throw usageError(
		`This conversation has no run that this applies to. Name one: see ${project.commandPrefix} status.`,
	);
}
