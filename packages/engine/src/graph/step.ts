import { sleepUntil } from "../model/clock.ts";
import type { Attempt, PlanContext } from "../model/plan.ts";
import type { WorkflowRunState } from "../model/run-state.ts";
import type { Task } from "../model/task.ts";
import { toTime } from "../model/trace.ts";
import type { Frame } from "../read/graph-state.ts";
import type { Graph } from "./compile.ts";
import type { StepPlace } from "./place.ts";
import type { WorkflowActionContext, WorkflowNodeContext } from "./types.ts";

/** One visit to a node, while it runs. */
export class Step {
	readonly graph: Graph;
	readonly run: PlanContext;
	readonly task: Task;
	readonly attempt: Attempt;
	/** What the step's record needs of its artifacts, kept so that it need not read them back. */
	artifacts: Record<string, string> | undefined;
	/** Queued in the commit that completes the task. */
	notification: { kind: string; message: string } | undefined;
	place: StepPlace;
	readonly #frame: Frame;
	#pause: AbortController | undefined;

	constructor(graph: Graph, run: PlanContext, frame: Frame, task: Task, attempt: Attempt) {
		this.graph = graph;
		this.run = run;
		this.#frame = frame;
		this.task = task;
		this.attempt = attempt;
		this.place = { settings: { cwd: run.cwd } };
	}

	saveArtifact(name: string, text: string): void {
		this.artifacts = { ...this.artifacts, [name]: text };
		this.attempt.saveArtifact(name, text);
	}

	/** Ends the sleeps that asked to end on a pause, if one has come. */
	noticePause(): void {
		if (!this.#pause || !this.run.isPausing()) return;
		this.#pause.abort();
		this.#pause = undefined;
	}

	// `state` and `signal` are getters because few callbacks use them, and each has a cost.
	context(): WorkflowNodeContext {
		const step = this;
		const { input, outputs, results } = this.#frame;
		return {
			input,
			outputs,
			results,
			cwd: this.place.settings.cwd,
			now: () => this.run.clock.now(),
			get state() {
				return step.#state();
			},
			get signal() {
				return step.attempt.signal;
			},
		};
	}

	actionContext(): WorkflowActionContext {
		const context = this.context() as WorkflowActionContext;
		context.publishUpdate = (update) => {
			const receipt = this.attempt.publishUpdate(update);
			// An update that nobody awaits must not take the host's process down when it is refused.
			receipt.catch(() => {});
			return receipt;
		};
		context.sleepUntil = async (timeMs, { endOnPause } = {}) => {
			if (!Number.isFinite(timeMs)) throw new TypeError("sleepUntil takes a time in milliseconds");
			const { signal } = this.attempt;
			if (!endOnPause) return sleepUntil(this.run.clock, timeMs, signal);
			if (this.run.isPausing()) return;
			this.#pause ??= new AbortController();
			await sleepUntil(this.run.clock, timeMs, AbortSignal.any([signal, this.#pause.signal])).catch(
				() => signal.throwIfAborted(),
			);
		};
		return context;
	}

	#state(): WorkflowRunState {
		return {
			...this.runState(),
			...(this.run.isPausing() && { paused: true }),
			currentNode: this.task.group.slice(this.#frame.prefix.length),
			currentAttemptId: this.attempt.attemptId,
		};
	}

	/** The state, without what it says of the current node. */
	runState(): WorkflowRunState {
		const { run } = this;
		const { input, outputs, results, steps } = this.#frame;
		return {
			schema: "pi-workflows.run-state.v1",
			runId: run.runId,
			workflowName: this.graph.workflow.name,
			...(run.title !== undefined && { runTitle: run.title }),
			...(run.parentRunId !== undefined && { parentRunId: run.parentRunId }),
			status: "running",
			input,
			outputs,
			results,
			steps,
			updates: run.updates(),
			startedAt: toTime(run.createdAt),
			updatedAt: toTime(run.clock.now()),
		};
	}
}
