import type { RunView } from "@piw/engine";
import { type Caller, type CommandResult, type Invocation, peekFlags } from "@piw/host";
import { ConversationWorker } from "./conversation/worker.ts";
import type { Session } from "./session.ts";

export interface SessionResult extends CommandResult {
	/** The command set a run going in this process, whose end will be reported. */
	launched: boolean;
}

/** Runs a command of the host, lending it the conversation, and follows the run that it launches. */
export async function executeAndFollow(
	{ project, conversationId }: Session,
	command: string | Invocation,
	caller: Caller,
): Promise<SessionResult> {
	const worker = new ConversationWorker(project, conversationId);
	const launchedAt = new Date().toISOString();
	// A handle alone does not tell a command that launched its run from one that waits for it.
	const launches = new Set<string>();
	const unsubscribe = project.host.engine.subscribe(({ type, runId }) => {
		if (type === "run_started" || type === "run_resumed") launches.add(runId);
	});
	const result = await project.execute(command, { ...caller, worker }).finally(unsubscribe);
	const { handle } = result;
	if (!handle || !launches.has(handle.runId)) return { ...result, launched: false };

	const { runId, usage, dryRun } = result.data as RunView;
	const flags = (typeof command === "string" ? peekFlags(command) : command.flags) ?? {};
	const wantsResult = dryRun || "json" in flags || "fail-on" in flags;
	const forModel = caller.by === "model";
	const inChat = worker.isUsed;
	project.follow(
		{ runId, conversationId, launchedAt, inChat, forModel, wantsResult, booked: usage },
		handle.done,
	);
	return { ...result, launched: true };
}
