import type { RunStatus, RunSummary } from "@piw/engine";
import type { CommandContext } from "../commands/command.ts";
import { usageError } from "../project/errors.ts";

/**
 * The run that the command names, or else its conversation's newest with one of these statuses.
 * One that `isPreferred` comes before the rest.
 */
export function selectRun(
	{ project, caller, args }: CommandContext,
	statuses?: readonly RunStatus[],
	isPreferred: (run: RunSummary) => boolean = () => true,
): string {
	const { runs } = project.engine;
	if (args.run !== undefined) return runs.resolve(args.run);
	const { conversationId } = caller;
	const own = conversationId === undefined ? [] : runs.list({ conversationId, statuses });
	const roots = own.filter(({ relation }) => relation !== "nested");
	const newest = roots.find(isPreferred) ?? roots[0];
	if (newest) return newest.runId;
	throw usageError(
		`This conversation has no run that this applies to. Name one: see ${project.commandPrefix} status.`,
	);
}
