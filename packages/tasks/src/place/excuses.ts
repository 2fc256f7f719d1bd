import type { EarlierTask, Plan, PlanContext, RehearsedTask } from "@piw/engine/internal";
import { type InPlaceEdits, outputOf, type StageTaskOutput } from "../output/result.ts";
import { hashOf } from "../values/hash.ts";

// A task that read a file which a later task then edited in place finds it changed on a rerun. That
// is excused only if the later task is reused too, which a rehearsal of the rest of the run shows.

export type ExcuseContext = Pick<PlanContext, "task" | "tasks" | "earlierTasks" | "rehearse">;

/** Sets the run's plan up once more, for a rehearsal. It must ask nobody, and write nothing. */
export type PlanAgain = (run: PlanContext) => Promise<Plan>;

type Writer = { task: EarlierTask; edits: InPlaceEdits; id: string };

/** Which of the edits that the run before made in place still count as this run's own. */
export class Excuses {
	readonly #context: ExcuseContext;
	readonly #planAgain: PlanAgain;
	/** The start of each group's hashes, by which an edited stage is known before it is reached. */
	readonly #identities = new Map<string, string>();
	#writers: Writer[] | undefined;
	#foreseen: { ended: number; writers: Promise<Writer[]> } | undefined;

	constructor(context: ExcuseContext, planAgain: PlanAgain) {
		this.#context = context;
		this.#planAgain = planAgain;
	}

	expect(group: string, [definition, model]: readonly [string, string, ...unknown[]]): void {
		this.#identities.set(group, `${definition}.${model}.`);
	}

	/** In the order in which they were made. It is quick, and has some that `standing` has not. */
	possible(): InPlaceEdits[] {
		return this.#candidates().map(({ edits }) => edits);
	}

	/** Those whose tasks have been reused, or will be. */
	async standing(): Promise<InPlaceEdits[]> {
		let ended = 0;
		for (const { attempts, finishedAt } of this.#context.tasks()) {
			if (attempts > 0 && finishedAt !== undefined) ended++;
		}
		// Only a task that has run can change what lies ahead.
		if (this.#foreseen?.ended !== ended) this.#foreseen = { ended, writers: this.#foresee() };
		return (await this.#foreseen.writers).map(({ edits }) => edits);
	}

	#candidates(): Writer[] {
		this.#writers ??= this.#context
			.earlierTasks()
			.flatMap((task) => {
				const { edits } = task.output as StageTaskOutput;
				const isSame = task.inputHash.startsWith(this.#identities.get(task.group) ?? "");
				return edits && isSame ? { task, edits, id: hashOf(edits) } : [];
			})
			.sort((a, b) => a.edits.at - b.edits.at);
		return this.#writers.filter(({ task }) => !this.#context.task(task.key)?.attempts);
	}

	/** Takes them all to be reused, and drops those that then are not, until the rest agree. */
	async #foresee(): Promise<Writer[]> {
		const { rehearse } = this.#context;
		let writers = this.#candidates();
		while (rehearse && writers.length > 0) {
			const assumed = writers.map(({ task }) => task);
			const played = await rehearse((run) =>
				this.#plan({ ...run, rehearse: undefined, earlierTasks: () => assumed }),
			);
			const left = stillStanding(writers, played);
			if (left.length === writers.length) break;
			writers = left;
		}
		return writers;
	}

	/** A task that has started is past being reused, whatever a check would say now. */
	async #plan(run: PlanContext): Promise<Plan> {
		const plan = await this.#planAgain(run);
		return {
			...plan,
			on: (event) =>
				plan.on(event).filter((change) => {
					const real = change.type === "hash" ? this.#context.task(change.key) : undefined;
					return !real?.attempts || real.status === "completed";
				}),
		};
	}
}

/** What a controller asks for cannot be rehearsed. If nothing else runs, it is taken to ask the same. */
function stillStanding(writers: Writer[], played: RehearsedTask[]): Writer[] {
	const reused = new Set(
		played.flatMap(({ task }) => {
			const edits = outputOf(task)?.edits;
			return edits ? hashOf(edits) : [];
		}),
	);
	const running = played.filter(({ runs }) => runs);
	const isOpen = running.length > 0 && running.every(({ task }) => task.structural);
	const redone = new Set(
		played.flatMap(({ task }) => (task.attempts > 0 && !task.structural ? task.group : [])),
	);
	return writers.filter(({ task, id }) => reused.has(id) || (isOpen && !redone.has(task.group)));
}
