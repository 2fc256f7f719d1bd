import type { Outline } from "../../model/outline.ts";
import type { GroupState } from "./evidence.ts";
import { drawDuration, drawRemainder, type Pace } from "./pace.ts";
import type { Random } from "./random.ts";

/** Work that shares one width and starts together: a stage, or all the steps of a loop. */
export interface Lane {
	groups: GroupState[];
	width: number;
	/** The lanes that must finish first. */
	after: Lane[];
}

/** Lanes in the outline's order. Finished ones stay, since they pass their own waits on. */
export function lanesOf(states: ReadonlyMap<string, GroupState>, outline: Outline): Lane[] {
	const lanes = new Map<string, Lane>();
	const inside = new Map<string, Set<Lane>>();
	for (const state of states.values()) {
		const { id, parent, grows } = state.group;
		const repeats = grows === "per-round" && parent !== undefined;
		const laneId = repeats ? parent : id;
		const lane = lanes.get(laneId) ?? { groups: [], width: outline.width, after: [] };
		lanes.set(laneId, lane);
		lane.groups.push(state);
		if (repeats) lane.width = 1;
		for (let at: string | undefined = id; at !== undefined; at = states.get(at)?.group.parent) {
			if (inside.get(at)?.has(lane)) break;
			lane.width = Math.min(lane.width, states.get(at)?.group.width ?? lane.width);
			inside.set(at, (inside.get(at) ?? new Set<Lane>()).add(lane));
		}
	}
	for (const { from, to, kind } of outline.edges) {
		if (kind === "route") continue;
		const sources = inside.get(from) ?? new Set();
		for (const lane of inside.get(to) ?? []) {
			// A lane that is at work waits for nothing: its source may be streaming items to it.
			if (sources.has(lane) || lane.groups.some((state) => state.running.length > 0)) continue;
			lane.after.push(...sources);
		}
	}
	return [...lanes.values()];
}

/** One possible future for a group: its pace, and how many tasks it has yet to start. */
export interface Workload {
	pace: Pace;
	toStart: number;
}

interface Progress {
	lane: Lane;
	queue: Workload[];
	busy: number;
	/** How many of the lanes that it waits for are known to be done. */
	waited: number;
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
		const owner: Progress = { lane, queue: [], busy: 0, waited: 0, done: false };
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
		while (progress.get(lane.after[owner.waited] as Lane)?.done) owner.waited++;
		if (owner.waited < lane.after.length) return false;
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

	/** The first lane is at the end. Once every slot is taken, the later ones need no look. */
	const open = [...progress.values()].reverse();
	for (;;) {
		let finished = false;
		const unfinished: Progress[] = [];
		while (open.length > 0 && ends.length < width) {
			const owner = open.pop() as Progress;
			if (fill(owner)) finished = true;
			else unfinished.push(owner);
		}
		open.push(...unfinished.reverse());
		if (finished) continue;
		const end = ends.pop();
		if (!end) return { ms: now, draws };
		now = end.at;
		end.owner.busy--;
	}
}
