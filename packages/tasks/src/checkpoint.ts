import { type Attempt, type PlanContext, TaskError } from "@piw/engine/internal";
import * as v from "valibot";
import { READS } from "./place/reads.ts";
import { flag, listOf, text } from "./values/shapes.ts";

/** What a stage and a script's `checkpoint()` may both say about the answer. */
export const checkpointOptions = {
	choices: v.optional(v.pipe(listOf(text), v.minLength(1, "needs at least one choice."))),
	allowOther: v.optional(flag),
};

export type CheckpointOptions = v.InferOutput<v.ObjectSchema<typeof checkpointOptions, undefined>>;

/** Waits for a person's answer. `--yes` and a dry run give the first choice, or else "yes". */
export async function askAtCheckpoint(
	{ dryRun }: Pick<PlanContext, "dryRun">,
	attempt: Attempt,
	question: string,
	{ choices, allowOther }: CheckpointOptions,
): Promise<string> {
	const [yes = "yes"] = choices ?? [];
	attempt.saveArtifact(READS, "");
	if (dryRun) return yes;
	attempt.saveArtifact("task.md", question);
	const reply = await attempt.ask({
		kind: "checkpoint",
		text: question,
		personOnly: true,
		yes,
		...(choices && { choices }),
		...(choices && !allowOther && { onlyChoices: true }),
	});
	if (reply) return reply.text;
	const message = `It needs a person's answer, and the run takes no questions. To answer "${yes}", resume with --yes.`;
	throw new TaskError("pending_approval", message, { status: "blocked" });
}
