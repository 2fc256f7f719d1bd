import { WorkflowError } from "../model/errors.ts";
import type { RequestQuote } from "../model/port.ts";
import type { Budget, RunReason, TaskCounts } from "../model/run-view.ts";
import type { Task } from "../model/task.ts";
import { addUsage, larger, NO_USAGE, type ReplyUsage, times, type Usage } from "../model/usage.ts";
import { RequestBudget, TOLERANCE, withOutput } from "./request-budget.ts";

/** With fewer completed tasks than this, a group's next one may well cost a multiple of theirs. */
const ENOUGH_SAMPLES = 4;
/** From this share of a cap on, a run is said to have reached it. */
const NEARLY_SPENT = 0.8;
/** Until a task has completed, one is taken to cost its first input twice, and this much output. */
const GUESSED_OUTPUT_TOKENS = 16_384;

/**
 * What one running attempt is expected to spend. It only decides when further tasks start, so that
 * those under way can finish. The cap itself is held request by request.
 */
export interface Reservation {
	/** Undefined while nothing is known of the task's cost. */
	expected: Usage | undefined;
	used: Usage;
}

export function checkBudget(budget: Budget | undefined): void {
	for (const [name, cap] of Object.entries(budget ?? {})) {
		if (cap === undefined) continue;
		if (!["usd", "tokens", "unpricedTokens"].includes(name) || !(Number.isFinite(cap) && cap > 0)) {
			throw new WorkflowError(
				"invalid_budget",
				`budget.${name}: a budget has usd, tokens or both, each a number above zero.`,
			);
		}
	}
}

/** A cap that is given replaces the stored one of its kind, and the other kind stays. */
export function raised(stored: Budget | undefined, given: Budget | undefined): Budget {
	return {
		usd: given?.usd ?? stored?.usd,
		tokens: given?.tokens ?? stored?.tokens,
		unpricedTokens: given?.unpricedTokens ?? stored?.unpricedTokens,
		cacheReads: given?.tokens === undefined ? stored?.cacheReads : undefined,
	};
}

/** The spending of a run and of all the runs nested in it, against their shared cap. */
export class BudgetLedger {
	cap: Budget;
	spent: Usage;
	/** Called when a reservation ends, since that may let a waiting task start. */
	readonly listeners = new Set<() => void>();
	readonly requests: RequestBudget = new RequestBudget(this);
	/** A task's cost, as far as the first request suggests it. */
	guess: Usage | undefined;
	readonly #reservations = new Set<Reservation>();

	constructor(cap: Budget, spent: Usage) {
		this.cap = cap;
		this.spent = spent;
	}

	get isCapped(): boolean {
		return this.cap.usd !== undefined || this.cap.tokens !== undefined;
	}

	get left(): Usage {
		const { usd = Number.POSITIVE_INFINITY, tokens = Number.POSITIVE_INFINITY } = this.cap;
		return { tokens: tokens - this.spent.tokens, costUsd: usd - this.spent.costUsd };
	}

	get spenders(): number {
		return this.#reservations.size;
	}

	/** A cap that stands in for dollars leaves cache reads out. Gives how many tokens that frees. */
	waive({ cacheReadTokens: count = 0 }: ReplyUsage): number {
		const { tokens = 0, cacheReads } = this.cap;
		if (cacheReads === undefined || !(count > 0)) return 0;
		this.cap = { ...this.cap, tokens: tokens + count, cacheReads: cacheReads + count };
		return count;
	}

