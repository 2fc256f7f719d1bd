import type { OutlineEdge } from "@piw/engine/internal";
import { randomInt, randomLogNormal, randomPareto } from "d3-random";

export interface Stage {
	id: string;
	/** Its tasks appear once these stages have ended. */
	after: string[];
	fanOut: boolean;
	durationsMs: number[];
}

export interface Case {
	name: string;
	earlierRuns: number;
	/** The stages of one run. `earlier` is set for the runs that make up the history. */
	draw(random: () => number, earlier: boolean): Stage[];
}

export const WIDTH = 8;
const MINUTE_MS = 60_000;

function logNormal(random: () => number, medianMs: number): () => number {
	return randomLogNormal.source(random)(Math.log(medianMs), 0.6);
}

function stage(id: string, after: string[], count: number, duration: () => number): Stage {
	return { id, after, fanOut: count > 1, durationsMs: Array.from({ length: count }, duration) };
}

const forty = (duration: () => number): Stage[] => [stage("work", [], 40, duration)];

export const WITH_HISTORY: Case = {
	name: "Log-normal, with history",
	earlierRuns: 3,
	draw: (random) => forty(logNormal(random, MINUTE_MS)),
};

export const WITHOUT_HISTORY: Case = {
	...WITH_HISTORY,
	name: "Log-normal, no history",
	earlierRuns: 0,
};

export const CASES: Case[] = [
	WITH_HISTORY,
	WITHOUT_HISTORY,
	{
		name: "Heavy tails",
		earlierRuns: 3,
		draw(random) {
			const pareto = randomPareto.source(random)(1.5);
			return forty(() => 0.5 * MINUTE_MS * pareto());
		},
	},
	{
		name: "Multi-stage",
		earlierRuns: 3,
		draw(random) {
			const size = randomInt.source(random);
			return [
				stage("plan", [], 1, logNormal(random, MINUTE_MS)),
				stage("scan", ["plan"], size(20, 41)(), logNormal(random, 0.5 * MINUTE_MS)),
				stage("review", ["plan"], 1, logNormal(random, 2 * MINUTE_MS)),
				stage("verify", ["scan"], size(8, 17)(), logNormal(random, 1.5 * MINUTE_MS)),
				stage("report", ["verify", "review"], 1, logNormal(random, 2 * MINUTE_MS)),
			];
		},
	},
	{
		name: "Misleading history",
		earlierRuns: 3,
		draw: (random, earlier) => forty(logNormal(random, earlier ? MINUTE_MS / 3 : MINUTE_MS)),
	},
	{
		name: "Runs that differ",
		earlierRuns: 3,
		draw: (random) =>
			forty(logNormal(random, MINUTE_MS * randomLogNormal.source(random)(0, 0.3)())),
	},
];

export function edgesOf(stages: Stage[]): OutlineEdge[] {
	return stages.flatMap(({ id, after }) =>
		after.map((from) => ({ from, to: id, kind: "data" as const })),
	);
}
