// The store's records. Times are milliseconds since the epoch, and `Json` is text that the store
// keeps without looking inside.
type Json = string;

/** What never changes about a run. */
export interface RunIdentity {
	runId: string;
	workflow: string;
	kind: string;
	title: string | null;
	conversationId: string | null;
	parentRunId: string | null;
	relation: string | null;
	/** Tells a parent's nested runs apart. */
	nestedKey: string | null;
	dryRun: number;
	/** The most items of each fan-out that may run. */
	itemLimit?: number | null;
	createdAt: number;
}

/** The small part of a run that every commit rewrites. */
export interface RunHead {
	status: string;
	reason: Json | null;
	updatedAt: number;
	lastSeq: number;
	totalTasks: number;
	completedTasks: number;
	failedTasks: number;
	runningTasks: number;
	tokens: number;
	costUsd: number;
	/** Whether some of the usage was estimated. */
	hasEstimates: number;
}

export interface RunRow extends RunIdentity, RunHead {
	/** The run's number in this store, which its other rows carry. */
	id: number;
	continuedBy: string | null;
	revision: number;
	fence: number;
	owner: Json | null;
	leaseUntil: number;
}

export interface TaskDefinitionRow {
	key: string;
	group: string;
	model: string | null;
	structural: number;
	/** Dependencies and other settings. */
	options: Json | null;
	data: Json | null;
}

/** The latest attempt lives here, so that most tasks need one row in all. */
export interface TaskStateRow {
	number: number;
	status: string;
	detail: string | null;
	error: Json | null;
	/** When writing, null keeps the stored output. */
	output: Json | null;
	inputHash: string | null;
	reused: number;
	attempts: number;
	attemptId: string | null;
	startedAt: number | null;
	finishedAt: number | null;
	/** Summed over all attempts. */
	tokens: number;
	costUsd: number;
	hasEstimates: number;
	runner: string | null;
	activity: string | null;
	activityAt: number | null;
	heardAt: number | null;
	/** How long the latest attempt waited for answers. */
	waitedMs: number | null;
	/** Where the turns begin that the next attempt would continue. */
	thread: Json | null;
	/** What to book for the task's open requests, should their owner die. */
	inFlight: Json | null;
}

export type TaskRow = TaskDefinitionRow & TaskStateRow;

/** An attempt whose task has since moved on. The first record of an attempt stands. */
export interface AttemptRow {
	task: number;
	number: number;
	attemptId: string;
	model: string | null;
	startedAt: number;
	finishedAt: number | null;
	outcome: string | null;
	/** The task's totals when the attempt ended. */
	tokens: number;
	costUsd: number;
}

/** One message of an agent's conversation. */
export interface NewTurnRow {
	task: number;
	/** The attempt's number. */
	attempt: number;
	conversation: string;
	at: number;
	turn: Json;
	/** What only the worker reads. */
	data: Json | null;
}

export interface TurnRow extends NewTurnRow {
	/** Rises with each turn of a run. */
	id: number;
}

export interface SteeringRow {
	id: number;
	request: Json;
	/** Null until an owner has decided. Zero if it came too late. */
	isTaken: number | null;
}

export interface QuestionRow {
	runId: string;
	id: string;
	/** The number, key and status of the task that asks. */
	task: number;
	key: string;
	status: string;
	question: Json;
	answer: Json | null;
}

export interface EventRow {
	seq: number;
	at: number;
	type: string;
	task: number | null;
	attemptId: string | null;
	payload: Json | null;
}

export interface UpdateRow {
	/** The sequence number of its event. */
	seq: number;
	at: number;
	updateId: string;
	nodeId: string;
	attemptId: string;
	type: string;
	key: string;
	data: Json;
}

export interface NewUpdateRow extends UpdateRow {
	/** The update that this one replaces. */
	previousSeq: number | null;
	idempotencyKey: string | null;
	/** A digest of the key's history, so that readers need not scan it. */
	summary: Json | null;
}

export interface CurrentUpdateRow extends UpdateRow {
	summary: Json | null;
}

export interface OutboxRow {
	runId: string;
	key: string;
	conversationId: string | null;
	kind: string;
	message: string;
	createdAt: number;
	deliveredAt: number | null;
}

export type NewOutboxRow = Pick<OutboxRow, "key" | "kind" | "message" | "createdAt">;

export interface GroupSizeRow {
	run: number;
	group: string;
	size: number;
}

/** The time and cost of a task that really ran to completion. */
export interface TaskSampleRow {
	run: number;
	group: string;
	model: string | null;
	durationMs: number;
	tokens: number;
	costUsd: number;
}

/** Everything that one commit writes for one run. */
export interface Changes {
	head: RunHead;
	leaseUntil: number;
	/** Gives the claim up in this commit. */
	release?: boolean;
	tasks?: TaskRow[];
	taskStates?: TaskStateRow[];
	attempts?: AttemptRow[];
	events?: EventRow[];
	updates?: NewUpdateRow[];
	/** Appended to the task's list of artifact chunks. */
	artifacts?: { task: number; chunk: Json }[];
	turns?: NewTurnRow[];
	steering?: { id: number; isTaken: boolean }[];
	/** A null question deletes it, with its answer. */
	questions?: { id: string; task: number; question: Json | null; answer?: Json }[];
	journal?: Json[];
	documents?: { name: string; text: string }[];
	/** A null time clears the timer. */
	timers?: { key: string; at: number | null }[];
	outbox?: NewOutboxRow[];
	/** The `seq` of each event that a person must be told of. */
	notices?: number[];
	processGroups?: { pid: number; running: boolean }[];
	/** Deletes the run's control requests up to this id. */
	handledRequest?: number;
}
