import { WorkflowError } from "../model/errors.ts";
import type { Usage } from "../model/port.ts";
import type { Budget, RunReason, TaskCounts } from "../model/run-view.ts";
import type { Task } from "../model/task.ts";
import { addUsage, NO_USAGE } from "./task-record.ts";

/** Ten tasks at $0.10 must fit in $1.00, whatever binary fractions make of the sum. */
const TOLERANCE = 1e-9;

/** With fewer completed tasks than this, a group's next one may well cost a multiple of theirs. */
const ENOUGH_SAMPLES = 4;

/** Money set aside for one running attempt. */
export interface Reservation {
	/** Undefined while nothing is known of the task's cost. */
	expected: Usage | undefined;
	used: Usage;
}

export function checkBudget(budget: Budget | undefined): void {
	for (const [name, cap] of Object.entries(budget ?? {})) {
		if (cap === undefined) continue;
		if ((name !== "usd" && name !== "tokens") || !(Number.isFinite(cap) && cap > 0)) {
			throw new WorkflowError(
				"invalid_budget",
				`budget.${name}: a budget has usd, tokens or both, each a number above zero.`,
			);
		}
	}
}

/** A cap that is given replaces the stored one of its kind, and the other kind stays. */
export function raised(stored: Budget | undefined, given: Budget | undefined): Budget {
	return { usd: given?.usd ?? stored?.usd, tokens: given?.tokens ?? stored?.tokens };
}

/** The spending of a run and of all the runs nested in it, against their shared cap. */
export class BudgetLedger {
	cap: Budget;
	spent: Usage;
	/** Called when a reservation ends, since that may let a waiting task start. */
	readonly listeners = new Set<() => void>();
	readonly #reservations = new Set<Reservation>();

	constructor(cap: Budget, spent: Usage) {
		this.cap = cap;
		this.spent = spent;
	}

	get isCapped(): boolean {
		return this.cap.usd !== undefined || this.cap.tokens !== undefined;
	}

	get isIdle(): boolean {
		return this.#reservations.size === 0;
	}

	/** Whether a task may start. Tasks of unknown cost go one at a time. */
	admit(expected: Usage | undefined): "go" | "wait" | "exhausted" {
		if (!this.isCapped) return "go";
		let committed = this.spent;
		for (const reservation of this.#reservations) {
			if (!reservation.expected && !expected) return "wait";
			committed = addUsage(committed, unspent(reservation));
		}
		const fits =
			!this.#exceeds(committed, -TOLERANCE) &&
			!this.#exceeds(addUsage(committed, expected ?? NO_USAGE), TOLERANCE);
		if (fits) return "go";
		return this.#reservations.size > 0 ? "wait" : "exhausted";
	}

	reserve(expected: Usage | undefined): Reservation {
		const reservation = { expected, used: NO_USAGE };
		this.#reservations.add(reservation);
		return reservation;
	}

	/** Takes a reservation up again, after a wait for which it was released. */
	restore(reservation: Reservation): void {
		this.#reservations.add(reservation);
	}

	release(reservation: Reservation): void {
		this.#reservations.delete(reservation);
		if (this.isCapped) for (const listener of this.listeners) listener();
	}

	/** Once the cap is reached, only an attempt that is within its reservation may ask for more. */
	allowsRequest(reservation: Reservation | undefined): boolean {
		if (!this.#exceeds(this.spent, -TOLERANCE)) return true;
		const left = reservation ? unspent(reservation) : NO_USAGE;
		return (
			(this.cap.usd === undefined || left.costUsd > TOLERANCE) &&
			(this.cap.tokens === undefined || left.tokens > TOLERANCE)
		);
	}

	reason({ completed, total }: TaskCounts): RunReason {
		return {
			code: "budget",
			message: `The run reached its ${this.#describe()} with ${completed} of ${total} tasks done.`,
		};
	}

	/** Such as `$5.00 budget`. Of two caps, names the one that is nearer. */
	#describe(): string {
		const { usd, tokens } = this.cap;
		const share = (used: number, cap: number | undefined): number => (cap ? used / cap : -1);
		if (usd !== undefined && share(this.spent.costUsd, usd) >= share(this.spent.tokens, tokens)) {
			return `$${usd < 0.01 ? usd : usd.toFixed(2)} budget`;
		}
		return `budget of ${tokens?.toLocaleString("en-US")} tokens`;
	}

	#exceeds(usage: Usage, slack: number): boolean {
		const { usd = Number.POSITIVE_INFINITY, tokens = Number.POSITIVE_INFINITY } = this.cap;
		return usage.costUsd > usd + slack || usage.tokens > tokens + slack;
	}
}

function unspent({ expected = NO_USAGE, used }: Reservation): Usage {
	return {
		tokens: Math.max(0, expected.tokens - used.tokens),
		costUsd: Math.max(0, expected.costUsd - used.costUsd),
	};
}

const times = ({ tokens, costUsd }: Usage, factor: number): Usage => ({
	tokens: tokens * factor,
	costUsd: costUsd * factor,
});

const larger = (a: Usage, b: Usage): Usage => ({
	tokens: Math.max(a.tokens, b.tokens),
	costUsd: Math.max(a.costUsd, b.costUsd),
});

/** Decides which of a run's tasks the budget lets start, from what its completed tasks cost. */
export class Admission {
	readonly #ledger: BudgetLedger;
	readonly #groups = new Map<string, { count: number; total: Usage; dearest: Usage }>();
	/** A cautious guess for a group that has no completed task yet. */
	#dearest: Usage | undefined;

	constructor(ledger: BudgetLedger, tasks: Iterable<Task>) {
		this.#ledger = ledger;
		for (const { status, model, reused, attempts, group, usage } of tasks) {
			if (status === "completed" && model && !reused && attempts > 0) this.learn(group, usage);
		}
	}

	// A group of unknown cost runs one task. Several such groups run side by side only if the
	// budget has room for the dearest task seen so far in each.
	// Tasks that reach the cap together all lose their work, so one starts beside others only with
	// room to spare. Alone, it needs only the mean.
	reserve(
		{ group, usage }: Task,
		isAtWork: (group: string) => boolean,
	): Reservation | "wait" | "exhausted" {
		const budget = this.#ledger;
		const ample = this.#ample(group, usage);
		if (ample && budget.admit(ample) === "go") return budget.reserve(ample);
		if (ample && !budget.isIdle) return "wait";
		const expected = this.#mean(group);
		if (!expected && budget.isCapped && isAtWork(group)) return "wait";
		const verdict = budget.admit(expected);
		if (verdict === "go") return budget.reserve(expected);
		const guess = expected ? undefined : this.#dearest;
		return guess && budget.admit(guess) === "go" ? budget.reserve(guess) : verdict;
	}

	learn(group: string, usage: Usage): void {
		const { count = 0, total = NO_USAGE, dearest = NO_USAGE } = this.#groups.get(group) ?? {};
		this.#groups.set(group, {
			count: count + 1,
			total: addUsage(total, usage),
			dearest: larger(dearest, usage),
		});
		this.#dearest = larger(this.#dearest ?? NO_USAGE, usage);
	}

	#mean(group: string): Usage | undefined {
		const seen = this.#groups.get(group);
		return seen && times(seen.total, 1 / seen.count);
	}

	/** Enough that a task is unlikely to need more. `spent` is what it used without finishing. */
	#ample(group: string, spent: Usage): Usage | undefined {
		const seen = this.#groups.get(group);
		const usual = seen && times(seen.dearest, Math.max(1, ENOUGH_SAMPLES / seen.count));
		return usual && larger(usual, times(spent, 2));
	}
}
