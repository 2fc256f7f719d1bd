import { type Place, quote, suggest } from "@piw/tasks/internal";
import type { DagSpec, StageSpec } from "../spec/shape.ts";
import { blockOf, mayLeaveChanges, placementOf, type Stage, type StageBase } from "./compiled.ts";
import {
	type CompileContext,
	compileCondition,
	type Layer,
	type Position,
	setting,
} from "./context.ts";
import { compileDynamic } from "./dynamic.ts";
import { compileForeach, compileStep } from "./kinds.ts";
import { compileLoop } from "./loop.ts";
import { stagesBefore } from "./outline.ts";

/** A list of sibling stages: the top level, or the inside of a dag. */
interface Level {
	specs: StageSpec[];
	at: Place;
	layers: Layer[];
	dag?: StageBase;
}

/** How later siblings see a stage or a dag. */
interface Sibling {
	/** The stage that supplies its data. */
	output: string;
	/** The stages that must end before it has ended. */
	all: string[];
	awaited?: boolean;
}

function whyUnknown(name: string, spec: StageSpec, { specs, dag }: Level): string {
	const ids = specs.map(({ id }) => id);
	if (name === spec.id) return "a stage cannot depend on itself.";
	if (ids.includes(name)) {
		return `${quote(name)} is listed later. A stage may depend only on earlier ones, which rules out cycles.`;
	}
	const earlier = ids.slice(0, specs.indexOf(spec));
	return `no stage ${quote(name)}${dag ? " in this dag" : ""}.${suggest(name, earlier)}`;
}

function namesIn(
	value: string | string[] | { source: string } | undefined,
	at: Place,
): [string, Place][] {
	if (value === undefined) return [];
	if (typeof value === "string") return [[value, at]];
	if (Array.isArray(value)) return value.map((name, index) => [name, [...at, index]]);
	return [[value.source, [...at, "source"]]];
}

function resolveEdges(
	context: CompileContext,
	spec: StageSpec,
	at: Place,
	level: Level,
	earlier: Map<string, Sibling>,
): StageBase {
	const { dag } = level;
	const find = (name: string, nameAt: Place): Sibling | undefined => {
		const sibling = earlier.get(name);
		if (sibling) sibling.awaited = true;
		else context.error(nameAt, whyUnknown(name, spec, level));
		return sibling;
	};
	const follow = (key: "from" | "after"): Sibling[] => {
		const seen = new Set<string>();
		return namesIn(spec[key], [...at, key]).flatMap(([name, nameAt]) => {
			if (seen.has(name)) context.error(nameAt, `${quote(name)} is listed twice.`);
			seen.add(name);
			return find(name, nameAt) ?? [];
		});
	};
	const from = follow("from");
	const after = follow("after");
	const previous = earlier.get(level.specs[(at.at(-1) as number) - 1]?.id ?? "");
	if (!dag && previous && spec.from === undefined && spec.after === undefined) from.push(previous);
	const inherited = from.length + after.length === 0 ? dag : undefined;
	const sources = inherited?.sources ?? from.map(({ output }) => output);
	const waitsFor = inherited?.after ?? after.flatMap(({ all }) => all);
	const own =
		spec.when &&
		compileCondition(
			context,
			spec.when,
			[...at, "when"],
			(name, nameAt) => find(name, nameAt)?.output,
		);
	return {
		id: dag ? `${dag.id}.${spec.id}` : spec.id,
		container: dag?.id,
		sources,
		after: waitsFor.filter((id) => !sources.includes(id)),
		partial: spec.sourcePolicy ? spec.sourcePolicy === "partial" : (inherited?.partial ?? false),
		when: own && dag?.when ? { all: [dag.when, own] } : (own ?? dag?.when),
	};
}

function compileStage(
	context: CompileContext,
	spec: Exclude<StageSpec, DagSpec>,
	position: Position,
): Promise<Stage> {
	if (position.base.container && (spec.type === "loop" || spec.type === "dynamic")) {
		context.error([...position.at, "type"], `a ${spec.type} stage must be at the top level.`);
	}
	switch (spec.type) {
		case "foreach":
			return compileForeach(context, spec, position);
		case "loop":
			return compileLoop(context, spec, position);
		case "dynamic":
			return compileDynamic(context, spec, position);
		default:
			return compileStep(context, spec, position);
	}
}

/** Warns of what a stage's place will do that its author may not expect. */
function checkPlacement(context: CompileContext, stage: Stage, { at, layers }: Position): void {
	if (stage.kind === "dynamic") return;
	const { worktree, follows } = placementOf(stage);
	const ownSetup = setting(layers.slice(-1), "worktreeSetup");
	const isBlind = !follows && !worktree && !setting(layers, "worktreeBase").value;
	if (!isBlind && (worktree || !follows || !ownSetup.value)) return;
	const writer = stagesBefore([...context.stages.values()], stage).find(mayLeaveChanges);
	if (!isBlind && !writer) {
		context.warn(ownSetup.at, "has no effect on a stage that gets no worktree.");
	} else if (isBlind && writer) {
		context.warn(
			at,
			`works in the project, so it will not see what ${quote(writer.id)} changes in worktrees. Remove its worktreePolicy, or say "worktreeBase": "checkout" if that is meant.`,
		);
	}
}

async function compileDag(
	context: CompileContext,
	spec: DagSpec,
	{ base, at, layers }: Position,
): Promise<Sibling> {
	const level = { specs: spec.stages, at: [...at, "stages"], layers, dag: base };
	const children = await compileLevel(context, level);
	const sinks = [...children].flatMap(([name, { awaited }]) => (awaited ? [] : name));
	const name = spec.outputFrom ?? sinks[0] ?? "";
	if (!children.has(name)) {
		const hint = suggest(name, children.keys());
		context.error([...at, "outputFrom"], `no stage ${quote(name)} in this dag.${hint}`);
	} else if (spec.outputFrom === undefined && sinks.length > 1) {
		context.error(
			[...at, "outputFrom"],
			`is required, since the dag ends in ${sinks.join(" and ")}.`,
		);
	}
	const output = children.get(name)?.output ?? base.id;
	context.dags.push({ id: base.id, container: base.container, output });
	return { output, all: [...children.values()].flatMap(({ all }) => all) };
}

/** Compiles sibling stages into `context.stages`, and returns them by name. */
export async function compileLevel(
	context: CompileContext,
	level: Level,
): Promise<Map<string, Sibling>> {
	const siblings = new Map<string, Sibling>();
	for (const [index, spec] of level.specs.entries()) {
		const at = [...level.at, index];
		if (siblings.has(spec.id)) {
			context.error([...at, "id"], `another stage is already called ${quote(spec.id)}.`);
		}
		const base = resolveEdges(context, spec, at, level, siblings);
		const settings = spec.type === "dynamic" || spec.type === "checkpoint" ? {} : spec;
		const position = { base, at, layers: [...level.layers, { settings, at }] };
		if (spec.type === "dag") {
			siblings.set(spec.id, await compileDag(context, spec, position));
			continue;
		}
		const stage = await compileStage(context, spec, position);
		const block = blockOf(stage);
		if (block) context.warn(at, `will be blocked (${block.detail}). ${block.message}`);
		checkPlacement(context, stage, position);
		context.stages.set(stage.id, stage);
		siblings.set(spec.id, { output: stage.id, all: [stage.id] });
	}
	return siblings;
}
