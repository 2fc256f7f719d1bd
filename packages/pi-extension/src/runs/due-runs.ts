import type { Output } from "../pi/output.ts";
import { type Execute, resuming } from "./launch.ts";
import type { Project } from "./project.ts";

/** Short enough to notice that a laptop slept, and far below the limit of a timer. */
const LONGEST_WAIT_MS = 60_000;

interface DueRunsParts {
	project: Pick<Project, "host" | "runInChat">;
	conversationId: string;
	output: Output;
	execute: Execute;
}

/** Resumes what may go on unasked: a conversation's parked runs, and decisions whose time is up. */
export class DueRuns {
	readonly #parts: DueRunsParts;
	/** Defaults that were tried, each with the run that had the conversation then, if one did. */
	readonly #defaulted = new Map<string, string | undefined>();
	#timer: NodeJS.Timeout | undefined;

	constructor(parts: DueRunsParts) {
		this.#parts = parts;
	}

	/** Only when the conversation opens: later, a parked run may be on its way to a supervisor. */
	async resumeParked(): Promise<void> {
		for (const { runId, atMs } of this.#list()) if (atMs === 0) await this.#resume(runId);
	}

	/** Applies the defaults that are due, and waits for the next. */
	schedule(): void {
		this.stop();
		const { project, conversationId, output } = this.#parts;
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
				output.guard(() => this.#resume(runId));
			}
		}
		if (!Number.isFinite(nextMs)) return;
		const waitMs = Math.min(nextMs - Date.now(), LONGEST_WAIT_MS);
		this.#timer = setTimeout(() => output.guard(() => this.schedule()), waitMs).unref();
	}

	stop(): void {
		clearTimeout(this.#timer);
	}

	#list(): { runId: string; atMs: number }[] {
		const { project, conversationId } = this.#parts;
		return project.host.dueRuns({ conversationId });
	}

	async #resume(run: string): Promise<void> {
		const { output, execute } = this.#parts;
		if (output.closed.aborted) return;
		output.printResult(await execute(resuming(run), "schedule"));
	}
}
