import type { RequestQuote } from "../model/port.ts";
import { addUsage, larger, NO_USAGE, type ReplyUsage, times, type Usage } from "../model/usage.ts";

/** Ten requests at $0.10 must fit in $1.00, whatever binary fractions make of the sum. */
export const TOLERANCE = 1e-9;

/** The room for an answer that a request gets beside others, before its group's replies are known. */
const AMPLE_TOKENS = 7_168;
/** The output that is booked for a request that was cut off, before its group's replies are known. */
const USUAL_TOKENS = 256;

/** The money that requests draw on. */
interface Purse {
	readonly isCapped: boolean;
	/** What is left under each cap. */
	readonly left: Usage;
	/** How many tasks are spending. */
	readonly spenders: number;
}

export interface BudgetRequest {
	/** The same object for all of an attempt's requests. */
	spender: object;
	group: string;
	quote: RequestQuote | undefined;
	/** Stands in for the quote until the group's requests have shown what they cost. */
	guess: Usage;
	/** The limit at which this very reply was cut off. */
	cutAt?: number;
}

export interface Grant {
	/** The most that the request can cost. */
	held: Usage;
	/** Set when it is below the model's own. */
	maxOutputTokens?: number;
}

interface Waiter extends BudgetRequest {
	/** With nothing if the request can never fit. */
	answer(grant: Grant | undefined): void;
}

export function withOutput(input: Usage, quote: RequestQuote, tokens: number): Usage {
	return addUsage(input, { tokens, costUsd: tokens * quote.usdPerOutputToken });
}

/** How many output tokens the money buys, once the input is paid for. */
function outputFor({ tokens, costUsd }: Usage, { input, usdPerOutputToken }: RequestQuote): number {
	const usd = costUsd - input.costUsd;
	const bought = usd < 0 ? 0 : usdPerOutputToken > 0 ? usd / usdPerOutputToken : Infinity;
	return Math.floor(Math.min(tokens - input.tokens, bought));
}

/** Holds each request's worst case until it ends, so that spending never passes the cap. */
export class RequestBudget {
	readonly #purse: Purse;
	readonly #grants = new Set<Grant>();
	/** The attempts that have made a request and not ended, oldest first. */
	readonly #spenders = new Map<object, Set<Waiter>>();
	readonly #groups = new Map<string, { longest: number; latest: number; dearest: Usage }>();

	constructor(purse: Purse) {
		this.#purse = purse;
	}

	get hasWaiting(): boolean {
		return this.#spenders.values().some((waiters) => waiters.size > 0);
	}

	/** Answers at once if it can, and otherwise through `answer`. Gives a way to stop waiting. */
	ask(request: BudgetRequest, answer: Waiter["answer"]): () => void {
		if (!this.#purse.isCapped) {
			answer({ held: NO_USAGE });
			return () => {};
		}
		const waiter = { ...request, answer };
		const waiters = this.#spenders.get(request.spender) ?? new Set();
		this.#spenders.set(request.spender, waiters.add(waiter));
		this.#serve();
		return () => void waiters.delete(waiter);
	}

	/** Call this once the request's usage is booked. */
	release(grant: Grant): void {
		if (this.#grants.delete(grant)) this.#serve();
	}

	/** The attempt makes no request for now, so nobody should wait for it. */
	leave(spender: object): void {
		if (this.#spenders.delete(spender)) this.#serve();
	}

	learn(group: string, usage: ReplyUsage): void {
		const { longest = 0, dearest = NO_USAGE } = this.#groups.get(group) ?? {};
		const latest = usage.outputTokens ?? 0;
		this.#groups.set(group, {
			longest: Math.max(longest, latest),
			latest,
			dearest: larger(dearest, usage),
		});
	}

	/** The least that must be left for the request to go. */
	least(request: BudgetRequest): Usage {
		const { quote, group, guess } = request;
		if (!quote) return this.#groups.get(group)?.dearest ?? guess;
		return withOutput(quote.input, quote, this.#limits(request, quote).scant);
	}

	/** What to book for a request that is cut off. It is never more than was held. */
	estimate(group: string, quote: RequestQuote, grant: Grant): Usage {
		const usual = this.#groups.get(group)?.latest || USUAL_TOKENS;
		const tokens = Math.min(usual, grant.maxOutputTokens ?? quote.maxOutputTokens);
		return { ...withOutput(quote.likelyInput, quote, tokens), estimated: true };
	}

	// Older tasks come first. A request that lacks ample room waits for those in flight to give
	// theirs back. With none in flight, any request goes that has a fair chance to be enough.
	#serve(): void {
		const waiters = [...this.#spenders.values()].flatMap((waiters) => [...waiters]);
		for (const waiter of waiters) {
			const isAlone = this.#grants.size === 0;
			const grant = this.#fit(waiter, isAlone);
			if (!grant && !isAlone) return;
			if (!grant) continue;
			this.#grants.add(grant);
			this.#spenders.get(waiter.spender)?.delete(waiter);
			waiter.answer(grant);
		}
		const [first] = waiters;
		if (!first || this.#grants.size > 0) return;
		// One that is running a tool may have a smaller request to make.
		if (this.#spenders.values().some((waiters) => waiters.size === 0)) return;
		this.#spenders.get(first.spender)?.delete(first);
		first.answer(undefined);
	}

	#fit(request: BudgetRequest, isAlone: boolean): Grant | undefined {
		const { left, spenders } = this.#purse;
		const free = this.#grants
			.values()
			.reduce((sum, { held }) => addUsage(sum, times(held, -1)), left);
		const { quote } = request;
		if (!quote) {
			const held = this.least(request);
			const fits = (kind: "tokens" | "costUsd"): boolean =>
				free[kind] > TOLERANCE && held[kind] <= free[kind] + TOLERANCE;
			return fits("tokens") && fits("costUsd") ? { held } : undefined;
		}
		const { scant, ample } = this.#limits(request, quote);
		const share = outputFor(times(left, 1 / Math.max(1, spenders)), quote);
		const limit = Math.min(quote.maxOutputTokens, outputFor(free, quote), Math.max(ample, share));
		if (limit < (isAlone ? scant : ample)) return undefined;
		const held = withOutput(quote.input, quote, limit);
		return limit < quote.maxOutputTokens ? { held, maxOutputTokens: limit } : { held };
	}

	/** The output limits that are likely, and all but sure, to be enough. */
	#limits({ group, cutAt }: BudgetRequest, quote: RequestQuote): { scant: number; ample: number } {
		const { minOutputTokens: least, maxOutputTokens: most } = quote;
		const longest = Math.max(this.#groups.get(group)?.longest ?? 0, cutAt ?? 0);
		return {
			scant: Math.min(most, Math.max(least, 2 * longest)),
			ample: cutAt ? most : Math.min(most, least + Math.max(AMPLE_TOKENS, 4 * longest)),
		};
	}
}
