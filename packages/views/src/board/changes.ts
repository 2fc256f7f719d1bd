import type { TaskView } from "@piw/engine/internal";
import { paragraphs } from "../style/layout.ts";
import { paintDiff, type Theme } from "../style/theme.ts";
import { safeLine, safeLines } from "../style/untrusted.ts";
import type { BoardActions, ChangeChoice } from "./actions.ts";
import { createFetcher, type Fetcher } from "./fetched.ts";

/** What tasks changed in their worktrees, and whether the person takes it. Reading it needs git. */
export interface Changes {
	/** Undefined for a task that changed nothing, and until that is known. */
	choiceOf(runId: string, task: TaskView): ChangeChoice | undefined;
	diffLines(runId: string, task: TaskView, theme: Theme): string[];
	forget(): void;
}

export function createChanges(
	actions: BoardActions | undefined,
	finishedTasks: (runId: string) => number,
	onLoad: () => void,
): Changes {
	const choices = new Map<string, Fetcher<Map<string, ChangeChoice>>>();
	let diff: { key: string; fetch: Fetcher<string[]> } | undefined;
	let epoch = 0;

	return {
		forget: () => void epoch++,
		choiceOf(runId, { taskId, status }) {
			if (!actions || status !== "completed") return undefined;
			const load = async (): Promise<Map<string, ChangeChoice>> => {
				const all = await actions.choices(runId);
				return new Map(all.flatMap((choice) => choice.names.map((name) => [name, choice])));
			};
			const fetch = choices.get(runId) ?? createFetcher(onLoad);
			choices.set(runId, fetch);
			return fetch(`${epoch} ${finishedTasks(runId)}`, load).value?.get(taskId);
		},
		diffLines(runId, { taskId, attemptId, status }, theme) {
			if (!actions) return [];
			const key = `${runId} ${taskId}`;
			if (diff?.key !== key) diff = { key, fetch: createFetcher(onLoad) };
			const { value, problem } = diff.fetch(`${epoch} ${attemptId} ${status}`, async () => {
				const { text, notes } = await actions.diff(runId, taskId);
				const patch = text ? safeLines(text).map((line) => paintDiff(line, theme)) : [];
				const said = notes.map((note) => theme.fg("warning", safeLine(note, 1000)));
				return paragraphs(said, patch.length > 0 ? patch : ["No changes."]);
			});
			return value ?? (problem ? safeLines(problem) : ["Reading the changes…"]);
		},
	};
}

/** `left out`, with the cause if that is another task's change. Empty for one that is taken. */
export function leftNote(choice: ChangeChoice | undefined): string {
	if (!choice || choice.taken) return "";
	return choice.leftWith ? `left out with ${safeLine(choice.leftWith, 60)}` : "left out";
}
