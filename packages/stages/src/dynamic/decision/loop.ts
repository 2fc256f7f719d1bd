import type { JsonObject, JsonValue } from "@piw/engine";
import { clip, outputOf, type Sections } from "@piw/tasks/internal";
import { findSource } from "../execution/agent-request.ts";
import { planAgent } from "../execution/agents.ts";
import type { Execution } from "../execution/execution.ts";
import { whyUnfinished } from "../execution/generated-tasks.ts";
import type { IndexEntry, StateIndex } from "../findings/state-index.ts";
import { choiceFor, idOf } from "./policy.ts";
import { actionPrompt, plannerPrompt, sampleDecision, withDecisionSchema } from "./prompts.ts";
import type { PlannerInput } from "./rules.ts";
import {
	DECISION_SCHEMA,
	type Decision,
	type LoopConfig,
	loopConfig,
	type TaskAction,
} from "./rules.ts";
import { judgeDecision, persistIndex } from "./validate.ts";

interface LoopOptions {
	maxRounds?: number;
	buildPrompt?(input: PlannerInput): Promise<string>;
}

type Status = "synthesized" | "stopped" | "blocked" | "exhausted";

const PLANNER_SCHEMA = { properties: { schema: { const: DECISION_SCHEMA } } };

/** What a round must add to, or else it is a stall. */
function knowledge({ findings, tasks }: StateIndex): number {
	const reporters = new Set(findings.map(({ taskId }) => taskId));
	const claims = findings.flatMap(({ title, status }) =>
		status === "unverified" ? title : [title, `${title} ${status}`],
	);
	const others = tasks.filter(
		({ taskId, status }) => status === "completed" && !reporters.has(taskId),
	);
	return new Set([...claims, ...others.map(({ digest }) => digest)]).size;
}

/**
 * A planner decides, agents carry the decision out, and an index of their results goes back to the
 * planner. Each round waits for all its tasks, so the loop follows from their results alone.
 */
class DecisionLoop {
	readonly #execution: Execution;
	readonly #options: LoopOptions;
	readonly #config: LoopConfig;
	readonly #maxRounds: number;
	readonly #work: IndexEntry[] = [];
	readonly #decisions: (PlannerInput["decisions"][number] & JsonObject)[] = [];
	readonly #indexes: JsonObject[] = [];
	readonly #caveats: string[] = [];
	#index: StateIndex | undefined;
	#stallCount = 0;
	#replanCount = 0;

	constructor(execution: Execution, options: LoopOptions) {
		this.#execution = execution;
		this.#options = options;
		this.#config = loopConfig(execution.stage.dynamic);
		this.#maxRounds = options.maxRounds ?? this.#config.maxDecisionRounds;
	}

	async run(): Promise<Sections> {
		const { failOnInvalidDecision, maxStalls } = this.#config.stopPolicy;
		for (let round = 0; round < this.#maxRounds; round++) {
			const { decision, refusal, planners } = await this.#decide(round);
			const [first] = decision?.nextActions ?? [];
			if (decision?.status === "blocked" || (refusal && failOnInvalidDecision)) {
				// A resume then asks the planner again, rather than replaying what it said.
				for (const name of planners) this.#execution.note({ type: "task.rejected", name });
				return this.#end("blocked", first?.type === "stop" ? first.reason : String(refusal));
			}
			if (first?.type === "stop") {
				this.#caveats.push(...(first.caveats ?? []));
				return this.#end("stopped", first.reason);
			}
			const actions = (decision?.nextActions ?? []) as TaskAction[];
			if (decision?.status === "synthesize") return this.#synthesize(actions);
			if (refusal) this.#caveats.push(refusal);
			await this.#advance(round, actions);
			if (this.#stallCount >= maxStalls)
				return this.#runOut(`${maxStalls} rounds in a row brought nothing new.`);
		}
		return this.#runOut(`The planner used all ${this.#maxRounds} rounds without finishing.`);
	}

	async #decide(
		round: number,
	): Promise<{ decision?: Decision; refusal?: string; planners: string[] }> {
		const execution = this.#execution;
		const planners: string[] = [];
		let repair: PlannerInput["repair"];
		for (let attempt = 0; attempt <= this.#config.repair.maxAttempts; attempt++) {
			const input = {
				round,
				maxRounds: this.#maxRounds,
				task: execution.run.request.task,
				config: this.#config,
				decisions: this.#decisions,
				generatedTaskIds: this.#work.map(({ task }) => task.key),
				stateIndex: this.#index,
				stallCount: this.#stallCount,
				repair,
			};
			const defaultPrompt = plannerPrompt(execution, input);
			const own = await this.#options.buildPrompt?.({ ...input, defaultPrompt });
			const prompt = withDecisionSchema(own ?? defaultPrompt);
			const id = `decide-r${round}${attempt > 0 ? `-repair-${attempt}` : ""}`;
			const extras = {
				basis: own ?? [this.#maxRounds, this.#index, repair],
				controlSchema: PLANNER_SCHEMA,
				sample: sampleDecision(round, this.#maxRounds),
			};
			const request = { id, prompt, profile: "planner", dependsOn: this.#completed() } as const;
			const task = await execution.tasks.order(planAgent(execution, request, extras));
			const raw = outputOf(task)?.control;
			if (!raw) throw new Error(whyUnfinished(task));
			planners.push(task.key);
			const knownFindingIds = this.#index?.findings.map((finding) => finding.id) ?? [];
			const {
				decision,
				decisionHash = "",
				errors,
			} = judgeDecision(execution, raw, { expectedRound: round, knownFindingIds });
			if (decision) {
				this.#decisions.push({
					round,
					decisionId: decision.decisionId,
					status: decision.status,
					decisionHash,
				});
				return { decision, planners };
			}
			repair = { attempt: attempt + 1, errors, decision: raw };
		}
		return {
			refusal: `The planner gave no valid decision in round ${round}. ${repair?.errors.join(" ")}`,
			planners,
		};
	}

	#completed(): string[] {
		return this.#work.flatMap(({ task }) => (outputOf(task) ? task.key : []));
	}

