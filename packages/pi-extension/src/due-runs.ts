import type { Session } from "./session.ts";

/** Short enough to notice that a laptop slept, and far below the limit of a timer. */
const LONGEST_WAIT_MS = 60_000;

/** Resumes what may go on unasked: a conversation's parked runs, and decisions whose time is up. */
export class DueRuns {
	readonly #session: Session;
	/** Defaults that were tried, each with the run that had the conversation then, if one did. */
	readonly #defaulted = new Map<string, string | undefined>();
	#timer: NodeJS.Timeout | undefined;

	constructor(session: Session) {
		this.#session = session;
	}

	/** Only when the conversation opens: later, a parked run may be on its way to a supervisor. */
	async resumeParked(): Promise<void> {
		for (const { runId, atMs } of this.#list()) if (atMs === 0) await this.#resume(runId);
	}

	/** Applies the defaults that are due, and waits for the next. */
	schedule(): void {
		this.stop();
		const { project, conversationId } = this.#session;
		const inChat = project.runInChat(conversationId);
		for (const [runId, behind] of this.#defaulted) {
			if (behind !== undefined && behind !== inChat) this.#defaulted.delete(runId);
		}
		let nextMs = Number.POSITIVE_INFINITY;
		for (const { runId, atMs } of this.#list()) {
			if (atMs === 0 || this.#defaulted.has(runId)) continue;
			if (atMs > Date.now()) {
				nextMs = Math.min(nextMs, atMs);
			} else {
				this.#defaulted.set(runId, inChat);
				this.#session.guard(() => this.#resume(runId));
			}
		}
		if (!Number.isFinite(nextMs)) return;
		const waitMs = Math.min(nextMs - Date.now(), LONGEST_WAIT_MS);
		this.#timer = setTimeout(() => this.#session.guard(() => this.schedule()), waitMs).unref();
	}

	stop(): void {
		clearTimeout(this.#timer);
	}

	#list(): { runId: string; atMs: number }[] {
		const { project, conversationId } = this.#session;
		return project.host.dueRuns({ conversationId });
	}

	async #resume(run: string): Promise<void> {
		if (this.#session.closed.aborted) return;
		const result = await this.#session.execute({ command: "resume", args: { run } }, "schedule");
		this.#session.printResult(result);
	}
}
