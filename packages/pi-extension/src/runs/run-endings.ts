import type { RunSummary, WorkflowEngine } from "@piw/engine/internal";
import type { CommandResult } from "@piw/host";
import { postsResult } from "@piw/host/internal";
import { renderDigest, safeLine } from "@piw/views";
import type { Output } from "../pi/output.ts";
import type { DrivenRun } from "./project.ts";

/** The session that is told of an ending. */
export interface Audience {
	engine: Pick<WorkflowEngine, "runs" | "outbox">;
	conversationId: string;
	hasUI: boolean;
	output: Output;
	askDecision(runId: string): Promise<void>;
	resumeParked(): Promise<void>;
	refresh(): void;
}

/** A run that posts its own result does not when it was only paused or stopped. */
function hasReported(outbox: WorkflowEngine["outbox"], run: RunSummary, since: string): boolean {
	const messages = postsResult(run) ? outbox.forRun(run.runId) : [];
	return messages.some((message) => message.kind === "final" && message.createdAt >= since);
}

/** Tells whoever waits for a run of this process that it has stopped, once. */
export async function reportEnding(
	{ engine, conversationId, hasUI, output, askDecision, resumeParked, refresh }: Audience,
	{ runId, inChat, forModel, wantsResult, launchedAt }: DrivenRun,
	result: CommandResult,
): Promise<void> {
	if (!hasUI) {
		// A command or a tool waits for its run and has the result, unless the run needs later turns.
		if (forModel && inChat) output.printResult(result);
		return;
	}
	const { runs, outbox } = engine;
	const view = runs.view(runId);
	const isHere = view.conversationId === conversationId;
	if (view.reason?.code === "parked") {
		// The conversation was back before its run had come to rest.
		if (isHere) return resumeParked();
		const text = `${safeLine(view.workflow)} is parked until its conversation is reopened. To go on without it: /workflow resume ${runId}`;
		return output.print({ text });
	}
	const reported = hasReported(outbox, view, launchedAt);
	if (forModel && !reported) {
		const message = renderDigest(view, { commandPrefix: "/workflow" });
		await outbox.post({ runId, key: `stopped/${view.updatedAt}`, kind: "final", message });
		refresh();
	}
	const isNotified = isHere && (reported || forModel);
	if (!isNotified || wantsResult || view.waitingOn?.decision) output.printResult(result);
	output.guard(() => askDecision(runId));
}

export async function reportEndingElsewhere(
	{ engine, hasUI, output, askDecision }: Audience,
	run: RunSummary,
): Promise<void> {
	if (!hasUI) return;
	const hasEnded = run.status === "completed" || run.status === "failed";
	if (!hasEnded || !hasReported(engine.outbox, run, run.createdAt)) output.printStatus(run.runId);
	await askDecision(run.runId);
}
