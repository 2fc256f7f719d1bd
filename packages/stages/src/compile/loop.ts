import { type Place, quote, suggest } from "@piw/tasks/internal";
import type { LoopSpec, StageSpec } from "../spec/shape.ts";
import type { LoopStage, StepStage } from "./compiled.ts";
import { type CompileContext, compileCondition, type Position, warnUnused } from "./context.ts";
import { compileStep } from "./kinds.ts";

export async function compileLoop(
	context: CompileContext,
	spec: LoopSpec,
	{ base, at, layers }: Position,
): Promise<LoopStage> {
	const unused = [
		"prompt",
		"diff",
		"output",
		"inputPolicy",
		"sourceProjection",
		"maxItems",
		"maxConcurrency",
	];
	warnUnused(context, spec, at, "loop", unused);
	const names = spec.stages.map(({ id }) => id);
	const ids = names.map((name) => `${base.id}.${name}`);
	const last = names.at(-1) ?? "";
	if (names.length < 2) context.error([...at, "stages"], "a loop needs at least two stages.");

	const compileChild = async (
		step: StageSpec,
		stepAt: Place,
		index: number,
	): Promise<StepStage | undefined> => {
		if (
			step.type === "foreach" ||
			step.type === "dag" ||
			step.type === "loop" ||
			step.type === "dynamic"
		) {
			context.error(
				[...stepAt, "type"],
				"a loop holds only single, reduce, shell, checkpoint and support stages.",
			);
			return undefined;
		}
		for (const key of (["from", "after"] as const).filter((key) => key in step)) {
			context.error([...stepAt, key], "a loop's stages run in the order listed. Remove this key.");
		}
		const earlier = names.slice(0, index);
		const resolve = (name: string, nameAt: Place): string => {
			if (!earlier.includes(name)) {
				context.error(
					nameAt,
					`no earlier stage ${quote(name)} in this loop.${suggest(name, earlier)}`,
				);
			}
			return `${base.id}.${name}`;
		};
		const isLastWord = index === names.length;
		const opening = isLastWord ? ids : [...base.sources, ...ids];
		const position: Position = {
			base: {
				id: isLastWord ? `${base.id}.onExhausted.${step.id}` : `${base.id}.${step.id}`,
				container: base.id,
				sources: index === 0 || isLastWord ? opening : ids.slice(index - 1, index),
				after: [],
				partial: index === 0 || isLastWord || step.sourcePolicy === "partial",
				when: step.when && compileCondition(context, step.when, [...stepAt, "when"], resolve),
			},
			at: stepAt,
			layers: [...layers, { settings: step.type === "checkpoint" ? {} : step, at: stepAt }],
		};
		return compileStep(context, step, position);
	};

	const steps: StepStage[] = [];
	for (const [index, step] of spec.stages.entries()) {
		const stepAt = [...at, "stages", index];
		if (names.indexOf(step.id) < index) {
			context.error([...stepAt, "id"], `another stage is already called ${quote(step.id)}.`);
		}
		const compiled = await compileChild(step, stepAt, index);
		if (compiled) steps.push(compiled);
	}
	return {
		...base,
		kind: "loop",
		steps,
		until: compileCondition(context, spec.until, [...at, "until"], (name, nameAt) => {
			if (name !== last) context.error(nameAt, `must be the loop's last stage, ${quote(last)}.`);
			return ids.at(-1);
		}),
		maxRounds: spec.maxRounds,
		progressPath: spec.progressPath ?? "$.blockingFailures",
		onExhausted:
			spec.onExhausted &&
			(await compileChild(spec.onExhausted, [...at, "onExhausted"], names.length)),
	};
}
