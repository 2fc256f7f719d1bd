import type { RunSummary } from "@piw/engine";
import type { CommandResult } from "@piw/host";
import { renderDigest, safeLine } from "@piw/views";
import { askDecision } from "./decision-dialog.ts";
import type { DrivenRun } from "./project.ts";
import type { Session } from "./session.ts";

/** A stage run posts its own result, unless it was only paused or stopped. */
function hasReported({ project }: Session, { runId, kind }: RunSummary, since: string): boolean {
	const messages = kind === "stages" ? project.host.engine.outbox.forRun(runId) : [];
	return messages.some((message) => message.kind === "final" && message.createdAt >= since);
}

/** Tells whoever waits for a run of this process that it has stopped, once. */
export async function reportEnding(
	session: Session,
	{ runId, inChat, forModel, wantsResult, launchedAt }: DrivenRun,
	result: CommandResult,
): Promise<void> {
	if (!session.inPi.ctx.hasUI) {
		// A command or a tool waits for its run and has the result, unless the run needs later turns.
		if (forModel && inChat) session.printResult(result);
		return;
	}
	const { runs, outbox } = session.project.host.engine;
	const view = runs.view(runId);
	const isHere = view.conversationId === session.conversationId;
	if (view.reason?.code === "parked") {
		// The conversation was back before its run had come to rest.
		if (isHere) return session.dueRuns.resumeParked();
		const text = `${safeLine(view.workflow)} is parked until its conversation is reopened. To go on without it: /workflow resume ${runId}`;
		return session.print({ text });
	}
	const reported = hasReported(session, view, launchedAt);
	if (forModel && !reported) {
		const message = renderDigest(view, { commandPrefix: "/workflow" });
		await outbox.post({ runId, key: `stopped/${view.updatedAt}`, kind: "final", message });
		session.refresh();
	}
	const isNotified = isHere && (reported || forModel);
	if (!isNotified || wantsResult || view.waitingOn?.decision) session.printResult(result);
	session.guard(() => askDecision(session, runId));
}

export async function reportEndingElsewhere(session: Session, run: RunSummary): Promise<void> {
	if (!session.inPi.ctx.hasUI) return;
	const hasEnded = run.status === "completed" || run.status === "failed";
	if (!hasEnded || !hasReported(session, run, run.createdAt)) session.printStatus(run.runId);
	await askDecision(session, run.runId);
}
