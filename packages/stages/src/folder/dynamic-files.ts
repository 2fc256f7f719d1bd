import { appendFileSync, existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { type CompiledWorkflow, type DynamicStage, leadKey } from "../compile/compiled.ts";
import { limitsOf } from "../dynamic/execution/budget.ts";
import { ControllerRecord, type DynamicEvent, eventsOf } from "../dynamic/execution/record.ts";
import { isLive } from "../steps/task-state.ts";
import { writeWhole } from "./files.ts";
import type { RunData } from "./records.ts";

const pretty = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;
const lines = (values: unknown[]): string =>
	values.map((value) => `${JSON.stringify(value)}\n`).join("");

function stateOf(run: RunData, stage: DynamicStage): Record<string, unknown> {
	const { events, approval } = new ControllerRecord(eventsOf(run.journal(), stage.id));
	const ofType = (type: string): DynamicEvent[] => events.filter((event) => event.type === type);
	const lead = run.task(leadKey(stage));
	const generatedTaskIds = ofType("task.generated").map(({ name = "" }) => name);
	const nestedWorkflows = generatedTaskIds.filter((key) => key.includes("#")).length;
	return {
		stageId: stage.id,
		status: lead?.status,
		statusDetail: lead?.statusDetail,
		phase: ofType("phase").at(-1)?.name,
		generatedTaskIds,
		counters: {
			agents: generatedTaskIds.length - nestedWorkflows,
			runningAgents: generatedTaskIds.filter((key) => run.task(key)?.status === "running").length,
			graphMutations: generatedTaskIds.length,
			helperRuns: ofType("helper.started").length,
			nestedWorkflows,
		},
		budget: limitsOf(stage.dynamic),
		approval: approval && { fingerprint: approval.requestHash, ...(approval.data as object) },
		decisionLoop: ofType("loop.status").at(-1)?.data,
		fanouts: ofType("fanout.planned").map(({ data }) => data),
	};
}

/**
 * The part of a run folder that follows from the journal.
 * - `events.jsonl` has each request with its hash, each result, decision and approval.
 * - `state.json` has each controller's status, phase, tasks and counters.
 * - `controller.log` has a JSON line for each `ctx.log`.
 * - `STAGE/decision-*.json` and `STAGE/state-index-*.json` have every decision and index.
 */
export class DynamicFiles {
	readonly #folder: string;
	readonly #run: RunData;
	readonly #workflow: CompiledWorkflow;
	#written = 0;

	constructor(folder: string, run: RunData, workflow: CompiledWorkflow) {
		this.#folder = folder;
		this.#run = run;
		this.#workflow = workflow;
	}

	/** Returns what `run.json` says of the controllers, if there are any. */
	write(): Record<string, unknown> | undefined {
		const stages = this.#workflow.stages.filter((stage) => stage.kind === "dynamic");
		if (stages.length === 0) return undefined;
		const path = (name: string): string => join(this.#folder, "dynamic", name);
		mkdirSync(path(""), { recursive: true });

		const events = eventsOf(this.#run.journal());
		if (!existsSync(path("events.jsonl")) || !existsSync(path("controller.log"))) this.#written = 0;
		const fresh = events.slice(this.#written);
		const logs = fresh.flatMap(({ type, at, stage, data }) =>
			type === "log" ? { at, stage, args: data } : [],
		);
		const put = this.#written === 0 ? writeWhole : appendFileSync;
		// If either write fails, the next pass starts both files again.
		this.#written = 0;
		put(path("events.jsonl"), lines(fresh.filter(({ type }) => type !== "log")));
		put(path("controller.log"), lines(logs));
		this.#written = events.length;

		const controllers = Object.fromEntries(
			stages.map((stage) => [leadKey(stage), stateOf(this.#run, stage)]),
		);
		writeWhole(path("state.json"), pretty({ schema: "dynamic-state-v1", controllers }));
		const generatedTasks = [...this.#run.tasks()]
			.filter((task) => isLive(task) && Object.hasOwn(controllers, task.parent ?? ""))
			.map(({ key, taskId, group, dependsOn, model, data }) => ({
				specId: key,
				taskId,
				stageId: group,
				dependsOn,
				model,
				...(data as object),
			}));
		writeWhole(join(this.#folder, "compiled.json"), pretty({ ...this.#workflow, generatedTasks }));
		return {
			events: "dynamic/events.jsonl",
			state: "dynamic/state.json",
			log: "dynamic/controller.log",
		};
	}
}
