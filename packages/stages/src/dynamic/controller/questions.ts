import type { CodeThread, Services } from "@piw/code/internal";
import type { JsonValue, Task } from "@piw/engine/internal";
import {
	anyJson,
	anyText,
	BUILT_IN_CLASSES,
	clip,
	closed,
	count,
	countFromZero,
	listOf,
	text,
} from "@piw/tasks/internal";
import * as v from "valibot";
import { outputProfile } from "../../spec/dynamic-shape.ts";
import { loopConfig } from "../decision/rules.ts";
import { judgeDecision, persistIndex } from "../decision/validate.ts";
import { findSource, noSuchSource } from "../execution/agent-request.ts";
import { readArgument } from "../execution/arguments.ts";
import type { Execution } from "../execution/execution.ts";
import type { NewEvent } from "../execution/record.ts";

const MAX_NOTES = 10_000;
const MAX_LOG_CHARS = 8_000;

const statusShape = closed({
	stallCount: v.optional(countFromZero),
	replanCount: v.optional(countFromZero),
});
const contextShape = v.object({
	expectedRound: v.optional(countFromZero),
	maxActions: v.optional(count),
	knownFindingIds: v.optional(listOf(text)),
});
const indexShape = closed({
	round: countFromZero,
	tasks: listOf(v.object({ taskId: text, outputProfile: v.optional(outputProfile) })),
	maxFindings: v.optional(count),
});
const fanoutShape = closed({
	round: countFromZero,
	decisionHash: v.optional(text),
	branches: listOf(anyJson),
});

function availableTools({ stage }: Execution): object[] {
	const { planner, workerDefaults, verifier, synthesis, allowedTools } =
		stage.dynamic.decisionLoop ?? {};
	const lists = [stage.defaults, planner, workerDefaults, verifier, synthesis].map(
		(one) => one?.tools,
	);
	const declared = [...lists, allowedTools]
		.flatMap((list) => list ?? [])
		.flatMap((tool) =>
			typeof tool === "string" ? [] : [[tool.name, tool.classification] as const],
		);
	return Array.from(new Map([...declared, ...BUILT_IN_CLASSES]), ([name, classification]) => ({
		name,
		classification,
		builtin: BUILT_IN_CLASSES.has(name),
	}));
}

/** The members of `ctx` that are answered at once. */
export function questions(execution: Execution, thread: CodeThread): Services["questions"] {
	const { run, stage, attempt, budget, tasks } = execution;
	const agents = () => tasks.orders().filter(({ isNested }) => !isNested);
	const remaining = (underWay: number) => budget.remaining(underWay, thread.clock.activeMs);
	let notes = 0;

	function note(event: NewEvent): boolean {
		if (++notes <= MAX_NOTES) return execution.note(event);
		const data = [`The limit of ${MAX_NOTES} records is reached. Later ones are dropped.`];
		if (notes === MAX_NOTES + 1) execution.note({ type: "log", data });
		return false;
	}

	return {
		phase(given: unknown) {
			const name = clip(readArgument("phase", text, given), 200);
			if (notes < MAX_NOTES) attempt.reportActivity(name);
			note({ type: "phase", name });
		},
		log(values: JsonValue[]) {
			const words = values.map((value) =>
				typeof value === "string" ? value : JSON.stringify(value),
			);
			const line = clip(words.join(" "), MAX_LOG_CHARS);
			const data = line.length < MAX_LOG_CHARS ? values : [line];
			if (note({ type: "log", data })) attempt.appendArtifact("output.log", `${line}\n`);
		},
		received: (key: unknown) => tasks.receive(String(key)),
		firstReady: (dependencies: JsonValue[]) =>
			dependencies.findIndex((names) =>
				[names].flat().every((name) => findSource(execution, String(name))),
			),
		generatedTaskIds: () => agents().map(({ key }) => key),
		generatedBranchTaskIds: () => agents().flatMap(({ key, data }) => (data.branchId ? key : [])),
		generatedTaskSpecId(given: unknown) {
			const id = readArgument("graph.generatedTaskSpecId", anyText, given);
			return tasks.find(id) ?? tasks.keyFor(id);
		},
		remaining,
		check: (underWay: number) => Object.values(remaining(underWay)).every((left) => left > 0),
		tools: () => availableTools(execution),
		config: () => loopConfig(stage.dynamic),
		loopStatus(status: unknown) {
			note({
				type: "loop.status",
				data: readArgument("dynamic.recordDecisionLoopStatus", statusShape, status),
			});
		},
		fanout(plan: unknown) {
			note({ type: "fanout.planned", data: readArgument("fanout.plan", fanoutShape, plan) });
		},
		decision: (raw: JsonValue, context: unknown) =>
			judgeDecision(
				execution,
				raw,
				readArgument("decision.validateAndPersist", contextShape, context ?? {}),
			),
		stateIndex(given: unknown) {
			const {
				round,
				tasks: named,
				maxFindings,
			} = readArgument("stateIndex.extractAndPersist", indexShape, given);
			const entries = named.map(({ taskId, outputProfile }) => {
				const source = findSource(execution, taskId);
				const task: Task | undefined = source && run.context.task(source.key);
				if (!task) throw noSuchSource(execution, taskId);
				return { task, outputProfile };
			});
			return persistIndex(execution, round, entries, maxFindings);
		},
	};
}
