import type { JsonValue } from "@piw/engine";
import { answerRun } from "../operations/continue.ts";
import { selectRun } from "../operations/runs.ts";
import { BUDGET_FLAGS, OWN_RUN, readJson } from "../syntax/flags.ts";
import type { Command } from "./command.ts";
import { following } from "./outcome.ts";

function readAnswer(text: string): JsonValue {
	// Broken JSON must not pass for prose, since only the first answer counts.
	if (text.trimStart().startsWith("{")) return readJson(text, "The answer");
	try {
		return JSON.parse(text);
	} catch {
		return { answer: text };
	}
}

export const answer: Command = {
	name: "answer",
	summary: "Answer a waiting run, in text or JSON",
	arguments: [OWN_RUN, { name: "answer", rest: true }],
	flags: BUDGET_FLAGS,
	async run(context) {
		const value = readAnswer(context.args.answer as string);
		const { runId, done } = await answerRun(context, selectRun(context, ["waiting"]), value);
		return following(context, runId, done, "answer");
	},
};
