import type { Budget, Usage } from "@piw/engine/internal";
import { Cron } from "croner";

/** No calendar day is longer, whatever the clocks do. */
const LONGEST_DAY_MS = 27 * 3_600_000;

/** What a person allowed the runs of a resource. Its host keeps more beside these. */
export interface Terms {
	/** For each run. */
	budget: Budget;
	/** For all the runs that start on one day. */
	dailyBudget: Pick<Budget, "usd" | "tokens">;
	/** Where that day begins and ends. */
	timeZone: string;
}

/** Of the runs that have started today. */
export interface Spending {
	spent: Usage;
	/** What those that are under way may yet spend. Absent if there are none. */
	reserved?: Usage;
	/** What the newest has cost. */
	last: Usage;
}

const UNITS = [
	["usd", "costUsd"],
	["tokens", "tokens"],
] as const;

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
	for (const [unit, field] of UNITS) {
		const daily = terms.dailyBudget[unit];
		if (daily === undefined) continue;
		const left = Number((daily - spent[field] - (reserved?.[field] ?? 0)).toFixed(9));
		const full = Math.min(cap[unit] ?? daily, daily);
		// A run that is under way may leave most of its cap unspent.
		const needed = reserved ? full : Math.min(full, last[field]);
		if (left <= 0 || left < needed) return undefined;
		cap[unit] = Math.min(full, left);
	}
	return cap;
}
