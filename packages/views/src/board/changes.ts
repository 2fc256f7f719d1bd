import { messageOf, type TaskView } from "@piw/engine/internal";
import { paintDiff } from "../style/diff.ts";
import { paragraphs } from "../style/layout.ts";
import type { Theme } from "../style/theme.ts";
import { safeLine, safeLines } from "../style/untrusted.ts";
import type { BoardActions, ChangeChoice } from "./actions.ts";

/** A result that arrives later. The last one stays on show while the next is fetched. */
interface Fetched<T> {
	stamp: unknown;
	isBusy: boolean;
	value?: T;
	problem?: string;
}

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
	const choices = new Map<string, Fetched<Map<string, ChangeChoice>>>();
	const diffs = new Map<string, Fetched<string[]>>();
	let epoch = 0;

	function fetched<T>(
		known: Map<string, Fetched<T>>,
		key: string,
		stamp: string,
		load: () => Promise<T>,
	): Fetched<T> {
		const state = known.get(key) ?? { stamp: undefined, isBusy: false };
		known.set(key, state);
		if (state.isBusy || state.stamp === stamp) return state;
		Object.assign(state, { stamp, isBusy: true });
		load()
			.then(
				(value) => ({ value, problem: undefined }),
				(error: unknown) => ({ value: undefined, problem: messageOf(error) }),
			)
			.then((outcome) => {
				Object.assign(state, outcome, { isBusy: false });
				onLoad();
			});
		return state;
	}

	return {
		forget: () => void epoch++,
		choiceOf(runId, { taskId, status }) {
			if (!actions || status !== "completed") return undefined;
			const load = async (): Promise<Map<string, ChangeChoice>> => {
				const all = await actions.choices(runId);
				return new Map(all.flatMap((choice) => choice.names.map((name) => [name, choice])));
			};
			return fetched(choices, runId, `${epoch} ${finishedTasks(runId)}`, load).value?.get(taskId);
		},
		diffLines(runId, { taskId, attemptId, status }, theme) {
			if (!actions) return [];
			const key = `${runId} ${taskId}`;
			if (!diffs.has(key)) diffs.clear();
			const { value, problem } = fetched(
				diffs,
				key,
				`${epoch} ${attemptId} ${status}`,
				async () => {
					const { text, notes } = await actions.diff(runId, taskId);
					const patch = text ? safeLines(text).map((line) => paintDiff(line, theme)) : [];
					const said = notes.map((note) => theme.fg("warning", safeLine(note, 1000)));
					return paragraphs(said, patch.length > 0 ? patch : ["No changes."]);
				},
			);
			return value ?? (problem ? safeLines(problem) : ["Reading the changes…"]);
		},
	};
}

/** `left out`, with the cause if that is another task's change. Empty for one that is taken. */
export function leftNote(choice: ChangeChoice | undefined): string {
	if (!choice || choice.taken) return "";
	return choice.leftWith ? `left out with ${safeLine(choice.leftWith, 60)}` : "left out";
}
