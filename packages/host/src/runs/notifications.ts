import type { WorkflowEngine } from "@piw/engine";
import { safeText } from "@piw/views";

/**
 * Prints the notifications of the runs that an engine drives, for a front door that has no
 * conversation. They stay undelivered, so a run that began in Pi still has them for its own.
 */
export function printNotifications(engine: WorkflowEngine, print: (text: string) => void): void {
	engine.subscribe(({ type, runId, payload }) => {
		if (type !== "notification_queued") return;
		const id = `${runId}:${payload.key}`;
		const found = engine.outbox.forRun(runId).findLast((each) => each.notificationId === id);
		if (found) print(safeText(found.message));
	});
}
