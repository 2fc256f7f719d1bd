import type { Task } from "@piw/engine/internal";
import { type Member, outputOf, type Source, SourceSet } from "@piw/tasks/internal";
import { type CompiledWorkflow, leadKey, type Stage, withSteps } from "../compile/compiled.ts";
import { dataOf, isPassedOver } from "./task-state.ts";

const NO_SOURCES = new SourceSet([]);

/** Works out who receives what, from a run's tasks alone. Ask only about stages that have ended. */
export class Sources {
	readonly #task: (key: string) => Task | undefined;
	readonly #stages: Map<string, Stage>;
	readonly #sets = new Map<string, SourceSet>();

	constructor(workflow: CompiledWorkflow, task: (key: string) => Task | undefined) {
		this.#task = task;
		this.#stages = new Map(workflow.stages.flatMap(withSteps).map((stage) => [stage.id, stage]));
	}

	stage(id: string): Stage | undefined {
		return this.#stages.get(id);
	}

	lead(stageId: string): Task | undefined {
		const stage = this.#stages.get(stageId);
		return stage && this.#task(leadKey(stage));
	}

	/** What these stages supply. The first task of each goes by the stage's id. */
	of(stageIds: readonly string[]): SourceSet {
		const id = stageIds.join();
		let set = this.#sets.get(id);
		if (!set) {
			const list = stageIds.flatMap((stageId) => {
				const lead = this.lead(stageId);
				return lead ? this.#named(outputOf(lead)?.members ?? [lead.key], stageId) : [];
			});
			set = new SourceSet(list);
			this.#sets.set(id, set);
		}
		return set;
	}

	/** What a task receives. A helper also gets the stages that it only comes after. */
	for(task: Task): SourceSet {
		const { sources, inherits } = dataOf(task);
		const own = sources && this.#named(sources);
		if (own && !inherits) return new SourceSet(own);
		const stage = this.#stages.get((task.parent && this.#task(task.parent)?.group) || task.group);
		// An item that may start early must not depend on whether its source had ended by then.
		if (!stage || (stage.kind === "foreach" && stage.streaming)) return NO_SOURCES;
		const shared = this.of(
			stage.kind === "support" ? [...stage.sources, ...stage.after] : stage.sources,
		);
		return own ? new SourceSet([...shared.list, ...own]) : shared;
	}

	/** The sources that a task's result can depend on: none, if its stage hides them. */
	seenBy(task: Task): SourceSet {
		const stage = this.#stages.get(task.group);
		if (stage?.kind === "shell") return NO_SOURCES;
		return stage && "inputs" in stage && !stage.inputs.artifactAccess ? NO_SOURCES : this.for(task);
	}

	#named(members: readonly Member[], firstName?: string): Source[] {
		return members.flatMap((member, index) => {
			const { name, key } =
				typeof member === "string"
					? { name: (index === 0 && firstName) || member, key: member }
					: member;
			const task = this.#task(key);
			return task && !isPassedOver(task) ? { name, task } : [];
		});
	}
}
