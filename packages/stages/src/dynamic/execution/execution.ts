import type { Attempt, JsonValue, PlanChange, Task } from "@piw/engine/internal";
import { hashOf, type SourceSet, type Upstream } from "@piw/tasks/internal";
import type { DynamicStage } from "../../compile/compiled.ts";
import type { StageRun } from "../../steps/stage-run.ts";
import type { Approval } from "./approval.ts";
import { ControllerBudget, limitsOf } from "./budget.ts";
import { GeneratedTasks, type Job } from "./generated-tasks.ts";
import {
	ControllerRecord,
	type DynamicEvent,
	eventsOf,
	identityOf,
	type NewEvent,
} from "./record.ts";

/** What a dynamic stage keeps for one start or resume of its run. */
export interface StageParts {
	run: StageRun;
	stage: DynamicStage;
	approval: Approval;
	jobs: Map<string, Job>;
}

export function stamp(
	{ run, stage }: Pick<StageParts, "run" | "stage">,
	event: NewEvent,
): DynamicEvent {
	const at = new Date(run.context.clock.now()).toISOString();
	return { at, stage: stage.id, ...event };
}

export function journalChange(event: DynamicEvent): PlanChange {
	return { type: "journal", entry: event as unknown as JsonValue };
}

/** One pass of a controller, from its top to its end. Its calls share this. */
export class Execution {
	readonly run: StageRun;
	readonly stage: DynamicStage;
	readonly parts: StageParts;
	readonly lead: Task;
	readonly attempt: Attempt;
	readonly sources: SourceSet;
	/** Of all that the controller is given. A record holds only while this stays the same. */
	readonly inputsHash: string;
	readonly record: ControllerRecord;
	readonly budget: ControllerBudget;
	readonly tasks: GeneratedTasks;
	readonly doneByHelpers: Upstream[] = [];
	/** Notes of earlier executions that this one has yet to repeat. */
	readonly #noted = new Map<string, number>();

	constructor(parts: StageParts, lead: Task, attempt: Attempt) {
		const { run, stage } = parts;
		this.parts = parts;
		this.run = run;
		this.stage = stage;
		this.lead = lead;
		this.attempt = attempt;
		this.sources = run.sources.for(lead);
		this.inputsHash = hashOf([this.sources.hash, run.request.task, run.input]);
		this.budget = new ControllerBudget(limitsOf(stage.dynamic, run.request.nestingLeft));
		this.record = new ControllerRecord(eventsOf(run.journal, stage.id));
		this.write({ type: "controller.started", requestHash: this.inputsHash });
		for (const event of this.record.events) {
			const id = identityOf(event);
			this.#noted.set(id, (this.#noted.get(id) ?? 0) + 1);
		}
		this.tasks = new GeneratedTasks(this);
	}

	/** The changes take effect at once. Resolves when they are on disk. */
	change(changes: PlanChange[]): Promise<void> {
		return unawaited(this.attempt.signalPlan(changes as JsonValue));
	}

	write(event: NewEvent): Promise<void> {
		const stamped = stamp(this, event);
		this.record.apply(stamped);
		return this.change([journalChange(stamped)]);
	}

	/** Writes an event unless a replay is only repeating it. Returns whether it was new. */
	note(event: NewEvent): boolean {
		const id = identityOf(event);
		const times = this.#noted.get(id) ?? 0;
		if (times > 0) this.#noted.set(id, times - 1);
		else this.write(event);
		return times === 0;
	}

	/** Stores a value under the stage's part of `dynamic/`, and returns its path in the run folder. */
	save(name: string, value: unknown): string {
		const path = `dynamic/${this.stage.id}/${name}`;
		unawaited(this.run.context.saveDocument(path, `${JSON.stringify(value, null, 2)}\n`));
		return path;
	}
}

// A write fails only when the attempt is over, and then the controller is stopped anyway.
function unawaited(write: Promise<void>): Promise<void> {
	write.catch(() => {});
	return write;
}
