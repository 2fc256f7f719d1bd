import type { AgentTurn } from "@piw/engine/internal";
import { watchActivity } from "@piw/workers/internal";
import { ENTRY_TYPES, type PiSession } from "../pi/modules.ts";
import type { Turn } from "./turn.ts";

/** Pi has no event for the end of every kind of busyness, so a waiting turn looks this often. */
const IDLE_CHECK_MS = 250;
/** Quitting, `/new` and `/compact` abort the turn first, and only then say who they are. */
const ABORT_GRACE_MS = 150;

interface Ticket {
	turn: Turn;
	/** With nothing when the session closed first. */
	resolve(result: AgentTurn | undefined): void;
}

/**
 * Takes turns in the user's conversation, one at a time. A message is sent only while Pi is idle,
 * because Escape silently discards a queued one, and it is never sent twice.
 */
export class Chat {
	readonly #session: PiSession;
	readonly #queue: Ticket[] = [];
	#current: Ticket | undefined;
	/** Set from an aborted turn's end until it is clear who aborted it. */
	#inDoubt = false;
	#timer: NodeJS.Timeout | undefined;
	#closed = false;

	/** `onChange` hears of each turn that starts or ends. */
	readonly #onChange: () => void;

	constructor(session: PiSession, onChange: () => void) {
		this.#session = session;
		this.#onChange = onChange;
		this.#listen();
	}

	get isTalking(): boolean {
		return this.#current !== undefined;
	}

	get isQuiet(): boolean {
		return !this.#current && this.#queue.length === 0;
	}

	/** Resolves when the agent has settled, or with nothing if the session closes before that. */
	take(turn: Turn): Promise<AgentTurn | undefined> {
		if (this.#closed) return Promise.resolve(undefined);
		if (turn.signal.aborted) return Promise.resolve(turn.end(true));
		return new Promise((resolve) => {
			const ticket = { turn, resolve };
			turn.signal.addEventListener("abort", () => this.#abort(ticket), { once: true });
			this.#queue.push(ticket);
			this.#sendNext();
		});
	}

	close(): void {
		this.#closed = true;
		clearTimeout(this.#timer);
		for (const ticket of [this.#current, ...this.#queue.splice(0)]) {
			ticket?.turn.end(true);
			ticket?.resolve(undefined);
		}
		this.#current = undefined;
	}

	#after(delayMs: number, action: () => void): void {
		clearTimeout(this.#timer);
		this.#timer = setTimeout(action, delayMs);
	}

	#sendNext(): void {
		const { pi, ctx } = this.#session;
		const [next] = this.#queue;
		if (this.#current || !next) return;
		if (!ctx.isIdle()) {
			this.#after(IDLE_CHECK_MS, () => this.#sendNext());
			return;
		}
		this.#current = this.#queue.shift();
		next.turn.arrived = false;
		pi.sendMessage(next.turn.message, { triggerTurn: true, deliverAs: "followUp" });
		this.#onChange();
	}

	#abort(ticket: Ticket): void {
		if (ticket === this.#current) {
			if (this.#inDoubt) this.#finish(true);
			else this.#session.ctx.abort();
		} else if (this.#queue.includes(ticket)) {
			this.#queue.splice(this.#queue.indexOf(ticket), 1);
			ticket.resolve(ticket.turn.end(true));
			this.#onChange();
		}
	}

	#finish(aborted: boolean): void {
		const ticket = this.#current;
		this.#current = undefined;
		this.#inDoubt = false;
		ticket?.resolve(ticket.turn.end(aborted));
		this.#after(0, () => this.#sendNext());
		this.#onChange();
	}

	#onSettled(aborted: boolean): void {
		const turn = this.#current?.turn;
		if (!turn) {
			if (this.#queue.length > 0) this.#after(0, () => this.#sendNext());
		} else if (aborted && turn.host && !turn.isAnswered && !turn.signal.aborted) {
			this.#inDoubt = true;
			this.#after(ABORT_GRACE_MS, () => this.#finish(true));
		} else if (aborted || turn.arrived) {
			this.#finish(aborted);
		}
	}

	/** A compaction that aborted the turn is no wish to pause: the step goes on after it. */
	#onCompaction(): void {
		const ticket = this.#current;
		if (!this.#inDoubt || !ticket?.turn.continuation) return;
		const { turn } = ticket;
		if (turn.arrived) turn.message = ticket.turn.continuation;
		turn.end(true);
		this.#current = undefined;
		this.#inDoubt = false;
		this.#queue.unshift(ticket);
		this.#after(0, () => this.#sendNext());
	}

	#listen(): void {
		const { pi } = this.#session;
		const active = (): Turn | undefined => (this.#inDoubt ? undefined : this.#current?.turn);
		pi.on("agent_start", () => {
			if (this.#inDoubt) this.#finish(true);
		});
		pi.on("turn_start", async (_event, ctx) => {
			// A message that was queued behind the step's reply begins a chat of its own.
			if (active()?.isAnswered) this.#finish(false);
			const turn = active();
			if (turn && !(await turn.admit(ctx.signal)) && !this.#closed) ctx.abort();
		});
		pi.on("message_start", ({ message }) => {
			const turn = active();
			if (turn && message.role === "custom" && message.customType === turn.message.customType) {
				turn.arrived = true;
			}
		});
		pi.on("after_provider_response", ({ status, headers }) => {
			const turn = active();
			if (turn) turn.response = { status, headers };
		});
		const showActivity = watchActivity((...activity) => active()?.host?.onActivity(...activity));
		pi.on("message_update", (update) => {
			const { assistantMessageEvent: event } = update;
			showActivity(update);
			if (event.type === "text_delta") active()?.host?.onText(event.delta);
		});
		pi.on("message_end", ({ message }) => {
			if (message.role === "assistant") active()?.onReply(message);
			active()?.show(message);
		});
		pi.on("turn_end", async ({ toolResults }) => {
			const host = toolResults.length > 0 ? active()?.host : undefined;
			for (const content of (await host?.interjections?.()) ?? []) {
				host?.record?.({ role: "user", text: content });
				const message = { customType: ENTRY_TYPES.message, content, display: true };
				pi.sendMessage(message, { deliverAs: "steer" });
			}
		});
		pi.on("tool_execution_start", showActivity);
		pi.on("tool_execution_update", showActivity);
		pi.on("tool_execution_end", showActivity);
		pi.on("session_before_compact", () => this.#onCompaction());
		pi.on("session_compact_failed", () => this.#onCompaction());
		pi.on("session_compact", ({ compactionEntry: { usage } }) => {
			if (usage) (this.#current ?? this.#queue[0])?.turn.onCompaction(usage);
		});
		pi.on("agent_settled", ({ aborted }) => this.#onSettled(aborted));
	}
}
