import { pathToFileURL } from "node:url";
import type { CodeProcess, CodeThread, Work } from "@piw/code/internal";
import { Replay, reportThrown, runCode, type Services } from "@piw/code/internal";
import {
	type JsonObject,
	type JsonValue,
	messageOf,
	type Task,
	TaskError,
} from "@piw/engine/internal";
import {
	closed,
	count,
	dotPath,
	flag,
	hashOf,
	listOf,
	outputOf,
	stringOr,
	text,
	valueAt,
	withValueAt,
} from "@piw/tasks/internal";
import * as v from "valibot";
import { enforceSwitches } from "../../compile/dynamic.ts";
import { controlsOf, createHelperCall, helperOffers } from "../../steps/helper-context.ts";
import { runDecisionLoop } from "../decision/loop.ts";
import type { PlannerInput } from "../decision/rules.ts";
import { findSource, noSuchSource, requestShape } from "../execution/agent-request.ts";
import { planAgent } from "../execution/agents.ts";
import { readArgument, withoutNulls } from "../execution/arguments.ts";
import type { Execution } from "../execution/execution.ts";
import { type TaskOrder, whyUnfinished } from "../execution/generated-tasks.ts";
import { createContext } from "./context.ts";
import { planHelper } from "./helper-calls.ts";
import { planWorkflow } from "./nested-runs.ts";
import { questions } from "./questions.ts";
import type { AgentResult, TaskResult } from "./types.ts";

const resultShape = stringOr(
	text,
	closed({
		taskId: v.optional(text),
		specId: v.optional(text),
		include: v.optional(listOf(dotPath)),
		allowFailed: v.optional(flag),
	}),
);
const loopShape = closed({ maxRounds: v.optional(count) });

function agentCall(execution: Execution, given: unknown): Work {
	const request = readArgument("agent", requestShape, withoutNulls(given));
	let order: TaskOrder;
	try {
		enforceSwitches(execution.stage, request);
		order = planAgent(execution, request);
	} catch (error) {
		throw new Error(`ctx.agent: ${messageOf(error)}`);
	}
	return {
		request: { kind: "agent", name: order.key, requestHash: order.requestHash },
		async start(): Promise<AgentResult> {
			const task = await execution.tasks.order(order);
			const control = outputOf(task)?.control;
			if (!control) throw new Error(whyUnfinished(task));
			return { status: "completed", taskId: task.taskId, specId: task.key, control };
		},
	};
}

function pick(control: JsonObject, include: readonly string[]): JsonObject {
	return ["$.schema", "$.digest", ...include].reduce<JsonValue>((picked, path) => {
		const value = valueAt(control, path);
		return value === undefined ? picked : withValueAt(picked, path, value);
	}, {}) as JsonObject;
}

function resultCall(execution: Execution, given: unknown): Work {
	const request = readArgument("result", resultShape, given);
	const {
		taskId = "",
		specId = taskId,
		include = [],
		allowFailed,
	} = typeof request === "string" ? { specId: request } : request;
	if (specId === "") throw new TypeError('ctx.result: give a "taskId" or a "specId".');
	const source = findSource(execution, specId);
	if (!source) throw noSuchSource(execution, specId);
	const { key, isGenerated } = source;
	return {
		request: { kind: "result", name: key, requestHash: hashOf([include, allowFailed]) },
		async start(): Promise<TaskResult> {
			const task = (await execution.tasks.ended(key)) ?? (execution.run.context.task(key) as Task);
			const control = outputOf(task)?.control;
			if (!control && !allowFailed) throw new Error(whyUnfinished(task));
			const files = {
				control: "control.json",
				analysis: "analysis.md",
				refs: "refs.json",
				raw: "raw.md",
			};
			const paths = Object.entries(files).map(([name, file]) => [
				name,
				`tasks/${task.taskId}/${file}`,
			]);
			return {
				status: task.status,
				statusDetail: task.statusDetail,
				taskId: task.taskId,
				specId: key,
				control: control && pick(control, include),
				artifacts: control ? Object.fromEntries(paths) : {},
				scope: isGenerated ? "generated" : "source",
			};
		},
	};
}

function loopCall(execution: Execution, thread: CodeThread, given: unknown, key: unknown): Work {
	const { maxRounds } = readArgument("dynamic.runDecisionLoop", loopShape, given);
	async function buildPrompt(argument: PlannerInput): Promise<string> {
		const { value, error } = await thread.invoke({ type: "callback", key: Number(key), argument });
		if (typeof value === "string" && value.trim() !== "") return value;
		throw new Error(`buildPlannerPrompt: ${error?.message ?? "it must return the prompt's text."}`);
	}
	return {
		request: { kind: "decision-loop", name: execution.stage.id, requestHash: hashOf(maxRounds) },
		start: () =>
			runDecisionLoop(execution, {
				maxRounds,
				buildPrompt: key === null ? undefined : buildPrompt,
			}),
	};
}

/** The members of `ctx` whose requests and results are recorded, and replayed in order. */
function recordedCalls(execution: Execution, thread: CodeThread): Services["recorded"] {
	return {
		agent: (request) => agentCall(execution, request),
		result: (request) => resultCall(execution, request),
		helper: (name, input) => planHelper(execution, thread, name, input as JsonValue),
		workflow: (name, request) => planWorkflow(execution, name, request),
		decisionLoop: (options, callback) => loopCall(execution, thread, options, callback),
	};
}

/** Runs a controller in a thread of its own, and resolves with what it returned. */
export function runController(execution: Execution, process: CodeProcess): Promise<JsonValue> {
	const { run, stage, attempt, budget, record, sources } = execution;
	const { uses } = stage.dynamic;
	const argument = {
		task: run.request.task,
		input: run.input ?? {},
		sources: controlsOf(sources.list),
		dryRun: run.context.dryRun,
	};
	const offers = helperOffers(run, execution.lead, attempt);
	return runCode(process, attempt, {
		apis: { controller: createContext, helper: createHelperCall },
		entry: {
			type: "module",
			api: "controller",
			url: pathToFileURL(run.bundlePath(uses)).href,
			argument,
		},
		maxActiveMs: budget.limits.maxRuntimeMs,
		replay: new Replay(record.events, (event) => execution.write(event)),
		connect: (thread) => ({
			questions: { ...questions(execution, thread), ...offers.questions },
			recorded: recordedCalls(execution, thread),
			passing: offers.passing,
		}),
		failure(error) {
			const message = reportThrown(run.bundlePath(), attempt, uses, error);
			const cause = Object.assign(new Error(error.message), { stack: error.stack });
			return new TaskError("dynamic_controller_failed", message, { cause });
		},
		overtime: () => budget.exhausted("maxRuntimeMs"),
		abandon: () => execution.tasks.abandon(),
	}).catch((error) => {
		offers.endCommands();
		throw error;
	});
}
