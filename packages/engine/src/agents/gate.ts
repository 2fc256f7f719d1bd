import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { CancelTimer, Clock } from "../model/clock.ts";
import type { AgentFailure } from "../model/port.ts";

const FIRST_COOL_DOWN_MS = 1_000;
const MAX_COOL_DOWN_MS = 60_000;
/** A longer wait than this is a pause, so that the status says what is going on. */
export const MAX_RETRY_AFTER_MS = 15 * 60_000;
/** Cool-downs in a row with no success between them: about seven minutes of refusals. */
const MAX_STORMS = 12;
/** After this long without a refusal, what the gate has learnt no longer holds. */
const FORGET_AFTER_MS = 5 * 60_000;

/** What one process tells the user's others of a refusal. */
interface Refusal {
	at: number;
	waitMs: number;
	width: number;
}

/**
 * Paces the requests to one provider. A refusal makes everyone wait together and narrows the gate
 * to what the provider was still serving; a run of successes widens it by one. Gates in several
 * processes that share a `file` do so together.
 */
export class ProviderGate {
	readonly #clock: Clock;
	readonly #waiting = new Set<() => void>();
	#width = Number.POSITIVE_INFINITY;
	#inFlight = 0;
	#successes = 0;
	#storms = 0;
	#closedUntil = 0;
	#lastNow = 0;
	#cancelTimer: CancelTimer | undefined;
	readonly #file: string | undefined;
	/** The file's text when it was last read or written. */
	#known = "";

	constructor(clock: Clock, file?: string) {
		this.#clock = clock;
		this.#file = file;
	}

	/** Takes a place if one is free now. */
	tryEnter(): boolean {
		if (this.#waiting.size > 0 || !this.#hasRoom()) return false;
		this.#inFlight++;
		return true;
	}

	/** Waits for a place, in order of arrival. */
	enter(signal: AbortSignal): Promise<void> {
		return new Promise((resolve, reject) => {
			signal.throwIfAborted();
			const admit = (): void => {
				signal.removeEventListener("abort", giveUp);
				resolve();
			};
			const giveUp = (): void => {
				this.#waiting.delete(admit);
				this.#admitWaiting();
				reject(signal.reason);
			};
			signal.addEventListener("abort", giveUp, { once: true });
			this.#waiting.add(admit);
			this.#admitWaiting();
		});
	}

	/** Gives a place back. `unused` says that no request was made with it. */
	leave(result: AgentFailure | "ok" | "unused"): void {
		this.#inFlight--;
		if (result === "ok") {
			this.#storms = 0;
			if (++this.#successes >= 2 * this.#width) {
				this.#width++;
				this.#successes = 0;
			}
		} else if (result !== "unused" && result.kind === "throttled") {
			this.refused(result);
		}
		this.#admitWaiting();
	}

	refused({ retryAfterMs }: AgentFailure): void {
		const now = this.#now();
		this.#width = Math.max(1, Math.min(this.#width, this.#inFlight));
		this.#successes = 0;
		// Refusals that arrive during a cool-down belong to the burst that began it.
		if (now >= this.#closedUntil) this.#storms++;
		const backOffMs = Math.min(FIRST_COOL_DOWN_MS * 2 ** (this.#storms - 1), MAX_COOL_DOWN_MS);
		const waitMs = retryAfterMs && retryAfterMs <= MAX_RETRY_AFTER_MS ? retryAfterMs : backOffMs;
		this.#hear();
		if (now + waitMs <= this.#closedUntil) return;
		this.#closedUntil = now + waitMs;
		this.#tell({ at: now, waitMs, width: this.#width });
	}

	/** Whether waiting for this provider is no longer reasonable. */
	isHopeless({ retryAfterMs = 0 }: AgentFailure): boolean {
		return retryAfterMs > MAX_RETRY_AFTER_MS || this.#storms > MAX_STORMS;
	}

	// The file is only advice. If it cannot be read or written, each process paces itself.

	#tell(refusal: Refusal): void {
		if (!this.#file) return;
		try {
			mkdirSync(dirname(this.#file), { recursive: true, mode: 0o700 });
			const text = JSON.stringify(refusal);
			writeFileSync(this.#file, text);
			this.#known = text;
		} catch {}
	}

	#hear(): void {
		if (!this.#file || !existsSync(this.#file)) return;
		try {
			const text = readFileSync(this.#file, "utf8");
			if (text === this.#known) return;
			const { at, waitMs, width }: Refusal = JSON.parse(text);
			this.#known = text;
			const now = this.#now();
			const until = at + Math.min(waitMs, MAX_RETRY_AFTER_MS);
			// One from the future was written before the clock was set back.
			if (!(at <= now && until > this.#closedUntil && width >= 1)) return;
			this.#closedUntil = until;
			this.#width = Math.min(this.#width, Math.max(this.#inFlight, width));
			this.#successes = 0;
		} catch {}
	}

	#hasRoom(): boolean {
		this.#hear();
		const openForMs = this.#now() - this.#closedUntil;
		if (openForMs >= FORGET_AFTER_MS) {
			this.#width = Number.POSITIVE_INFINITY;
			this.#storms = 0;
		}
		return this.#inFlight < this.#width && openForMs >= 0;
	}

	/** When the clock has been set back, the end of the cool-down moves with it. */
	#now(): number {
		const now = this.#clock.now();
		this.#closedUntil -= Math.max(0, this.#lastNow - now);
		this.#lastNow = now;
		return now;
	}

	#admitWaiting(): void {
		this.#cancelTimer?.();
		this.#cancelTimer = undefined;
		for (const admit of this.#waiting) {
			if (!this.#hasRoom()) break;
			this.#waiting.delete(admit);
			this.#inFlight++;
			admit();
		}
		if (this.#waiting.size > 0 && this.#inFlight < this.#width) {
			const leftMs = this.#closedUntil - this.#lastNow;
			this.#cancelTimer = this.#clock.after(leftMs, () => this.#admitWaiting());
		}
	}
}

// Keyed by clock: every engine on the system clock shares gates, and a test's engine has its own.
const gates = new WeakMap<Clock, Map<string, ProviderGate>>();

/** `dir` is where the user's processes tell each other of refusals. */
export function gateFor(clock: Clock, model: string, dir?: string): ProviderGate {
	const provider = model.split("/", 1)[0] ?? model;
	const file = dir && join(dir, `${encodeURIComponent(provider)}.json`);
	const byProvider = gates.get(clock) ?? new Map<string, ProviderGate>();
	const gate = byProvider.get(file ?? provider) ?? new ProviderGate(clock, file);
	gates.set(clock, byProvider.set(file ?? provider, gate));
	return gate;
}
