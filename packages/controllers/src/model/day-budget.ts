import type { Budget, Usage } from "@piw/engine/internal";
import { Cron } from "croner";

/** No calendar day is longer, whatever the clocks do. */
export const LONGEST_DAY_MS = 27 * 3_600_000;

/** What a person allowed the runs of a resource. Its host keeps more beside these. */
export interface Terms {
	/** For each run. */
	budget: Budget;
	/** For all the runs that start on one day. */
	dailyBudget: Pick<Budget, "usd" | "tokens">;
	/** Where that day begins and ends. */
	timeZone: string;
}

export interface Spending {
	startedAt: number;
	usage: Usage;
	/** Present while the run may go on to spend it. */
	cap?: Budget;
}

const UNITS = [
	["usd", "costUsd"],
	["tokens", "tokens"],
] as const;

export function nextMidnight(timeZone: string, now: number): number {
	return (new Cron("0 0 * * *", { timezone: timeZone }).nextRun(new Date(now)) as Date).getTime();
}

export function startedToday(timeZone: string, runs: Spending[], now: number): Spending[] {
	const { format } = new Intl.DateTimeFormat("en", { timeZone });
	const today = format(now);
	return runs.filter(({ startedAt }) => format(startedAt) === today);
}

/**
 * The cap of one more run, or undefined if the day has no room for it. A run that is bound to pause
 * half done would be money wasted, so what is left must cover what the last one cost.
 */
export function capWithin(terms: Terms, today: Spending[]): Budget | undefined {
	const cap = { ...terms.budget };
	for (const [unit, field] of UNITS) {
		const daily = terms.dailyBudget[unit];
		if (daily === undefined) continue;
		const held = today.map((run) => Math.max(run.usage[field], run.cap?.[unit] ?? 0));
		const left = Number(held.reduce((rest, amount) => rest - amount, daily).toFixed(9));
		const full = Math.min(cap[unit] ?? daily, daily);
		// A run that is under way may leave most of its cap unspent.
		const needed = today.some((run) => run.cap) ? full : Math.min(full, held[0] ?? 0);
		if (left <= 0 || left < needed) return undefined;
		cap[unit] = Math.min(full, left);
	}
	return cap;
}
