import { shapes, WorkflowError } from "@piw/engine/internal";
import type { GitPlace } from "@piw/kit";
import * as v from "valibot";
import {
	type ChildRun,
	type ConditionInput,
	type Controller,
	conditionFalse,
	conditionTrue,
	conditionUnknown,
	type RunRequest,
} from "../model/define.ts";
import { check, KEY_REUSED } from "../model/values.ts";
import { changeOf, changesBetween, commitOf, type Step, stepsBetween } from "./history.ts";
import { durationMs } from "./timing.ts";

export const REVIEW_COMMITS = "review-commits";

/** Of those that wait, and of those that a rewrite took away. */
const MAX_COMMITS = 1_000;
/** A long rebase costs a diff for each commit. */
const TIMEOUT_MS = 300_000;

/**
 * A merge is reviewed as one change. A commit that a rebase or a new message only copied is not
 * reviewed again.
 */
interface ReviewSpec {
	branch: string;
	/** The commits after this one are reviewed. The default is the branch's tip when it is applied. */
	since?: string;
	/** The default is `deep-review`. It gets `{base, head}` as its input. */
	workflow?: string;
	task?: string;
	/** How often to look at the branch. */
	every?: string;
}

interface ReviewStatus {
	/** The `branch` and `since` that `done` comes from. */
	watching: string;
	/** This commit and those before it need no further review. */
	done: string;
	/** The changes of such commits that the branch has since lost, which may come back as copies. */
	lost: string[];
	/** The review that is under way. */
	current?: RunRequest;
}

const specShape = () =>
	shapes.fields({
		branch: shapes.text(),
		since: v.optional(shapes.text()),
		workflow: v.optional(shapes.text()),
		task: v.optional(shapes.text()),
		every: v.optional(shapes.text()),
	});

const everyMs = ({ every = "1m" }: ReviewSpec): number => durationMs(every, "every");
const watchingOf = ({ branch, since = "" }: ReviewSpec): string => `${since}..${branch}`;

async function requireCommit(place: GitPlace, ref: string, field: string): Promise<string> {
	const commit = await commitOf(place, ref);
	if (commit) return commit;
	throw new WorkflowError("invalid_input", `${field}: git knows no ${JSON.stringify(ref)} here.`);
}

async function beginning(place: GitPlace, spec: ReviewSpec): Promise<ReviewStatus> {
	const head = await requireCommit(place, spec.branch, "branch");
	const done = spec.since ? await requireCommit(place, spec.since, "since") : head;
	return { watching: watchingOf(spec), done, lost: [] };
}

/** Gives the commits that wait, and notes in `status` those that a rewrite has taken away. */
async function catchUp(place: GitPlace, status: ReviewStatus, tip: string): Promise<Step[]> {
	if (tip === status.done) return [];
	const wayOut = 'Apply the resource again, with the last commit to leave out as "since".';
	if (!(await commitOf(place, status.done))) {
		throw new Error(`The last commit that was seen, ${status.done}, is gone. ${wayOut}`);
	}
	const waiting = await stepsBetween(place, status.done, tip);
	if (waiting.length > MAX_COMMITS) {
		throw new Error(`${waiting.length} commits wait, and the limit is ${MAX_COMMITS}. ${wayOut}`);
	}
	const lost = await changesBetween(place, tip, status.done, MAX_COMMITS);
	status.lost = [...lost, ...status.lost].slice(0, MAX_COMMITS);
	status.done = waiting[0]?.base ?? tip;
	return waiting;
}

export function reviewRequest(
	{ workflow = "builtin:deep-review", task }: ReviewSpec,
	input: Step,
): RunRequest {
	return { requestKey: input.head, workflow, task, input, alone: true };
}

function conditionOf(commit: string, run: ChildRun, waiting: number): ConditionInput {
	const rest = waiting > 0 ? ` ${waiting} more to come.` : "";
	const text = `${commit.slice(0, 7)}: ${run.error ?? `run ${run.runId}.`}${rest}`;
	if (run.state === "succeeded") return conditionTrue("Reviewed", "Completed", text);
	if (run.state === "running") return conditionUnknown("Reviewed", "Reviewing", text);
	return conditionFalse("Reviewed", run.state === "pending" ? "Held" : "Unfinished", text);
}

/** Reviews each new commit of a branch once, oldest first. A commit's id is its run's key. */
export function reviewCommitsController(cwd: string): Controller<ReviewSpec, ReviewStatus> {
	return {
		name: REVIEW_COMMITS,
		timeoutMs: TIMEOUT_MS,
		initialStatus(spec) {
			check(specShape(), spec, "The spec");
			everyMs(spec);
			return beginning({ cwd }, spec);
		},
		async reconcile(ctx, { spec, status: { controllerStatus: stored } }) {
			const place = { cwd, signal: ctx.signal };
			const fresh = stored.watching === watchingOf(spec) ? {} : await beginning(place, spec);
			const status = { ...stored, ...fresh };
			const tip = await requireCommit(place, spec.branch, "branch");
			const waiting = await catchUp(place, status, tip);
			const conditions = [conditionTrue("Watching", "BranchFound", `At ${tip.slice(0, 7)}.`)];

			/** Undefined for a commit that has had its review, under an earlier spec. */
			async function review(request: RunRequest): Promise<ChildRun["state"] | undefined> {
				const run = await ctx.workflows
					.ensure(request)
					.catch((error) => (error.code === KEY_REUSED ? undefined : Promise.reject(error)));
				if (!run) return undefined;
				if (run.state === "failed" && !run.runId) throw new Error(run.error);
				conditions[1] = conditionOf(request.requestKey, run, waiting.length);
				status.current = run.state === "running" ? request : undefined;
				return run.state;
			}

			if (status.current) await review(status.current);
			while (!status.current && waiting.length > 0) {
				const step = waiting.shift() as Step;
				const copied = status.lost[0] ? status.lost.indexOf(await changeOf(place, step)) : -1;
				if (copied >= 0) status.lost.splice(copied, 1);
				else if ((await review(reviewRequest(spec, step))) === "pending") break;
				status.done = step.head;
			}
			return ctx.requeueAfter(everyMs(spec), { controllerStatus: status, conditions });
		},
	};
}
