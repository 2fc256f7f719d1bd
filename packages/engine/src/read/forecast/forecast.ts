import type { Forecast } from "../../model/run-view.ts";
import { type Evidence, evidenceFor, type GroupState, groupStates } from "./evidence.ts";
import { fitPace } from "./fit.ts";
import { growthOf } from "./growth.ts";
import type { ForecastInput } from "./input.ts";
import { seededRandom } from "./random.ts";
import { lanesOf, simulate, type Workload } from "./simulation.ts";

/** A large run gets fewer trials: it stops once it has used its share of draws. */
const TRIALS = { most: 400, fewest: 20, draws: 30_000 };

function unavailable(reason: string): Forecast {
	return { basis: "none", unavailableReason: reason };
}

function basisOf(evidence: Map<GroupState, Evidence>, assumptions: (string | undefined)[]): string {
	const states = [...evidence.keys()];
	const own = states.reduce((sum, state) => sum + state.finished.length, 0);
	const earlier = states.reduce((sum, state) => sum + state.earlier.length, 0);
	const tasks = (count: number): string => `${count} task${count === 1 ? "" : "s"}`;
	const sources = [
		own > 0 && `${tasks(own)} of this run`,
		earlier > 0 && `${tasks(earlier)} of earlier runs`,
	];
	const borrowers = states
		.filter((state) => evidence.get(state)?.timings?.borrowed)
		.map(({ group }) => group.id);
	const named =
		borrowers.length > 3
			? `${borrowers[0]} and ${borrowers.length - 1} more`
			: borrowers.join(", ");
	const parts = [
		sources.filter(Boolean).join(" and "),
		named && `similar tasks for ${named}`,
		...new Set(assumptions),
	];
	return parts.filter(Boolean).join("; ") || "the outline: only quick local steps are left";
}

/**
 * Plays the rest of a run out many times under its real widths, and reports the median time, the
 * range that holds 80% of the trials, and the mean final cost. It is a pure function.
 */
export function forecastRun(input: ForecastInput): Forecast {
	const states = groupStates(input);
	const outcomes = growthOf(states, input);
	const unknown = outcomes.find((outcome) => typeof outcome === "string");
	if (unknown) return unavailable(unknown);
	const growth = outcomes.filter((outcome) => typeof outcome !== "string");

	const growing = new Set(growth.flatMap(({ groups }) => groups));
	const evidence = new Map<GroupState, Evidence>();
	for (const state of states.values()) {
		if (state.waiting + state.running.length === 0 && !growing.has(state)) continue;
		const found = evidenceFor(state, states.values());
		if (!found) return unavailable(`nothing like ${state.group.id} has finished yet`);
		evidence.set(state, found);
	}
	const isOpen = growth.some((each) => each.isOpen);
	if (isOpen && evidence.size === 0) return unavailable("the next tasks are not known yet");
	const paces = [...evidence].flatMap(([state, { timings }]) =>
		timings ? { state, draw: fitPace(timings) } : [],
	);

	const random = seededRandom(1);
	const lanes = lanesOf(states, input.outline);
	const times: number[] = [];
	let [draws, growthUsd] = [0, 0];
	while (times.length < (draws < TRIALS.draws ? TRIALS.most : TRIALS.fewest)) {
		const workloads = new Map<GroupState, Workload>(
			paces.map(({ state, draw }) => [state, { pace: draw(random), toStart: state.waiting }]),
		);
		for (const { groups, draw } of growth) {
			const counts = draw(random);
			groups.forEach((state, index) => {
				const [workload, count = 0] = [workloads.get(state), counts[index]];
				if (workload) workload.toStart += count;
				growthUsd += count * (evidence.get(state)?.costUsd ?? 0);
			});
		}
		const trial = simulate(lanes, Math.max(1, input.outline.width), workloads, random);
		times.push(trial.ms);
		draws += Math.max(trial.draws, lanes.length);
	}

	let costUsd = input.spentUsd + growthUsd / times.length;
	for (const [{ waiting, running }, each] of evidence) {
		costUsd += waiting * each.costUsd;
		for (const task of running) costUsd += Math.max(0, each.costUsd - task.costUsd);
	}
	times.sort((a, b) => a - b);
	const quantile = (share: number): number =>
		Math.round(times[Math.floor(share * times.length)] ?? 0);
	return {
		basis: basisOf(
			evidence,
			growth.map(({ assumption }) => assumption),
		),
		remainingMedianMs: quantile(0.5),
		remainingLowMs: quantile(0.1),
		remainingHighMs: quantile(0.9),
		costUsd: Number(costUsd.toFixed(6)),
		...(isOpen && { atLeast: true }),
	};
}
