import type { OutlineEdge } from "../../model/outline.ts";
import type { GroupState } from "./evidence.ts";
import type { ForecastInput, History } from "./input.ts";
import { normal, pick, type Random } from "./random.ts";

type States = ReadonlyMap<string, GroupState>;
type Sizes = History["sizes"];

/** Tasks that do not exist yet: those of a fan-out, a loop's further rounds or a graph's route. */
export interface Growth {
	/** The groups that may gain tasks. */
	groups: GroupState[];
	/** How many more tasks each of those groups gets, in one possible future. */
	draw(random: Random): number[];
	/** What had to be assumed, for the forecast's basis. */
	assumption?: string;
	/** More tasks may come than it draws. */
	isOpen?: true;
}

/** A string says why the work to come cannot be counted. */
type Outcome = Growth | string;

/** How far a fan-out's size may stray from an earlier one, on a log scale, given one such run. */
const SIZE_DEVIATION = 0.4;

const SO_FAR: Growth = {
	groups: [],
	draw: () => [],
	assumption: "only the tasks so far are counted",
	isOpen: true,
};

function runsPhrase(count: number): string {
	return `${count} earlier run${count === 1 ? "" : "s"}`;
}

function fanOut(state: GroupState, sizes: Sizes): Outcome {
	const { id } = state.group;
	const unknown = `the size of ${id} is not known yet`;
	const seen = sizes.map((size) => size.get(id) ?? 0).filter((size) => size >= state.size);
	if (seen.length === 0) return state.group.grows === "open" ? SO_FAR : unknown;
	return {
		groups: [state],
		assumption: `${unknown}, and is taken from ${runsPhrase(seen.length)}`,
		draw(random) {
			const stray = Math.exp((SIZE_DEVIATION / seen.length) * normal(random));
			return [Math.max(0, Math.round((pick(seen, random) ?? 0) * stray) - state.size)];
		},
	};
}

function loop({ group }: GroupState, steps: GroupState[], sizes: Sizes): Outcome {
	const round = Math.max(1, ...steps.map((step) => step.size));
	const seen = sizes
		.map((size) => Math.max(...steps.map((step) => size.get(step.group.id) ?? 0)))
		.filter((rounds) => rounds >= round);
	const limit = group.maxRounds;
	if (limit === undefined) return `the number of rounds of ${group.id} is not known`;
	const guide = seen.length > 0 ? `, guided by ${runsPhrase(seen.length)}` : "";
	return {
		groups: steps,
		assumption:
			round < limit
				? `${group.id} may end in any round from ${round} to ${limit}${guide}`
				: undefined,
		draw(random) {
			// "Any round" counts as one more earlier run, so a single run does not settle the matter.
			const index = Math.floor(random() * (seen.length + 1));
			const rounds = seen[index] ?? round + Math.floor(random() * (limit - round + 1));
			return steps.map((step) => Math.max(0, Math.min(rounds, limit) - step.size));
		},
	};
}

function route(states: States, edges: OutlineEdge[], from: string, sizes: Sizes): Outcome {
	const routes = Map.groupBy(edges, (edge) => edge.from);
	const reachable = new Set<string>();
	let fork: string | undefined;
	const queue = [from];
	for (const id of queue) {
		// A checkpoint ends the run. What follows it belongs to the continuation.
		const ends = states.get(id)?.group.kind === "checkpoint";
		const targets = new Set(ends ? [] : routes.get(id)?.map((edge) => edge.to));
		if (targets.size > 1) fork ??= id;
		for (const target of targets) {
			if (reachable.has(target)) fork ??= id;
			else queue.push(target);
			reachable.add(target);
		}
	}
	const groups = [...states.values()].filter(
		({ group }) => group.grows === "per-visit" && reachable.has(group.id),
	);
	if (fork === undefined) return { groups, draw: () => groups.map(() => 1) };

	const alike = sizes.filter((size) =>
		[...states.values()].every((state) => (size.get(state.group.id) ?? 0) >= state.size),
	);
	if (alike.length === 0) return `the route after ${fork} is not known yet`;
	const ahead = (size: Sizes[number] | undefined, state: GroupState): number =>
		(size?.get(state.group.id) ?? 0) - state.size;
	const taken = groups.filter((state) => alike.some((size) => ahead(size, state) > 0));
	return {
		groups: taken,
		assumption: `the route after ${fork} is taken from ${runsPhrase(alike.length)}`,
		draw(random) {
			const size = pick(alike, random);
			return taken.map((state) => ahead(size, state));
		},
	};
}

export function growthOf(states: States, { outline, tasks, history }: ForecastInput): Outcome[] {
	const all = [...states.values()];
	const growing = (how: string): GroupState[] => all.filter(({ group }) => group.grows === how);
	if (growing("per-visit").length > 0) {
		const current = tasks.findLast((task) => task.status !== "superseded");
		if (!current) return ["the first step is not known yet"];
		const routes = outline.edges.filter((edge) => edge.kind === "route");
		return [route(states, routes, current.group, history.sizes)];
	}
	// A script that has made no call yet may make any number.
	if (all.length === 1 && all[0]?.group.kind === "script") return [SO_FAR];
	const loops = [
		...Map.groupBy(growing("per-round"), ({ group }) => states.get(group.parent ?? "")),
	];
	return [
		...[...growing("unknown"), ...growing("open")].flatMap((state) =>
			state.closed ? [] : fanOut(state, history.sizes),
		),
		...loops.flatMap(([parent, steps]) =>
			!parent || parent.closed ? [] : loop(parent, steps, history.sizes),
		),
	];
}
