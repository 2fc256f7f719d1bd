import {
	type Attempt,
	hasEnded,
	messageOf,
	type PlanChange,
	REOPENED,
	type Task,
	TaskError,
} from "@piw/engine/internal";
import { compileContract, DEFAULT_OUTPUT, type StageTaskOutput } from "@piw/tasks/internal";
import { type DynamicStage, leadKey } from "../../compile/compiled.ts";
import { agentFor, type Choice, PROFILE_NAMES } from "../../compile/dynamic.ts";
import { waitsFor } from "../../compile/outline.ts";
import { type AgentHost, prepareAgentStep } from "../../steps/agent-step.ts";
import type { StageKind } from "../../steps/stage-run.ts";
import { fellShort, succeeded } from "../../steps/task-state.ts";
import { createApproval } from "../execution/approval.ts";
import { Execution, journalChange, type StageParts, stamp } from "../execution/execution.ts";
import type { Job } from "../execution/generated-tasks.ts";
import { runController } from "./controller.ts";
import { toOutput } from "./result.ts";

/** A model or a tool that the spec names, but Pi lacks, refuses the run before anything is spent. */
async function checkProfiles(run: AgentHost, stage: DynamicStage): Promise<void> {
	async function check(choice: Choice): Promise<void> {
		const agent = agentFor({ run, stage }, choice);
		const work = {
			agent,
			prompt: "",
			showsTask: false,
			inputs: stage.inputs,
			output: DEFAULT_OUTPUT,
		};
		await prepareAgentStep(run, stage.id, work);
	}
	const profiles = PROFILE_NAMES.filter((name) => stage.dynamic.decisionLoop?.[name]);
	for (const profile of profiles) await check({ profile });
	// This only lets the run state its model. The controller may name another, or need none.
	if (profiles.length === 0) await check({ tools: [] }).catch(() => {});
}

/**
 * A controller and the tasks that it asks for. The lead task is never reused: on a resume or a
 * rerun the controller runs again, which costs nothing, and its tasks are reused one by one.
 */
export const dynamic: StageKind<DynamicStage> = async (stage, run) => {
	const { context } = run;
	const lead = leadKey(stage);
	const asks = stage.dynamic.permissions?.approval === "ask";
	const contract = compileContract(stage.output);
	const questionOver = new AbortController();
	const approval = createApproval(run, stage, questionOver.signal);
	const parts: StageParts = { run, stage, approval, jobs: new Map() };
	const news = (): PlanChange[] =>
		approval.takeNews().map((event) => journalChange(stamp(parts, event)));
	if (context.task(lead)?.status !== "completed") await checkProfiles(run, stage);

	async function control(task: Task, attempt: Attempt): Promise<StageTaskOutput> {
		let execution = new Execution(parts, task, attempt);
		approval.onNews = () => execution.change(news());
		attempt.signal.addEventListener("abort", () => questionOver.abort());
		try {
			if (asks) {
				attempt.reportActivity("waiting for approval");
				await approval.require();
			}
			attempt.reportActivity("directing its tasks");
			const returned = await run.code.orAlone(async (process) => {
				if (process !== run.code) {
					// It lost its process. The tasks under way finish first, so the replay reuses them.
					const running = run.childrenOf(lead).filter(({ status }) => !hasEnded(status));
					if (running.length > 0) await attempt.waitFor(running.map(({ key }) => key));
					execution = new Execution(parts, task, attempt);
				}
				return runController(execution, process);
			});
			await execution.tasks.finish();
			const output = toOutput(execution, contract, returned);
			execution.write({ type: "controller.completed" });
			return output;
		} catch (error) {
			const { status = "failed", detail = null } = error instanceof TaskError ? error : {};
			execution.tasks.abandon();
			execution.write({
				type: `controller.${status}`,
				data: { detail, message: messageOf(error) },
			});
			throw error;
		} finally {
			questionOver.abort();
		}
	}

	function readyChild(task: Task): PlanChange[] {
		const { key, dependsOn = [] } = task;
		const failed = dependsOn.find((other) => context.task(other)?.status !== "completed");
		if (failed) {
			const message = `${failed} did not complete.`;
			return [{ type: "skip", key, detail: "skipped_after_dependency_failure", message }];
		}
		const job = parts.jobs.get(key);
		return job ? [{ type: "hash", key, inputHash: job.hash(task), check: job.check }] : [];
	}

	return {
		lead: { structural: true },
		// A stage that starts with the run asks now, so the answer is stored before the run can detach.
		async askFirst() {
			const startsNow = !context.task(lead) && waitsFor(stage).length === 0;
			if (asks && startsNow) await approval.ask();
		},
		ready: (task) => (task.key === lead ? news() : readyChild(task)),
		execute: (task, attempt) =>
			task.key === lead
				? control(task, attempt)
				: (parts.jobs.get(task.key) as Job).run(task, attempt),
		// Only the controller's execution signals, and it sends the changes themselves.
		signal: (_task, changes) => changes as PlanChange[],
		resume(stale) {
			// A controller that was only cut short sees its failed tasks fail again, and so keeps its course.
			const reopened = run
				.childrenOf(lead)
				.flatMap(({ key, statusDetail }) => (statusDetail === REOPENED ? key : []));
			const isRetry = stale || reopened.length > 0 || context.task(lead)?.status !== "pending";
			const undone = run
				.childrenOf(lead)
				.filter((task) => !hasEnded(task.status) || (isRetry && fellShort(task)));
			if (!stale && undone.length === 0 && succeeded(context.task(lead) as Task)) return [];
			// They come back as the replay asks for them. Until then they would hold the controller up.
			const type = run.isPreview ? "retry" : "supersede";
			const changes = undone.map(({ key }): PlanChange => ({ type, key }));
			if (!isRetry) return changes;
			const retried = run.isPreview
				? ({ type: "retry", key: lead } as const)
				: journalChange(
						stamp(parts, {
							type: "controller.retried",
							...(reopened.length > 0 && { data: reopened }),
						}),
					);
			return [...changes, retried];
		},
	};
};
