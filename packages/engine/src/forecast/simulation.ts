import type { GroupState } from "./evidence.ts";
import type { Lane } from "./lanes.ts";
import { drawDuration, drawRemainder, type Pace } from "./pace.ts";
import type { Random } from "./random.ts";

/** One possible future for a group: its pace, and how many tasks it has yet to start. */
export interface Workload {
	pace: Pace;
	toStart: number;
}

interface Progress {
	lane: Lane;
	queue: Workload[];
	busy: number;
	done: boolean;
}

/**
 * A slot takes a batch of a long queue at once, and the batches shrink to single tasks towards the
 * end. The cost of a trial therefore grows with the log of the queue's length.
 */
const BATCHES_PER_SLOT = 3;

/** Plays the remaining work out once. Returns how long it took, and how many draws that needed. */
export function simulate(
	lanes: readonly Lane[],
	width: number,
	workloads: ReadonlyMap<GroupState, Workload>,
	random: Random,
): { ms: number; draws: number } {
	/** Latest first. */
	const ends: { at: number; owner: Progress }[] = [];
	let [now, draws] = [0, 0];
	const launch = (owner: Progress, ms: number): void => {
		const at = now + ms;
		let [low, high] = [0, ends.length];
		while (low < high) {
			const middle = (low + high) >> 1;
			if ((ends[middle]?.at ?? 0) >= at) low = middle + 1;
			else high = middle;
		}
		ends.splice(low, 0, { at, owner });
		owner.busy++;
		draws++;
	};

	const progress = new Map<Lane, Progress>();
	for (const lane of lanes) {
		const owner: Progress = { lane, queue: [], busy: 0, done: false };
		progress.set(lane, owner);
		for (const state of lane.groups) {
			const workload = workloads.get(state);
			if (!workload) continue;
			if (workload.toStart > 0) owner.queue.push({ ...workload });
			for (const { ageMs } of state.running)
				launch(owner, drawRemainder(workload.pace, ageMs, random));
		}
	}

	/** Returns whether the lane has just finished. */
	const fill = (owner: Progress): boolean => {
		const { lane, queue } = owner;
		if (!lane.after.every((other) => progress.get(other)?.done)) return false;
		for (
			let next = queue[0];
			next && owner.busy < lane.width && ends.length < width;
			next = queue[0]
		) {
			const batch = Math.max(1, Math.floor(next.toStart / (BATCHES_PER_SLOT * lane.width)));
			launch(owner, drawDuration(next.pace, batch, random));
			next.toStart -= batch;
			if (next.toStart === 0) queue.shift();
		}
		owner.done = owner.busy === 0 && queue.length === 0;
		return owner.done;
	};

	let open = [...progress.values()];
	for (;;) {
		let finished = false;
		for (const owner of open) finished = fill(owner) || finished;
		if (finished) {
			open = open.filter((owner) => !owner.done);
			continue;
		}
		const end = ends.pop();
		if (!end) return { ms: now, draws };
		now = end.at;
		end.owner.busy--;
	}
}
