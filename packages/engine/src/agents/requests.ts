import type { RunningAttempt } from "../kernel/attempt.ts";
import type { Grant } from "../kernel/request-budget.ts";
import type { AgentOwner } from "../kernel/services.ts";
import { type Clock, sleepFor } from "../model/clock.ts";
import { TaskError } from "../model/errors.ts";
import type { AgentFailure, ModelPermit, RequestQuote, RequestResult } from "../model/port.ts";
import { addUsage, NO_USAGE, type ReplyUsage, times } from "../model/usage.ts";
import { gateFor, MAX_RETRY_AFTER_MS, type ProviderGate } from "./gate.ts";
import { warming } from "./warming.ts";

const TRANSIENT_RETRIES = 5;
const FIRST_BACK_OFF_MS = 1_000;
const CUT_SHORT: AgentFailure = { kind: "aborted", message: "The request was cut short." };

export interface RequestHooks {
	/** Whether the conversation is stored, so that a pause need not wait for its end. */
	isStored(): boolean;
	/** Resolves once the turns so far are on disk. */
	save(): Promise<void> | undefined;
	/** Hears how each request ended, once it is booked. */
	onResult(attempt: RunningAttempt, result: RequestResult): void;
}

/** Takes one conversation's requests through the budget, the provider's gate and the retry policy. */
export class Requests {
	/** Of the latest request. */
	sentAt: number | undefined;
	/** Call it when the model begins to answer. Other conversations may be waiting for that. */
	answered: (() => void) | undefined;
	readonly #run: Pick<AgentOwner, "budget" | "writer">;
	readonly #model: string;
	readonly #clock: Clock;
	readonly #gate: ProviderGate;
	readonly #hooks: RequestHooks;
	readonly #open = new Set<() => void>();
	#transientFailures = 0;
	#gateKnowsOfRefusal = false;
	#cutAt: number | undefined;

	constructor(run: AgentOwner, model: string, clock: Clock, hooks: RequestHooks) {
		this.#run = run;
		this.#model = model;
		this.#clock = clock;
		this.#gate = gateFor(clock, model, run.worker?.rateLimitDir);
		this.#hooks = hooks;
	}

