import type { JsonObject } from "@piw/engine/internal";
import { hashOf, outputOf, type Source, SourceSet, valueAt } from "@piw/tasks/internal";
import type { ForeachStage } from "../compile/compiled.ts";

/** What every item of a fan-out depends on, besides its own value. */
export interface ItemInputs {
	/** Its sources, less the one that lists the items: a change to one item must not redo the rest. */
	others: SourceSet;
	/** A hash of the changes that it starts from, and of the parts of that source which it must see. */
	shown: string;
	/** A hash of what a call of `workflow_artifact` gives of that source. */
	recall(input: JsonObject): string | undefined;
}

function partOf({ task }: Source, artifact: unknown, path: unknown = "$"): unknown {
	const { control, analysis, refs } = outputOf(task) ?? {};
	if (artifact === "control") return valueAt(control, String(path)) ?? null;
	return artifact === "analysis"
		? analysis
		: artifact === "refs"
			? refs
			: [control, analysis, refs];
}

export function itemInputs(
	{ items, inputs }: ForeachStage,
	sources: SourceSet,
	commits: string[] | undefined,
): ItemInputs {
	const isList = (source: Source | undefined): source is Source =>
		source?.task.group === items.source;
	const recall = ({ source: name, artifact = "control", path }: JsonObject): string | undefined => {
		const source = sources.find(String(name));
		return isList(source) ? hashOf([partOf(source, artifact, path)]) : undefined;
	};
	const { include = [], text = [] } = inputs.projection ?? {};
	const projected = sources.list
		.filter(isList)
		.flatMap((source) => [...include, ...text].map((path) => partOf(source, "control", path)));
	const required = inputs.requiredReads.map((rule) => recall({ ...rule }) ?? null);
	return {
		others: new SourceSet(sources.list.filter((source) => !isList(source))),
		shown: hashOf([commits ?? null, projected, required]),
		recall,
	};
}
