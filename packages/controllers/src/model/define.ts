import type { WorkflowUpdateInput, WorkflowUpdateReceipt } from "@piw/engine";

// What the author of a controller sees. It imports nothing at run time.

export interface ConditionInput {
	type: string;
	status: boolean | "unknown";
	reason: string;
	message?: string;
}

export interface Condition extends ConditionInput {
	observedGeneration: number;
	/** Moves only when `status` does. */
	lastTransitionTime: string;
}

export interface Resource<Spec = unknown, Status = unknown> {
	metadata: {
		uid: string;
		controller: string;
		key: string;
		/** Rises with every write. */
		resourceVersion: number;
		/** Rises when `spec` changes. */
		generation: number;
		/** A deleted resource stays until this is empty, unless it is deleted with `--force`. */
		finalizers: string[];
		/** Set once a person has deleted the resource. */
		deletionTimestamp?: string;
	};
	/** JSON of up to 1 MiB. */
	spec: Spec;
	status: {
		/** The generation that the last reconcile saw. Zero before the first. */
		observedGeneration: number;
		conditions: Condition[];
		/** The controller's own JSON, of up to 1 MiB. It begins as `initialStatus(spec)`. */
		controllerStatus: Status;
		workflowRun?: Partial<ChildRun>;
	};
}

/** What it leaves out stays as it is. Conditions replace those of the same `type`. */
export interface StatusPatch<Status = unknown> {
	controllerStatus?: Status;
	conditions?: readonly ConditionInput[];
	workflowRun?: Partial<ChildRun> | null;
	finalizers?: readonly string[];
}

export interface ReconcileResult<Status = unknown> {
	kind: "settled" | "requeue";
	afterMs?: number;
	patch?: StatusPatch<Status>;
}

export interface RunRequest {
	/** Names the run within this resource. Using it again for something else is an error. */
	requestKey: string;
	/** A name or a path, as for `piw run`. */
	workflow: string;
	input?: unknown;
	task?: string;
	/** Leaves it `pending` while another run of this resource is under way. */
	alone?: boolean;
}

export interface ChildRun {
	/** Absent until it has started. */
	runId?: string;
	/**
	 * - `pending`: the day's budget has no room, or `alone` holds it back. The resource is woken when
	 *   that changes.
	 * - `waiting`: it is paused, blocked or at a checkpoint.
	 * - `interrupted`: someone stopped it, or it cannot be resumed.
	 * - `failed`: it failed, timed out or was cancelled. With no `runId` it could not start, and the
	 *   next `ensure` tries again.
	 */
	state: "pending" | "running" | "waiting" | "succeeded" | "failed" | "interrupted";
	/** Rises each time that the run is taken up again. Zero until it has started. */
	attempt: number;
	/** Why it has not started, or has not succeeded. */
	error?: string;
}

type Answer<State> = { state: State; externalRef?: string; error?: string };
type Eventually<T> = T | Promise<T>;

export interface Effect {
	/** Names the change within this resource. Using it again for something else is an error. */
	key: string;
	kind: string;
	/** JSON that says what is to be done. */
	request: unknown;
	/**
	 * Asked after a crash or an indeterminate answer. Only `not_applied` leads to another `apply`.
	 */
	observe(signal: AbortSignal): Eventually<Answer<"applied" | "not_applied" | "indeterminate">>;
	/** Called once the intent is stored. A throw counts as `indeterminate`. */
	apply(signal: AbortSignal): Eventually<Answer<"applied" | "rejected" | "indeterminate">>;
}

export type EffectRecord = { key: string } & Answer<"applied" | "rejected" | "indeterminate">;

export interface ReconcileContext<Status = unknown> {
	/** Aborts at the timeout, at shutdown, or when another process takes over. */
	signal: AbortSignal;
	settled(patch?: StatusPatch<Status>): ReconcileResult<Status>;
	requeue(patch?: StatusPatch<Status>): ReconcileResult<Status>;
	requeueAfter(ms: number, patch?: StatusPatch<Status>): ReconcileResult<Status>;
	workflows: {
		/** Starts the run once, and does not wait for its end, which wakes the resource. */
		ensure(request: RunRequest): Promise<ChildRun>;
		/** Publishes on the latest running attempt of that run. Rejects unless this process owns it. */
		publishUpdate(requestKey: string, update: WorkflowUpdateInput): Promise<WorkflowUpdateReceipt>;
	};
	effects: {
		/** Makes a change in the outside world once. */
		ensure(effect: Effect): Promise<EffectRecord>;
	};
}

/**
 * Each controller file runs in a child process of its own, in the host's folder. If it exits, or
 * goes on for 1.5 seconds after `signal` has aborted, that process and its commands are ended and
 * its reconciles are retried. A host runs up to 8 reconciles at once. A resource keeps its last 100
 * events, each cut at 64 KiB.
 */
export interface Controller<Spec = unknown, Status = unknown> {
	name: string;
	/** Throw to refuse a spec. */
	initialStatus(spec: Spec): Eventually<Status>;
	reconcile(
		ctx: ReconcileContext<Status>,
		resource: Resource<Spec, Status>,
	): Eventually<ReconcileResult<Status>>;
	/** For one reconcile. The default is a minute. */
	timeoutMs?: number;
}

export function defineController<Spec = unknown, Status = unknown>(
	controller: Controller<Spec, Status>,
): Controller<Spec, Status> {
	return controller;
}

type ConditionBuilder = (type: string, reason: string, message?: string) => ConditionInput;

function conditionOf(status: ConditionInput["status"]): ConditionBuilder {
	return (type, reason, message) => ({
		type,
		status,
		reason,
		...(message !== undefined && { message }),
	});
}

export const conditionTrue: ConditionBuilder = conditionOf(true);
export const conditionFalse: ConditionBuilder = conditionOf(false);
export const conditionUnknown: ConditionBuilder = conditionOf("unknown");
