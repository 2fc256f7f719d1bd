import type { Task } from "./task.ts";

/** A model speaks through a tool of the chat, or a command in its shell. */
export type Speaker = "person" | "model";

/** What someone has said to an agent at work. */
export interface SteeringMessage {
	id: string;
	text: string;
	by: Speaker;
}

/** `task` is a key. A message to a `group` goes to each of its tasks, those yet to start included. */
export type Steering =
	| { action: "steer"; text: string; task: string; group?: undefined }
	| { action: "steer"; text: string; group: string; task?: undefined }
	| { action: "skip"; task: string; text?: undefined; group?: undefined }
	| { action: "retry"; task: string; text?: string; group?: undefined };

/** This is a stored format. */
export type SteeringRequest = Steering & { id: string; by: Speaker };

/** What a task needs to be told. */
export interface Ask {
	/** An agent's own question, a guard's about a tool call, or one that the workflow puts. */
	kind: "agent" | "guard" | "checkpoint";
	text: string;
	choices?: string[];
	/** No other answer will do. */
	onlyChoices?: true;
	/** A model may not answer. That always holds for a guard. */
	personOnly?: true;
	/** The answer in a run that was told `yes`. */
	yes?: string;
	/** Of a guard: the tool call that waits. */
	call?: string;
}

export interface Reply {
	text: string;
	by: Speaker;
}

/** An `Ask` that waits for its answer. */
export interface Question extends Ask {
	id: string;
	/** The run of the task that asks, which may be a nested one. */
	runId: string;
	taskId: string;
	/** The task's key. */
	task: string;
	/** What a person would call the task. */
	label?: string;
	askedAt: string;
}

/** The detail of a task that waits for an answer, and the code of a run that only such tasks block. */
export const QUESTION = "question";
export const SKIPPED_ON_REQUEST = "skipped_on_request";
/** Marks a task that had ended when it was sent back to work. On `resume` it reads `cancelled`. */
export const REOPENED = "reopened";

export function isSkippedOnRequest({ statusDetail }: Pick<Task, "statusDetail">): boolean {
	return statusDetail === SKIPPED_ON_REQUEST;
}
