import type { OutboxRow, Store } from "@piw/store-sqlite/internal";
import type { Clock } from "../model/clock.ts";
import type { WorkflowNotification } from "../model/run-view.ts";
import { toTime } from "../model/trace.ts";

export function notificationId(runId: string, key: string): string {
	return `${runId}:${key}`;
}

function toNotification(row: OutboxRow): WorkflowNotification {
	return {
		notificationId: notificationId(row.runId, row.key),
		runId: row.runId,
		...(row.conversationId !== null && { conversationId: row.conversationId }),
		kind: row.kind,
		message: row.message,
		createdAt: toTime(row.createdAt),
		...(row.deliveredAt !== null && { deliveredAt: toTime(row.deliveredAt) }),
	};
}

/** Messages that wait, on disk, for the conversation that started their run. */
export class Outbox {
	readonly #store: () => Store;
	readonly #clock: Clock;

	constructor(store: () => Store, clock: Clock) {
		this.#store = store;
		this.#clock = clock;
	}

	/** What the conversation has not been given yet, oldest first. */
	pending(conversationId: string): WorkflowNotification[] {
		return this.#store().outbox.pending(conversationId).map(toNotification);
	}

	forRun(runId: string): WorkflowNotification[] {
		return this.#store().outbox.forRun(runId).map(toNotification);
	}

	async markDelivered(notificationIds: readonly string[]): Promise<void> {
		const messages = notificationIds.map((id) => {
			const colon = id.indexOf(":");
			return { runId: id.slice(0, colon), key: id.slice(colon + 1) };
		});
		if (messages.length > 0)
			await this.#store().outbox.markDelivered(messages, Math.floor(this.#clock.now()));
	}

	/** Adds a message. A key that the run has used before is ignored. */
	async post(message: {
		runId: string;
		key: string;
		kind: string;
		message: string;
	}): Promise<void> {
		await this.#store().outbox.post(message.runId, {
			...message,
			createdAt: Math.floor(this.#clock.now()),
		});
	}
}
