import type { PiSession } from "../pi/modules.ts";
import type { DrivenRun, Project } from "./project.ts";

/** Each booking is a line in the session file, so a running run is booked no more often than this. */
const BOOKING_INTERVAL_MS = 5_000;

/** Adds what workers spend to the totals in Pi's footer, in the conversation that launched them. */
export function createSpendBook(
	{ pi, ctx }: PiSession,
	{ engine, driven, unbooked }: Pick<Project, "engine" | "driven" | "unbooked">,
): (options?: { now?: boolean }) => void {
	const conversationId = ctx.sessionManager.getSessionId();
	let bookedAt = 0;

	function book(run: DrivenRun): void {
		if (run.inChat || run.conversationId !== conversationId) return;
		unbooked.delete(run);
		const { usage, workflow, dryRun } = engine.runs.summary(run.runId);
		const totalTokens = usage.tokens - run.booked.tokens;
		const total = usage.costUsd - run.booked.costUsd;
		if (dryRun || (totalTokens <= 0 && total <= 0)) return;
		run.booked = usage;
		bookedAt = Date.now();
		// A run's usage is a total over its models, with no split into input and output.
		const parts = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
		pi.appendUsage({
			kind: "workflow",
			provider: "piw",
			model: workflow,
			note: run.runId,
			usage: { ...parts, totalTokens, cost: { ...parts, total } },
		});
	}

	return ({ now } = {}) => {
		const isDue = now || Date.now() - bookedAt >= BOOKING_INTERVAL_MS;
		for (const run of [...unbooked, ...(isDue ? driven.values() : [])]) book(run);
	};
}
