import type { Question, RunView, WaitingOn } from "@piw/engine/internal";
import { safeLine, safeLines } from "../style/untrusted.ts";
import { questionLines } from "../text/decision.ts";
import type { BoardActions } from "./actions.ts";
import type { Prompt } from "./dialog.ts";
import type { BoardContext, Focus, Screen } from "./screen.ts";
import { textScreen } from "./text-screen.ts";

/** All of it, since a person must see what they agree to. It is not safe yet. */
export function questionText({ text, call, choices = [] }: Question): string {
	const options = choices.map((choice) => `• ${safeLine(choice)}`).join("\n");
	return [text, call, options].filter(Boolean).join("\n\n");
}

function above(board: BoardContext, runId: string, lines: string[]): Screen {
	return textScreen(board, { crumb: "Question", hints: [], runId, lines: () => lines });
}

function forQuestion(
	board: BoardContext,
	actions: BoardActions,
	runId: string,
	question: Question,
): Prompt {
	const { choices = [], id, task, label = task } = question;
	const shown = choices.map((choice) => safeLine(choice));
	return {
		title: `Your answer to ${safeLine(label, 60)}`,
		verb: "answer",
		choices: shown,
		screen: above(board, runId, safeLines(questionText(question))),
		submit: (text) => actions.answer(runId, id, choices[shown.indexOf(text)] ?? text),
	};
}

function forCheckpoint(
	board: BoardContext,
	actions: BoardActions,
	runId: string,
	waitingOn: WaitingOn,
): Prompt {
	const choices = waitingOn.decision?.choices ?? [];
	const shown = choices.map(({ id, label }) => safeLine(`${id}: ${label}`));
	const lines = questionLines(waitingOn, board.style().theme);
	const screen = above(board, runId, [...lines, "", ...shown.map((each) => `• ${each}`)]);
	return {
		title: `Your answer at ${safeLine(waitingOn.nodeId, 60)}`,
		verb: "answer",
		choices: shown,
		screen,
		submit(text) {
			const choice = choices.find(({ id }, at) => text === id || text === shown[at]);
			if (!choice) return actions.answer(runId, undefined, text);
			const { id, input } = choice;
			if (!input) return actions.answer(runId, undefined, { choice: id });
			return {
				title: safeLine(input.prompt),
				verb: "answer",
				mayBeEmpty: input.minLength === 0,
				screen,
				submit: (more) =>
					actions.answer(runId, undefined, { choice: id, input: { [input.name]: more } }),
			};
		},
	};
}

/** For the question of the task under the cursor, or else the run's oldest. */
export function answerPrompt(
	board: BoardContext,
	actions: BoardActions,
	{ runId, questions, waitingOn }: RunView,
	{ task }: Focus,
): Prompt | undefined {
	const question = task?.question ?? questions?.[0];
	if (question) return forQuestion(board, actions, runId, question);
	return waitingOn && forCheckpoint(board, actions, runId, waitingOn);
}
