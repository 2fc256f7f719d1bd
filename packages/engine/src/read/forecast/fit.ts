import type { Pace } from "./pace.ts";
import { logChanceAbove, normal, type Random } from "./random.ts";

/** What is known of how long one group's tasks take, in milliseconds. */
export interface Timings {
	/** Of this run's finished tasks. */
	finished: number[];
	/** Of its running tasks, each of which will take longer than that. */
	ages: number[];
	/** Of other tasks, which this run's may or may not resemble, in a list for each run. */
	earlier: number[][];
	/** The earlier tasks belong to other groups, so they say less. */
	borrowed: boolean;
}

/** Draws one plausible pace. The less is known, the more the draws differ. */
export type PaceSampler = (random: Random) => Pace;

/**
 * How far a run's pace lies from earlier ones, on a log scale. Most differ by about as much as
 * those did from each other, or by `usual` when there was only one. The rest may be
 * several times off.
 */
const SHIFTS = { usual: 0.25, unusual: 1, usualShare: 0.95, borrowed: 0.7 };
/** Belief about `sigma` before any evidence, and the most that history may count for, in tasks. */
const SPREAD = { median: 0.5, logDeviation: 0.7, historyWeight: 60 };
/** A pace drifts, so no number of samples pins it closer than this. */
const DRIFT = 0.02;
const GRID = { mu: 41, sigma: 13, passes: 3, enoughCells: 80 };
const MAX_AGES = 16;

export function mean(values: readonly number[]): number {
	return values.reduce((sum, value) => sum + value, 0) / (values.length || 1);
}

interface Moments {
	n: number;
	mean: number;
	variance: number;
	/** The third central moment. */
	third: number;
}

function logMoments(durations: number[]): Moments {
	// A few near-instant tasks would otherwise read as a vast spread, and so a vast mean.
	const floor = Math.max(1, 0.1 * mean(durations));
	const logs = durations.map((ms) => Math.log(Math.max(ms, floor)));
	const centre = mean(logs);
	const moment = (power: number): number => mean(logs.map((log) => (log - centre) ** power));
	return { n: logs.length, mean: centre, variance: moment(2), third: moment(3) };
}

/** How far the logs lean to the right, counting only what chance would not explain. */
function tailOf(runs: Moments[]): number {
	const n = runs.reduce((sum, run) => sum + run.n, 0);
	const average = (of: (run: Moments) => number): number =>
		runs.reduce((sum, run) => sum + run.n * of(run), 0) / n;
	const skew = average((run) => run.third) / average((run) => run.variance) ** 1.5;
	return skew > 3 * Math.sqrt(6 / n) ? Math.min(1, Math.cbrt(skew / 2)) : 0;
}

function density(distance: number, variance: number): number {
	return Math.exp((-0.5 * distance ** 2) / variance) / Math.sqrt(variance);
}

/** Splits the variance of earlier tasks into that within a run and that between runs. */
function pooled(each: Moments[]) {
	const n = each.reduce((sum, run) => sum + run.n, 0);
	const centre = mean(each.map((run) => run.mean));
	const total = (of: (run: Moments) => number): number =>
		each.reduce((sum, run) => sum + of(run), 0);
	const scatter = total((run) => (run.mean - centre) ** 2);
	const perTask = total((run) => 1 / run.n) / each.length;
	// The assumed shift fades quickly, as the runs come to show their own.
	const assumed = SHIFTS.usual ** 2 / each.length ** 3;
	// With one task a run the two cannot be told apart, and all of it is put down to the task.
	if (n === each.length) {
		return {
			n,
			mean: centre,
			weight: n - 1,
			within: scatter / Math.max(n - 1, 1),
			between: assumed,
			perTask,
		};
	}
	const weight = n - each.length;
	const within = total((run) => run.n * run.variance) / weight;
	// Runs at one pace still scatter a little. Twice the expected amount is put down to chance.
	const excess = Math.max(0, scatter - 2 * (each.length - 1) * within * perTask);
	return {
		n,
		mean: centre,
		weight,
		within,
		between: assumed + excess / Math.max(1, each.length - 1),
		perTask,
	};
}

