import { existsSync } from "node:fs";
import type { WorkflowEngine, WorkflowNotification } from "@piw/engine/internal";
import { safeText } from "@piw/views";
import { ENTRY_TYPES, type NotificationDetails, type PiSession } from "../pi/modules.ts";
import type { Chat } from "./chat.ts";
import { Turn } from "./turn.ts";

/**
 * Moves the outbox into the conversation, each message once. The session's entries say what has
 * arrived, and a message leaves the outbox only when the entry is on disk.
 */
export class Notifications {
	readonly #session: PiSession;
	readonly #engine: WorkflowEngine;
	readonly #chat: Chat;
	/** Handed to Pi, which adds a message that comes in mid-turn only when the turn ends. */
	readonly #sent = new Set<string>();
	readonly #withoutResult = new Set<string>();

	constructor(session: PiSession, engine: WorkflowEngine, chat: Chat) {
		this.#session = session;
		this.#engine = engine;
		this.#chat = chat;
	}

	/** Drops a run's final report, because a tool call is about to give the model the same. */
	skipResultOf(runId: string): void {
		this.#withoutResult.add(runId);
	}

	/** Sends before it returns, so that reports and steps keep their order. */
	deliver({ mayStartTurn }: { mayStartTurn: boolean }): Promise<void> {
		const { sessionManager } = this.#session.ctx;
		const pending = this.#engine.outbox.pending(sessionManager.getSessionId());
		if (pending.length === 0) return Promise.resolve();
		const skipped = pending
			.filter(({ runId, kind }) => kind === "final" && this.#withoutResult.has(runId))
			.map(({ notificationId }) => notificationId);
		const arrived = this.#arrived().union(new Set(skipped));
		for (const notification of pending) {
			const { notificationId, kind } = notification;
			if (arrived.has(notificationId) || this.#sent.has(notificationId)) continue;
			if (kind === "presentation" && !mayStartTurn) continue;
			this.#sent.add(notificationId);
			this.#send(notification);
		}
		// Pi writes a new session's file only with its first reply.
		const file = sessionManager.getSessionFile();
		if (file !== undefined && !existsSync(file)) return Promise.resolve();
		const saved = this.#arrived();
		const ids = pending.map(({ notificationId }) => notificationId).filter((id) => saved.has(id));
		return this.#engine.outbox.markDelivered([...ids, ...skipped]);
	}

	#arrived(): Set<string | undefined> {
		const ids = this.#session.ctx.sessionManager
			.getEntries()
			.filter((entry) => entry.type === "custom_message")
			.map(({ details }) => (details as Partial<NotificationDetails> | undefined)?.notificationId);
		return new Set(ids);
	}

	#send({ notificationId, runId, kind, message: content }: WorkflowNotification): void {
		const { pi, ctx } = this.#session;
		const { workflow } = this.#engine.runs.summary(runId);
		const details: NotificationDetails = { notificationId, runId, workflow, kind };
		if (kind === "presentation") {
			const hidden = { customType: ENTRY_TYPES.presentation, content, display: false, details };
			void this.#chat.take(new Turn(hidden));
			return;
		}
		const message = { customType: ENTRY_TYPES.notification, content, display: true, details };
		pi.sendMessage(message, { triggerTurn: false });
		if (ctx.mode === "print") process.stderr.write(`${safeText(content)}\n`);
	}
}
