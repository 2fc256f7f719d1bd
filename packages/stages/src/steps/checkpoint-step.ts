import { askAtCheckpoint, clip, hashOf, outputOf, valueAt } from "@piw/tasks/internal";
import type { CheckpointStage } from "../compile/compiled.ts";
import type { StageRun, Step } from "./stage-run.ts";

const MAX_SHOWN_CHARS = 20_000;
const MAX_DIGEST_CHARS = 1_000;

export function prepareCheckpoint(
	{ context, sources, request }: Pick<StageRun, "context" | "sources" | "request">,
	{ prompt, show, choices, allowOther }: CheckpointStage,
): Step {
	return {
		definition: {},
		identity: [hashOf([prompt, show, choices, allowOther, request.task]), ""],
		async run(task, attempt) {
			const parts = sources.for(task).list.flatMap((source) => {
				const control = outputOf(source.task)?.control;
				const values = control ? show.map((path) => valueAt(control, path)) : [source.task.status];
				const texts = values.flatMap((value) =>
					typeof value === "string" ? value : (JSON.stringify(value, null, 2) ?? []),
				);
				return texts.length > 0 ? `${source.name}: ${texts.join("\n")}` : [];
			});
			const whole = parts.join("\n\n");
			const cut = whole.length > MAX_SHOWN_CHARS ? "\n…[the rest is left out]" : "";
			const question = `${clip(whole, MAX_SHOWN_CHARS)}${cut}\n\n${prompt}`.trim();
			const answer = await askAtCheckpoint(context, attempt, question, { choices, allowOther });
			const digest = clip(`The person answered: ${answer}`, MAX_DIGEST_CHARS);
			return { control: { schema: "checkpoint-v1", digest, answer }, analysis: answer, refs: [] };
		},
	};
}
