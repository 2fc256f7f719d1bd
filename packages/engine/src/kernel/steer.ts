import { setTimeout as sleep } from "node:timers/promises";
import type { RunRow } from "@piw/store-sqlite/internal";
import { WorkflowError } from "../model/errors.ts";
import type { RunView } from "../model/run-view.ts";
import type { Question, Reply, Speaker, Steering, SteeringRequest } from "../model/steering.ts";
import { hasEnded } from "../model/task.ts";
import type { Services } from "./owned-runs.ts";

// The side of those who steer or answer, in any process.

const POLL_MS = 20;
const MAX_TEXT_CHARS = 20_000;

function checkText(text: string, subject: string): void {
	if (typeof text !== "string" || text.trim() === "") {
		throw new WorkflowError("invalid_input", `The ${subject} is empty.`);
	}
	if (text.length <= MAX_TEXT_CHARS) return;
	throw new WorkflowError(
		"invalid_input",
		`The ${subject} has ${text.length} characters, and the limit is ${MAX_TEXT_CHARS}. Put the text in a file, and name that.`,
	);
}

/** Refuses what could never be carried out. */
export function toRequest(view: RunView, steering: Steering, by: Speaker): SteeringRequest {
	const { action, text, group } = steering;
	if (action !== "steer" && !(["skip", "retry"].includes(action) && steering.task !== undefined)) {
		const message = "The action must be steer, or skip or retry with a task.";
		throw new WorkflowError("invalid_input", message);
	}
	if (action === "steer" || text !== undefined) checkText(text ?? "", "message");
	const request = { ...steering, id: crypto.randomUUID(), by };
	const task = view.tasks.find(({ key }) => key === steering.task);
	const kind = view.outline.groups.find(({ id }) => id === (task?.group ?? group))?.kind;
	if (!task && (steering.task !== undefined || !kind)) {
		const name = `${group === undefined ? "task" : "group"} "${steering.task ?? group}"`;
		throw new WorkflowError("task_not_found", `Run ${view.runId} has no ${name}.`);
	}
	if (!task) return request;
	const refuse = (why: string): WorkflowError =>
		new WorkflowError("invalid_input", `${task.key} ${why}`);
	if (task.structural) throw refuse("only directs other tasks. Name one of those.");
	if (text !== undefined && !task.model) throw refuse("has no agent to read a message.");
	if (action !== "skip") return request;
	if (kind === "checkpoint" || task.question?.kind === "checkpoint") {
		throw refuse("is a checkpoint. Answer it, or cancel the run.");
	}
	// It may be the test that stands between the agents and a release.
	if (!task.model && by !== "person") {
		throw new WorkflowError(
			"human_required",
			`${task.key} has no agent, so only a person can skip it.`,
		);
	}
	return request;
}

/** Whether no later owner could carry the request out. */
function isTooLate({ status, tasks, stepwise }: RunView, { action, task: key }: Steering): boolean {
	if (status === "completed" || status === "cancelled") return true;
	const task = tasks.find((one) => one.key === key);
	if (!task || !hasEnded(task.status)) return false;
	return (
		(action === "skip" && task.status === "completed") || (!!stepwise && task !== tasks.at(-1))
	);
}

/**
 * Stores a request, and waits for the word of the run's owner, if it has one. False means that it
 * came too late and changes nothing.
 */
export async function steer(
	{ store, runs, owned }: Services,
	runId: string,
	steering: Steering,
	by: Speaker,
): Promise<boolean> {
	const request = toRequest(runs.view(runId), steering, by);
	const id = await store.steering.add(runId, JSON.stringify(request));
	const { id: run } = store.read.run(runId) as RunRow;
	for (; ; await sleep(POLL_MS)) {
		await owned.get(runId)?.desk.read();
		const isRunning = runs.summary(runId).status === "running";
		if (!isRunning && isTooLate(runs.view(runId), request)) await store.steering.withdraw(id);
		const isTaken = store.steering.requests(run, id - 1)[0]?.isTaken ?? null;
		if (isTaken !== null || !isRunning) return isTaken !== 0;
	}
}

const loosely = (text: string): string => text.normalize().trim().toLowerCase();

/** The choice that a text names: itself, its number or, if nothing else will do, its start. */
function toChoice({ choices = [], onlyChoices }: Question, text: string): string | undefined {
	const typed = loosely(text);
	const begun = choices.filter((choice) => loosely(choice).startsWith(typed));
	const areNumbers = choices.some((choice) => /^\d+$/.test(choice.trim()));
	return (
		choices.find((choice) => choice === text) ??
		choices.find((choice) => loosely(choice) === typed) ??
		(/^\d+$/.test(typed) && !areNumbers ? choices[Number(typed) - 1] : undefined) ??
		(onlyChoices && begun.length === 1 ? begun[0] : undefined)
	);
}

/** Stores the answer to a question of the run, or of one nested in it. Only the first answer counts. */
export async function reply(
	{ store, runs, owned }: Services,
	runId: string,
	questionId: string,
	{ text, by }: Reply,
): Promise<Reply> {
	checkText(text, "answer");
	const gone = new WorkflowError("wrong_status", "That question no longer waits for an answer.");
	const question = runs.view(runId).questions?.find(({ id }) => id === questionId);
	if (!question) throw gone;
	if ((question.kind === "guard" || question.personOnly) && by !== "person") {
		throw new WorkflowError(
			"human_required",
			`Only a person can answer the question of ${question.label ?? question.task}.`,
		);
	}
	const choice = toChoice(question, text);
	if (choice === undefined && question.onlyChoices) {
		throw new WorkflowError(
			"invalid_answer",
			`The answer must be one of: ${question.choices?.join(", ")}.`,
		);
	}
	const given = { text: choice ?? text, by };
	if (!(await store.steering.answer(question.runId, questionId, JSON.stringify(given)))) throw gone;
	await owned.get(question.runId)?.desk.read();
	return given;
}
