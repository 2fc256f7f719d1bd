import { nextSteps } from "@piw/views";
import type { Steered } from "../operations/steering.ts";
import type { Operations } from "../operations/table.ts";
import {
	type Argument,
	type Command,
	type CommandResult,
	ok,
	type Style,
} from "../syntax/command.ts";
import { BUDGET_FLAGS, OWN_RUN, readAnswer, readBudget, textFlag } from "../syntax/flags.ts";
import { startedResult } from "./outcome.ts";

// The commands that talk to a run's tasks.

const TASK: Argument = { name: "task" };

export function steeredResult(
	{ view, text, started, occasion }: Steered,
	style: Style,
): CommandResult {
	if (started) {
		const result = startedResult(started, style, { occasion });
		return { ...result, text: `${text}\n${result.text}`.trimStart() };
	}
	const next = nextSteps(view, style.commandPrefix).at(-1);
	return ok(view, next ? `${text}\n${next.purpose}: ${next.command}` : text);
}

/** A checkpoint reads a typed answer as JSON if it can. A question takes it as it is. */
export function answerTyped(
	operations: Operations,
	request: Parameters<Operations["answer"]>[0],
): Promise<Steered> {
	const { value } = request;
	const isJson = typeof value === "string" && operations.isAtCheckpoint(request);
	return operations.answer({ ...request, value: isJson ? readAnswer(value) : value });
}

export const steer: Command = {
	name: "steer",
	summary: "Send a message to a task or a stage, or follow up on a finished task",
	arguments: [OWN_RUN, TASK, { name: "message", rest: true }],
	async run({ operations, args: { run, task = "", message = "" }, style }) {
		return steeredResult(await operations.steer({ run, task, message }), style);
	},
};

export const skip: Command = {
	name: "skip",
	summary: "Go on without a task",
	arguments: [OWN_RUN, TASK],
	async run({ operations, args: { run, task = "" }, style }) {
		return steeredResult(await operations.skip({ run, task }), style);
	},
};

export const retry: Command = {
	name: "retry",
	summary: "Start a task afresh, with a note for its agent",
	arguments: [OWN_RUN, TASK, { name: "note", optional: true, rest: true }],
	async run({ operations, args: { run, task = "", note }, style }) {
		return steeredResult(await operations.retry({ run, task, note }), style);
	},
};

export const answer: Command = {
	name: "answer",
	summary: "Answer a task's question, or a checkpoint",
	arguments: [OWN_RUN, { name: "answer", rest: true }],
	flags: [
		{ name: "task", value: "TASK", help: "The task that asks, or the id of its question" },
		...BUDGET_FLAGS,
	],
	async run({ operations, args: { run, answer: value = "" }, flags, style }) {
		const request = { run, task: textFlag(flags, "task"), value, budget: readBudget(flags) };
		return steeredResult(await answerTyped(operations, request), style);
	},
};
