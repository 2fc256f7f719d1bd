import type { TaskView } from "@piw/engine/internal";
import { safeLine } from "../style/untrusted.ts";
import type { BoardActions } from "./actions.ts";
import { answerPrompt } from "./answer.ts";
import type { Dialog, Prompt } from "./dialog.ts";
import type { BoardContext, Focus } from "./screen.ts";

interface Press extends Focus {
	board: BoardContext;
	actions: BoardActions;
	dialog: Dialog;
	runId: string;
}

/** Gives what to ask, or why the key does nothing here. */
type Key = (press: Press) => Prompt | string | undefined;

const nameOf = ({ key, label }: TaskView): string => safeLine(label ?? key, 60);

const onTask =
	(act: (press: Press, task: TaskView) => ReturnType<Key>): Key =>
	(press) =>
		press.task ? act(press, press.task) : "Open a stage, and put the cursor on a task first.";

const messageGroup: Key = ({ actions, runId, groupId }) =>
	groupId === undefined
		? "Open a run, and put the cursor on a stage or a task first."
		: {
				title: `Message to every task of ${safeLine(groupId, 60)}, those yet to start included`,
				verb: "send",
				submit: (text) => actions.steer(runId, groupId, text),
			};

const messageTask = onTask(({ actions, runId }, task) => ({
	title:
		task.status === "completed"
			? `Follow up on ${nameOf(task)}. This redoes what used its result.`
			: `Message to ${nameOf(task)}`,
	verb: "send",
	submit: (text) => actions.steer(runId, task.taskId, text),
}));

const choose = (take: boolean): Key =>
	onTask(({ board, actions, dialog, runId }, task) => {
		const outcome = take
			? "are taken"
			: "are left out of diff and apply, with those that build on them";
		const chosen = actions.choose(runId, task.taskId, take).finally(board.changes.forget);
		dialog.run(chosen.then(() => ({ text: `The changes of ${nameOf(task)} ${outcome}.` })));
		return undefined;
	});

const KEYS: Record<string, Key> = {
	m: (press) => (press.task ? messageTask : messageGroup)(press),
	M: messageGroup,
	x: onTask(({ actions, runId }, task) => ({
		title: `Skip ${nameOf(task)}? The run goes on without its result.`,
		submit: () => actions.skip(runId, task.taskId),
	})),
	R: onTask(({ actions, runId }, task) => ({
		title: `Start ${nameOf(task)} afresh. Add a note for its agent, if you like.`,
		verb: "retry",
		mayBeEmpty: true,
		submit: (note) => actions.retry(runId, task.taskId, note || undefined),
	})),
	a: (press) =>
		answerPrompt(press.board, press.actions, press.board.reader.view(press.runId), press) ??
		"Nothing in this run is waiting for an answer.",
	T: choose(true),
	L: choose(false),
};

export const STEERING_HELP = [
	["m", "Send a message to the task, or to the stage"],
	["M", "Send a message to the task's whole stage"],
	["x", "Skip the task"],
	["R", "Retry the task, with a note if you like"],
	["a", "Answer a question"],
	["d", "The task's changes, as a diff"],
	["T, L", "Take or leave the task's changes"],
];

/** A prompt keeps the target that it opened on, wherever the cursor goes. */
export function pressSteeringKey(key: string, press: Press): void {
	const outcome = Object.hasOwn(KEYS, key) ? KEYS[key]?.(press) : undefined;
	if (typeof outcome === "string") press.dialog.say(outcome);
	else if (outcome) press.dialog.ask(outcome);
}
