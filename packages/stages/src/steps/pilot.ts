import type { PilotRecord } from "@piw/engine/internal";
import { outputOf } from "@piw/tasks/internal";
import { leadKey } from "../compile/compiled.ts";
import { stagesBefore } from "../compile/outline.ts";
import type { StageRun } from "./stage-run.ts";

/** What a limited run left out, from its fan-outs' summaries. */
export function pilotRecord({
	context,
	workflow,
	sources,
}: Pick<StageRun, "context" | "workflow" | "sources">): PilotRecord | undefined {
	if (context.limit === undefined) return undefined;
	const record: PilotRecord = { cuts: [], weights: {} };
	const scales = new Map<string, [low: number, high: number]>();
	for (const stage of workflow.stages) {
		const summary = outputOf(context.task(leadKey(stage)));
		if (stage.kind !== "foreach" || !summary?.members?.length) continue;
		const ran = summary.members.length;
		const total = ran + Number(summary.control.leftOut ?? 0);
		if (total > ran) record.cuts.push({ name: stage.id, ran, total });
		// Each task of a fan-out lists its own items. Any other source may or may not list more.
		const source = sources.stage(stage.items.source);
		const before = source ? [source, ...stagesBefore(workflow.stages, source)] : [];
		const low = scales.get(stage.items.source)?.[0] ?? 1;
		const high = Math.max(1, ...before.map(({ id }) => scales.get(id)?.[1] ?? 1));
		const scale: [number, number] = [(low * total) / ran, (high * total) / ran];
		scales.set(stage.id, scale);
		for (const key of summary.members) record.weights[String(key)] = scale;
	}
	return record;
}