	/** Whether a task may start. One that is alone may use up whatever is left. */
	admit(expected: Usage | undefined): "go" | "wait" | "exhausted" {
		if (!this.isCapped) return "go";
		if (this.spenders === 0) return this.#exceeds(this.spent, -TOLERANCE) ? "exhausted" : "go";
		if (!expected || this.requests.hasWaiting) return "wait";
		let committed = addUsage(this.spent, expected);
		for (const reservation of this.#reservations)
			committed = addUsage(committed, unspent(reservation));
		return this.#exceeds(committed, TOLERANCE) ? "wait" : "go";
	}

	reserve(expected: Usage | undefined, used: Usage): Reservation {
		const reservation = { expected, used };
		this.#reservations.add(reservation);
		return reservation;
	}

	/** The first quote lets more tasks start than the one that made it. */
	hear(quote: RequestQuote, reservation: Reservation | undefined): void {
		if (!this.isCapped || this.guess) return;
		const output = Math.min(GUESSED_OUTPUT_TOKENS, quote.maxOutputTokens);
		this.guess = withOutput(times(quote.input, 2), quote, output);
		if (reservation) reservation.expected ??= this.guess;
		for (const listener of this.listeners) listener();
	}

	/** Takes a reservation up again, after a wait for which it was released. */
	restore(reservation: Reservation): void {
		this.#reservations.add(reservation);
	}

	release(reservation: Reservation): void {
		this.#reservations.delete(reservation);
		this.requests.leave(reservation);
		if (this.isCapped) for (const listener of this.listeners) listener();
	}

	/** `request` is the worst case of the one that did not fit. */
	reason({ completed, total }: TaskCounts, request: Usage = NO_USAGE): RunReason {
		const { tokens, costUsd } = addUsage(this.spent, request);
		const needs = { tokens, costUsd };
		const done = `with ${completed} of ${total} tasks done`;
		const message = this.#exceeds(times(this.spent, 1 / NEARLY_SPENT), 0)
			? `The run reached its ${this.#describe(needs)} ${done}.`
			: `The run's next request could pass its ${this.#describe(needs)}, ${done}.`;
		return { code: "budget", message, needs };
	}

	/** Such as `$5.00 budget`. Of two caps, names the one that is nearer. */
	#describe(spent: Usage): string {
		const { usd, tokens, cacheReads = 0 } = this.cap;
		const share = (used: number, cap: number | undefined): number => (cap ? used / cap : -1);
		if (usd !== undefined && share(spent.costUsd, usd) >= share(spent.tokens, tokens)) {
			return `$${usd < 0.01 ? usd : usd.toFixed(2)} budget`;
		}
		const count = ((tokens ?? 0) - cacheReads).toLocaleString("en-US");
		return `budget of ${count} tokens${cacheReads > 0 ? " other than cache reads" : ""}`;
	}

	#exceeds(usage: Usage, slack: number): boolean {
		const { usd = Number.POSITIVE_INFINITY, tokens = Number.POSITIVE_INFINITY } = this.cap;
		return usage.costUsd > usd + slack || usage.tokens > tokens + slack;
	}
}

/** A task that has outrun what was expected is taken to need half as much again. */
function unspent({ expected = NO_USAGE, used }: Reservation): Usage {
	return larger(addUsage(expected, times(used, -1)), times(used, 0.5));
}

/** Decides which of a run's tasks the budget lets start, from what its completed tasks cost. */
export class Admission {
	readonly #ledger: BudgetLedger;
	readonly #groups = new Map<string, { count: number; total: Usage }>();
	#dearest: Usage | undefined;

	constructor(ledger: BudgetLedger, tasks: Iterable<Task>) {
		this.#ledger = ledger;
		for (const { status, model, reused, attempts, group, usage } of tasks) {
			if (status === "completed" && model && !reused && attempts > 0) this.learn(group, usage);
		}
	}

	/** `used` is what the task has spent on the conversation that it continues. */
	reserve(
		group: string,
		used: Usage,
		isAtWork: (group: string) => boolean,
	): Reservation | "wait" | "exhausted" {
		const ledger = this.#ledger;
		const mean = this.mean(group);
		const count = this.#groups.get(group)?.count ?? 1;
		const ample = mean && times(mean, Math.max(2, ENOUGH_SAMPLES / count));
		// Where requests come with no quote, only a completed task shows what its group costs.
		if (ledger.isCapped && !ample && !ledger.guess && isAtWork(group)) return "wait";
		const expected = ample ?? ledger.guess ?? this.#dearest;
		const verdict = ledger.admit(expected && unspent({ expected, used }));
		return verdict === "go" ? ledger.reserve(expected, used) : verdict;
	}

	learn(group: string, usage: Usage): void {
		const { count = 0, total = NO_USAGE } = this.#groups.get(group) ?? {};
		this.#groups.set(group, { count: count + 1, total: addUsage(total, usage) });
		this.#dearest = larger(this.#dearest ?? NO_USAGE, usage);
	}

	mean(group: string): Usage | undefined {
		const seen = this.#groups.get(group);
		return seen && times(seen.total, 1 / seen.count);
	}
}