	async #carryOut(actions: readonly TaskAction[]): Promise<IndexEntry[]> {
		const execution = this.#execution;
		const entries = actions.map(async (action) => {
			const choice = choiceFor(execution, action);
			const findingId = action.type === "verify" ? action.targetFindingId : undefined;
			const finding = this.#index?.findings.find(({ id }) => id === findingId);
			const dependsOn = [
				...(action.type === "synthesize" ? this.#completed() : []),
				...((action.type === "add_work_item" && action.dependsOn) || []),
				...(action.inputRefs ?? []).map(({ taskId }) => taskId),
				...(finding ? [finding.taskId] : []),
			].map((name) => findSource(execution, name)?.key ?? name);
			const prompt = actionPrompt(action, finding, this.#index);
			const request = { ...choice, id: idOf(action), prompt, dependsOn, branchId: action.actionId };
			const basis = [action, action.type === "synthesize" ? this.#index : finding];
			const task = await execution.tasks.order(planAgent(execution, request, { basis }));
			return { task, outputProfile: choice.outputProfile, findingId };
		});
		const done = await Promise.all(entries);
		for (const { task } of done) execution.tasks.receive(task.key);
		return done;
	}

	async #advance(round: number, actions: readonly TaskAction[]): Promise<void> {
		const execution = this.#execution;
		const branches = actions.map((action) => ({
			branchId: action.actionId,
			type: action.type,
			specId: execution.tasks.claim(idOf(action)),
		}));
		execution.note({ type: "fanout.planned", data: { round, branches } });
		if (this.#stallCount > 0) this.#replanCount++;
		const entries = await this.#carryOut(actions);
		this.#work.push(...entries);
		for (const { task } of entries)
			if (!outputOf(task)) this.#caveats.push(clip(whyUnfinished(task), 500));
		const before = this.#index ? knowledge(this.#index) : 0;
		const { index, digest, artifacts } = persistIndex(execution, round, this.#work);
		this.#index = index;
		this.#indexes.push({ round, digest, artifacts });
		this.#stallCount = knowledge(index) > before ? 0 : this.#stallCount + 1;
		const data = { round, stallCount: this.#stallCount, replanCount: this.#replanCount };
		execution.note({ type: "loop.status", data });
	}

	async #synthesize(actions: readonly TaskAction[]): Promise<Sections> {
		const tasks = (await this.#carryOut(actions)).map(({ task }) => task);
		const outputs = tasks.flatMap((task) => outputOf(task) ?? []);
		const digest =
			outputs.map(({ control }) => control.digest).join(" ") || "No answer was written.";
		const { control } = this.#end("synthesized", digest, {
			outputTasks: tasks.flatMap((task) => (outputOf(task) ? task.key : [])),
			omissions: tasks.flatMap((task) => (outputOf(task) ? [] : whyUnfinished(task))),
		});
		const analysis = outputs.map((output) => output.analysis).join("\n\n") || digest;
		return { control, analysis, refs: outputs.flatMap(({ refs }) => refs) };
	}

	/** A direct run has no later stage to make use of its work, so it answers from what there is. */
	async #runOut(why: string): Promise<Sections> {
		const { stage, tasks } = this.#execution;
		this.#caveats.push(why);
		if (!stage.isDirect || this.#completed().length === 0) return this.#end("exhausted", why);
		let actionId = "answer";
		while (tasks.find(actionId)) actionId += "_";
		return this.#synthesize([
			{ type: "synthesize", actionId, prompt: `${why} Say what is still open.` },
		]);
	}

	#end(status: Status, words: string, more: Record<string, JsonValue> = {}): Sections {
		const { stage, tasks } = this.#execution;
		const control = {
			schema: "dynamic-controller-result-v1",
			digest: clip(words, stage.output.maxDigestChars),
			status,
			decisions: this.#decisions,
			generatedTasks: tasks.orders().map(({ key }) => key),
			outputTasks: [],
			stateIndexes: this.#indexes,
			blockers: status === "blocked" ? [words] : [],
			omissions: [],
			caveats: this.#caveats,
			...more,
		};
		return { control, analysis: [...new Set([words, ...this.#caveats])].join("\n\n"), refs: [] };
	}
}

export function runDecisionLoop(execution: Execution, options: LoopOptions): Promise<Sections> {
	return new DecisionLoop(execution, options).run();
}
