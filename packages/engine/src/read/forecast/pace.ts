import { normal, normalAbove, type Random } from "./random.ts";

/** A distribution of durations, given by the mean and deviation of their logs. */
export interface Pace {
	mu: number;
	sigma: number;
	/** From 0, a log-normal distribution, to 1, a power law. */
	tail: number;
}

/** A normal and an exponential part, mixed so as to have mean 0 and deviation 1. */
function standardized(tail: number, random: Random): number {
	const leaning = tail && tail * (-Math.log(random()) - 1);
	return Math.sqrt(1 - tail ** 2) * normal(random) + leaning;
}

/** The time of `count` tasks, one after another. Their sum is matched by its mean and variance. */
export function drawDuration({ mu, sigma, tail }: Pace, count: number, random: Random): number {
	if (count === 1) return Math.exp(mu + sigma * standardized(tail, random));
	const variance = Math.log1p(Math.expm1(sigma ** 2) / count);
	return count * Math.exp(mu + (sigma ** 2 - variance) / 2 + Math.sqrt(variance) * normal(random));
}

/** The time left to a task that has already run for `ageMs`. */
export function drawRemainder({ mu, sigma, tail }: Pace, ageMs: number, random: Random): number {
	const floor = (Math.log(Math.max(ageMs, 1)) - mu) / sigma;
	// A task far outside its group's usual times is not bound by them: the longer it has run, the
	// longer it is likely to go on.
	if (floor > (tail > 0 ? 8 : 3)) return ageMs * 0.5 * Math.exp(normal(random));
	if (tail > 0) {
		// Far enough out only the exponential part is left, and that has no memory.
		let value = floor > 1 ? floor - tail * Math.log(random()) : floor;
		while (value <= floor) value = standardized(tail, random);
		return Math.max(0, Math.exp(mu + sigma * value) - ageMs);
	}
	return Math.max(0, Math.exp(mu + sigma * normalAbove(floor, random)) - ageMs);
}