	/** A worker that died in mid-request must not keep its money and its place at the gate for ever. */
	abandonOpen(): void {
		this.answered?.();
		for (const abandon of this.#open) abandon();
	}

	async admit(attempt: RunningAttempt, quote: RequestQuote | undefined): Promise<ModelPermit> {
		const { budget, writer } = this.#run;
		const { task } = attempt;
		const grant = await this.#pausable(attempt, async () => {
			if (quote?.prefix) await this.#waitForCache(attempt, quote.prefix);
			const grant = await this.#pay(attempt, quote);
			try {
				if (!this.#gate.tryEnter()) await this.#enterGate(attempt);
				return grant;
			} catch (error) {
				budget.requests.release(grant);
				throw error;
			}
		});
		const estimate = quote && budget.requests.estimate(task.group, quote, grant);
		let state: "admitted" | "sent" | "abandoned" | "booked" = "admitted";
		let holds = true;

		const finish = (result: RequestResult): void => {
			if (state === "booked") return;
			this.answered?.();
			const { failure, hitLimit } = result;
			const wasCutShort = state === "sent" && failure?.kind === "aborted";
			const usage = sound(result.usage) ?? (wasCutShort ? estimate : undefined);
			if (usage) attempt.charge(usage);
			if (usage && !failure) budget.requests.learn(task.group, usage);
			if (!failure) this.#transientFailures = 0;
			if (!failure) this.#cutAt = hitLimit ? grant.maxOutputTokens : undefined;
			this.#hooks.onResult(attempt, { ...result, usage });
			// With no quote there is no estimate, so what the worker reports later still counts.
			state = result.failure === CUT_SHORT && !estimate ? "abandoned" : "booked";
			if (!holds) return;
			holds = false;
			this.#open.delete(abandon);
			attempt.openRequests.delete(abandon);
			if (estimate) this.#owe(attempt, times(estimate, -1));
			this.#gateKnowsOfRefusal = failure?.kind === "throttled";
			this.#gate.leave(failure ?? "ok");
			budget.requests.release(grant);
		};
		const abandon = (): void => finish({ failure: CUT_SHORT });
		this.#open.add(abandon);
		attempt.openRequests.add(abandon);

		if (estimate) this.#owe(attempt, estimate);
		try {
			attempt.throwIfEnded();
			// The turns that lead to the request share one commit with the note that it is open.
			await Promise.all([this.#hooks.save(), estimate && writer.commit()]);
			attempt.throwIfEnded();
		} catch (error) {
			abandon();
			throw error;
		}
		state = "sent";
		this.sentAt = Math.floor(this.#clock.now());
		return { maxOutputTokens: grant.maxOutputTokens, finish };
	}

	/** Returns when the request may be repeated or the attempt has ended, and throws otherwise. */
	async recover(attempt: RunningAttempt, failure: AgentFailure): Promise<void> {
		const { kind } = failure;
		const message = `${this.#model}: ${failure.message}`;
		attempt.appendArtifact("stderr.log", `${message}\n`);
		if (kind === "throttled") {
			if (!this.#gateKnowsOfRefusal) this.#gate.refused(failure);
			this.#gateKnowsOfRefusal = false;
			if (this.#gate.isHopeless(failure)) return attempt.interrupt({ code: kind, message });
			await this.#pausable(attempt, () => this.#enterGate(attempt));
			return this.#gate.leave("unused");
		}
		if (kind === "quota" || kind === "auth") return attempt.interrupt({ code: kind, message });
		if (kind !== "transient" || ++this.#transientFailures > TRANSIENT_RETRIES) {
			this.#transientFailures = 0;
			throw new TaskError("model_failure", message);
		}
		if ((failure.retryAfterMs ?? 0) > MAX_RETRY_AFTER_MS) {
			return attempt.interrupt({ code: "throttled", message });
		}
		const waitMs = failure.retryAfterMs ?? FIRST_BACK_OFF_MS * 2 ** (this.#transientFailures - 1);
		attempt.reportActivity(
			`retry ${this.#transientFailures} of ${TRANSIENT_RETRIES}: ${failure.message}`,
		);
		const retry = { message: failure.message, waitMs };
		attempt.appendArtifact("retries.jsonl", `${JSON.stringify(retry)}\n`);
		await this.#pausable(attempt, () => sleepFor(this.#clock, waitMs, attempt.signal));
	}

	/** A wait before a request, at or during which a pause ends the attempt. */
	async #pausable<T>(attempt: RunningAttempt, wait: () => Promise<T>): Promise<T> {
		attempt.canPause = this.#hooks.isStored();
		try {
			attempt.obeyPause();
			attempt.throwIfEnded();
			return await wait();
		} finally {
			attempt.canPause = false;
		}
	}

	async #waitForCache(attempt: RunningAttempt, prefix: string): Promise<void> {
		const { warmed, wait } = warming(this.#clock, prefix);
		if (warmed) this.answered = warmed;
		if (!wait) return;
		attempt.reportActivity("waiting for the provider to cache the prompt");
		await attempt.deadline.excuse(wait(attempt.signal));
	}

	#enterGate(attempt: RunningAttempt): Promise<void> {
		attempt.reportActivity("waiting for the provider's rate limit");
		return attempt.deadline.excuse(this.#gate.enter(attempt.signal));
	}

	async #pay(attempt: RunningAttempt, quote: RequestQuote | undefined): Promise<Grant> {
		const { budget } = this.#run;
		if (!budget.isCapped) return { held: NO_USAGE };
		const { reservation, task, signal } = attempt;
		if (quote) budget.hear(quote, reservation);
		const request = {
			spender: reservation ?? attempt,
			group: task.group,
			quote,
			guess: attempt.continues ? NO_USAGE : (attempt.meanCost ?? NO_USAGE),
			cutAt: this.#cutAt,
		};
		const { promise, resolve } = Promise.withResolvers<Grant | undefined>();
		const stopWaiting = budget.requests.ask(request, resolve);
		const giveUp = (): void => resolve(undefined);
		signal.addEventListener("abort", giveUp);
		attempt.reportActivity("waiting for room in the budget");
		const grant = await attempt.deadline.excuse(promise);
		signal.removeEventListener("abort", giveUp);
		stopWaiting();
		if (grant) return grant;
		attempt.interruptForBudget(budget.requests.least(request));
		attempt.throwIfEnded();
		throw signal.reason;
	}

	#owe({ task }: RunningAttempt, change: ReplyUsage): void {
		const owed = addUsage(task.inFlight ?? NO_USAGE, change);
		task.inFlight = owed.tokens >= 0.5 ? owed : undefined;
		this.#run.writer.touch(task);
	}
}

/** Nothing that a worker reports may turn the run's total into NaN. */
function sound(usage: ReplyUsage | undefined): ReplyUsage | undefined {
	return usage && { ...usage, tokens: usage.tokens || 0, costUsd: usage.costUsd || 0 };
}
