import type { Outline } from "../kernel/outline.ts";
import type { GroupState } from "./evidence.ts";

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