function logPosterior({ finished, ages, earlier, borrowed }: Timings) {
	const [own, runs] = [logMoments(finished), earlier.map(logMoments)];
	const past = pooled(runs);
	const pastWeight = Math.min(Math.max(past.weight, 0), borrowed ? 2 : SPREAD.historyWeight);
	const stride = Math.max(1, ages.length / MAX_AGES);
	const sorted = ages.toSorted((a, b) => a - b);
	const logAges = Array.from({ length: Math.min(ages.length, MAX_AGES) }, (_, index) =>
		Math.log(Math.max(1, sorted[Math.floor((index + 0.5) * stride)] ?? 1)),
	);
	const between = past.between + (borrowed ? SHIFTS.borrowed ** 2 : 0);

	const score = (mu: number, logSigma: number): number => {
		const sigma = Math.exp(logSigma);
		const variance = sigma ** 2;
		let total = -0.5 * ((logSigma - Math.log(SPREAD.median)) / SPREAD.logDeviation) ** 2;
		total -= pastWeight * (logSigma + past.within / (2 * variance));
		total -= own.n * (logSigma + (own.variance + (own.mean - mu) ** 2) / (2 * variance));
		for (const logAge of logAges) total += stride * logChanceAbove((logAge - mu) / sigma);
		if (past.n === 0) return total;
		const [shift, noise] = [
			mu - past.mean,
			(past.between + variance * past.perTask) / earlier.length,
		];
		const alike = SHIFTS.usualShare * density(shift, between + noise);
		const unlike = (1 - SHIFTS.usualShare) * density(shift, SHIFTS.unusual ** 2 + noise);
		return total + Math.log(alike + unlike + Number.MIN_VALUE);
	};
	const centre = own.n > 0 ? own.mean : Math.max(past.mean, ...logAges.map((logAge) => logAge - 2));
	return { score, centre, own, tail: tailOf([own, ...runs]) };
}

interface Cell {
	mu: number;
	logSigma: number;
	score: number;
}

/**
 * Weighs every pace on a grid against the timings, then narrows the grid to the plausible part.
 * Running tasks count too: early in a fan-out only the quick tasks have finished.
 */
export function fitPace(timings: Timings): PaceSampler {
	const { score, centre, own, tail } = logPosterior(timings);
	let box = {
		mu: centre - 4,
		muSpan: 8,
		logSigma: Math.log(0.01),
		logSigmaSpan: Math.log(2 / 0.01),
	};
	let cells: Cell[] = [];
	let [muStep, sigmaStep, best] = [0, 0, 0];
	for (let pass = 0; pass < GRID.passes; pass++) {
		muStep = box.muSpan / GRID.mu;
		sigmaStep = box.logSigmaSpan / GRID.sigma;
		cells = [];
		for (let row = 0.5; row < GRID.sigma; row++) {
			for (let column = 0.5; column < GRID.mu; column++) {
				const [mu, logSigma] = [box.mu + column * muStep, box.logSigma + row * sigmaStep];
				cells.push({ mu, logSigma, score: score(mu, logSigma) });
			}
		}
		best = Math.max(...cells.map((cell) => cell.score));
		cells = cells.filter((cell) => cell.score > best - 7);
		if (cells.length >= GRID.enoughCells) break;
		const [mus, sigmas] = [cells.map((cell) => cell.mu), cells.map((cell) => cell.logSigma)];
		const [mu, logSigma] = [Math.min(...mus) - muStep, Math.min(...sigmas) - sigmaStep];
		const logSigmaTop = Math.min(Math.max(...sigmas) + sigmaStep, Math.log(2));
		box = {
			mu,
			muSpan: Math.max(...mus) + muStep - mu,
			logSigma,
			logSigmaSpan: logSigmaTop - logSigma,
		};
	}

	let total = 0;
	const cumulative = cells.map((cell) => {
		total += Math.exp(cell.score - best);
		return total;
	});
	// With samples to spare, their own mean is safer than the one that a log-normal shape implies.
	const plenty = own.n >= Math.max(30, 8 * timings.ages.length);
	const correction = plenty
		? Math.log(Math.max(1, mean(timings.finished))) - own.mean - own.variance / 2
		: 0;
	return (random) => {
		const target = random() * total;
		const cell = cells[cumulative.findIndex((sum) => sum >= target)];
		return {
			mu: (cell?.mu ?? centre) + correction + (random() - 0.5) * muStep + DRIFT * normal(random),
			sigma: Math.exp((cell?.logSigma ?? 0) + (random() - 0.5) * sigmaStep),
			tail,
		};
	};
}
