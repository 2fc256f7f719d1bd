import { type Budget, NO_USAGE, type Usage } from "@piw/engine/internal";
import { Cron } from "croner";

/** No calendar day is longer, whatever the clocks do. */
const LONGEST_DAY_MS = 27 * 3_600_000;

/** What a person allowed the runs of a resource. Its host keeps more beside these. */
export interface Terms {
	/** For each run. */
	budget: Budget;
	/** For all the runs that start on one day. `unpricedTokens` counts those that cost no dollars. */
	dailyBudget: Pick<Budget, "usd" | "tokens" | "unpricedTokens">;
	/** Where that day begins and ends. */
	timeZone: string;
}

/** Of the runs that have started today. */
interface Spending {
	spent: Usage & { unpricedTokens: number };
	/** What those that have not ended may yet spend. Absent if there are none. */
	reserved?: Usage;
	/** What the newest has cost. */
	last: Usage;
}

export function nextMidnight(timeZone: string, now: number): number {
	return (new Cron("0 0 * * *", { timezone: timeZone }).nextRun(new Date(now)) as Date).getTime();
}

export function lastMidnight(timeZone: string, now: number): number {
	const first = nextMidnight(timeZone, now - LONGEST_DAY_MS);
	const second = nextMidnight(timeZone, first);
	return second <= now ? second : first;
}

/**
 * The cap of one more run, or undefined if the day has no room for it. A run that is bound to pause
 * half done would be money wasted, so what is left must cover what the last one cost.
 */
export function capWithin(terms: Terms, { spent, reserved, last }: Spending): Budget | undefined {
	const cap = { ...terms.budget };
	const open = reserved ?? NO_USAGE;
	// Any run that has not ended may turn out to have no price, so it holds tokens as it does dollars.
	const tokensPerUsd = cap.usd ? (cap.unpricedTokens ?? 0) / cap.usd : 0;
	const units = [
		["usd", spent.costUsd + open.costUsd, last.costUsd],
		["tokens", spent.tokens + open.tokens, last.tokens],
		[
			"unpricedTokens",
			spent.unpricedTokens + open.costUsd * tokensPerUsd,
			last.costUsd > 0 ? 0 : last.tokens,
		],
	] as const;
	for (const [unit, taken, lastCost] of units) {
		const daily = terms.dailyBudget[unit];
		if (daily === undefined) continue;
		const left = Number((daily - taken).toFixed(unit === "usd" ? 9 : 0));
		const full = Math.min(cap[unit] ?? daily, daily);
		// A run that has not ended may leave most of its cap unspent.
		const needed = reserved ? full : Math.min(full, lastCost);
		if (left <= 0 || left < needed) return undefined;
		cap[unit] = Math.min(full, left);
	}
	return cap;
}
