import type { Work } from "@piw/code/internal";
import {
	isJsonObject,
	type JsonObject,
	type Plan,
	type PlanContext,
	type Program,
	type RunView,
	TaskError,
} from "@piw/engine";
import {
	anyJson,
	closed,
	commitsOf,
	doneBy,
	flag,
	hashOf,
	lastOfEach,
	outputOf,
	ReadRecord,
	type StageTaskOutput,
	stringOr,
	type TaskBranch,
	text,
} from "@piw/tasks/internal";
import * as v from "valibot";
import { nestedSnapshot } from "../../load/snapshot.ts";
import type { StageRunInput } from "../../steps/stage-run.ts";
import { countByStatus } from "../../steps/task-state.ts";
import { readArgument, readDeclared } from "../execution/arguments.ts";
import type { Execution } from "../execution/execution.ts";
import { type Job, whyUnfinished } from "../execution/generated-tasks.ts";
import type { NestedResult } from "./types.ts";

const requestShape = stringOr(
	text,
	closed({ task: v.optional(text), input: v.optional(anyJson), wait: v.optional(flag) }),
);

/** The controls go into the nested run's last commit, so no crash can part them from its end. */
function reportingControls(plan: Plan, run: PlanContext): Plan {
	const controls = (): JsonObject =>
		Object.fromEntries([...run.tasks()].map((task) => [task.key, outputOf(task)?.control ?? null]));
	return {
		...plan,
		on: (event) =>
			plan.on(event).map((change) => {
				if (change.type !== "end") return change;
				const own = isJsonObject(change.finalOutput) ? change.finalOutput : {};
				return { ...change, finalOutput: { ...own, taskControls: controls() } };
			}),
	};
}

function summarize(specId: string, { runId, status, tasks, finalOutput }: RunView): NestedResult {
	const controls = (finalOutput as { taskControls?: Record<string, JsonObject | null> })
		?.taskControls;
	return {
		status,
		runId,
		specId,
		taskSummary: countByStatus(tasks),
		tasks: tasks.map(({ taskId, key, group, status, statusDetail }) => ({
			taskId,
			specId: key,
			stageId: group,
			status,
			statusDetail,
			control: controls?.[key] ?? undefined,
		})),
	};
}

function toOutput(result: NestedResult, view: RunView): StageTaskOutput {
	if (view.status !== "completed") {
		const message = `Nested run ${view.runId}: ${view.status}. ${view.reason?.message ?? ""}`;
		throw view.status === "blocked"
			? new TaskError(view.reason?.code ?? "blocked", message, { status: "blocked" })
			: new TaskError("nested_workflow_failed", message);
	}
	const { digest: last, worktrees } = view.finalOutput as JsonObject;
	const digest = typeof last === "string" ? last : `${view.workflow} completed.`;
	const control = JSON.parse(JSON.stringify({ schema: "nested-workflow-v1", digest, ...result }));
	const branches = Array.isArray(worktrees) ? (worktrees as TaskBranch[]) : undefined;
	return { control, analysis: digest, refs: [], ...(branches && { branches }) };
}

/** `ctx.workflow`. A task of this run stands for the nested run, so a rerun can reuse its result. */
export function planWorkflow(execution: Execution, given: unknown, asked: unknown): Work {
	const { run, stage, budget, tasks } = execution;
	const [name, { uses }] = readDeclared("workflow", stage.dynamic.workflows, given);
	const request = readArgument("workflow", requestShape, asked ?? {});
	const {
		task = run.request.task,
		input,
		wait = true,
	} = typeof request === "string" ? { task: request } : request;
	const nestingLeft = budget.limits.maxNestedWorkflowDepth - 1;
	if (nestingLeft < 0) throw budget.exhausted("maxNestedWorkflowDepth");
	const stem = `${stage.id}.${name}#`;
	const key = `${stem}${tasks.orders().filter((order) => order.key.startsWith(stem)).length + 1}`;
	const requestHash = hashOf([name, task, input, wait]);
	const started = Promise.withResolvers<NestedResult>();
	let ended: NestedResult | undefined;

	async function prepare(): Promise<Job> {
		const { hostModel, hostThinking } = run.request;
		const snapshot = nestedSnapshot(run.context, run.workflow, uses);
		const program: Program = {
			name: snapshot.name,
			kind: "stages",
			documents: snapshot.documents,
			async createPlan(setup) {
				const plan = await run.createNestedPlan(setup);
				const { runId } = setup.run;
				started.resolve({
					status: "running",
					runId,
					specId: key,
					taskSummary: countByStatus([]),
					tasks: [],
				});
				return reportingControls(plan, setup.run);
			},
		};
		const runInput: StageRunInput = { task, input, hostModel, hostThinking, nestingLeft };
		const models = hashOf([run.context.model, run.context.thinking, hostModel, hostThinking]);
		return {
			hash(own) {
				const commits = commitsOf(tasks.upstream(key));
				const parts = [snapshot.hash, models, run.sources.for(own).hash, requestHash];
				return [...parts, ...(commits ? [hashOf(commits)] : [])].join(".");
			},
			// With no file changed, it is reused whole. Otherwise it runs, and its own tasks are checked.
			check: run.recheck.from(() => ({ placement: {}, upstream: doneBy([]) })),
			async run(_task, attempt) {
				const place = { folder: run.context.cwd, tree: () => run.files.tree() };
				// After a stop, some of its tasks have seen older files than these.
				if (!attempt.resumed) await new ReadRecord(attempt, place).wholeTree();
				const { changes } = tasks.upstream(key);
				const outer = changes.length > 0 ? { outerChanges: lastOfEach(changes) } : {};
				const view = await attempt.runNested(`${key}:${requestHash}`, program, {
					...runInput,
					...outer,
				});
				ended = summarize(key, view);
				return toOutput(ended, view);
			},
		};
	}

	return {
		request: { kind: "workflow", name, requestHash, isKept: true },
		start({ recorded }) {
			const order = {
				key,
				requestHash,
				dependsOn: [],
				data: { sources: [] },
				isNested: true,
				prepare,
			};
			const result = tasks.order(order).then((own) => {
				const { schema: _schema, digest: _digest, ...stored } = outputOf(own)?.control ?? {};
				if (own.status === "completed") return stored;
				if (!ended && !recorded) throw new Error(whyUnfinished(own));
				return ended;
			});
			return wait ? result : Promise.race([started.promise, result]);
		},
	};
}
