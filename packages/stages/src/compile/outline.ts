import type { Outline, OutlineEdge, OutlineGroup } from "@piw/engine/internal";
import { leavesOf } from "../spec/conditions.ts";
import { type CompiledWorkflow, type Stage, withSteps } from "./compiled.ts";

/** Every stage that must end before this one is decided. */
export function waitsFor(stage: Stage): string[] {
	const tested = leavesOf(stage.when).flatMap((leaf) => leaf.stage ?? []);
	return [...new Set([...stage.sources, ...stage.after, ...tested])];
}

/** Every stage that this one follows, directly or not, in the order of `stages`. */
export function stagesBefore(stages: readonly Stage[], stage: Stage): Stage[] {
	const wanted = new Set(waitsFor(stage));
	if (wanted.size === 0) return [];
	for (const earlier of stages.toReversed()) {
		if (wanted.has(earlier.id)) for (const id of waitsFor(earlier)) wanted.add(id);
	}
	return stages.filter(({ id }) => wanted.has(id));
}

function groupOf(stage: Stage, loop: Stage | undefined): OutlineGroup {
	const group: OutlineGroup = { id: stage.id, kind: stage.kind, parent: stage.container };
	if (stage.kind === "foreach") return { ...group, width: stage.width, grows: "unknown" };
	if (stage.kind === "loop") return { ...group, maxRounds: stage.maxRounds };
	if (stage.kind === "dynamic") {
		return { ...group, width: stage.dynamic.budget?.maxConcurrency, grows: "unknown" };
	}
	const repeats = loop?.kind === "loop" && loop.steps.includes(stage);
	return repeats ? { ...group, grows: "per-round" } : group;
}

function edgesOf(stage: Stage): OutlineEdge[] {
	const edges = waitsFor(stage).map(
		(from): OutlineEdge => ({
			from,
			to: stage.id,
			kind: stage.sources.includes(from) ? "data" : "order",
		}),
	);
	const inner = withSteps(stage).slice(1);
	inner.forEach(({ id }, index) => {
		const before = inner[index - 1];
		if (before) edges.push({ from: before.id, to: id, kind: "data" });
	});
	return edges;
}

/** The shape of a workflow before it runs. */
export function compileOutline(workflow: CompiledWorkflow): Outline {
	const groups = new Map<string, OutlineGroup>();
	const addDag = (id: string | undefined): void => {
		const dag = workflow.dags.find((dag) => dag.id === id);
		if (!dag || groups.has(dag.id)) return;
		addDag(dag.container);
		groups.set(dag.id, { id: dag.id, kind: "dag", parent: dag.container });
	};
	for (const stage of workflow.stages) {
		addDag(stage.container);
		for (const step of withSteps(stage)) groups.set(step.id, groupOf(step, stage));
	}
	const outline = {
		width: workflow.width,
		groups: [...groups.values()],
		edges: workflow.stages.flatMap(edgesOf),
	};
	return JSON.parse(JSON.stringify(outline));
}
