import { shapes, WorkflowError } from "@piw/engine/internal";
import { type GitPlace, git } from "@piw/kit";
import * as v from "valibot";
import {
	type ChildRun,
	type ConditionInput,
	type Controller,
	conditionFalse,
	conditionTrue,
	conditionUnknown,
} from "../model/define.ts";
import { check, KEY_REUSED } from "../model/values.ts";
import { durationMs } from "./timing.ts";

export const REVIEW_COMMITS = "review-commits";

const MAX_WAITING = 1_000;

interface ReviewSpec {
	branch: string;
	/** The commits after this one are reviewed. The default is the branch's tip when it is applied. */
	since?: string;
	workflow?: string;
	task?: string;
	/** How often to look at the branch. */
	every?: string;
}

interface ReviewStatus {
	/** The `branch` and `since` that the rest comes from. */
	watching: string;
	/** The commits up to this one have been reviewed, or are in `waiting`. */
	tip: string;
	/** Oldest first. */
	waiting: string[];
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

async function commitOf(place: GitPlace, ref: string): Promise<string | undefined> {
	const args = ["--ignore-missing", "--max-count=1", "--end-of-options", `${ref}^{commit}`, "--"];
	return (await git(place, "rev-list", ...args)).trim() || undefined;
}

async function requireCommit(place: GitPlace, ref: string, field: string): Promise<string> {
	const commit = await commitOf(place, ref);
	if (commit) return commit;
	throw new WorkflowError("invalid_input", `${field}: git knows no ${JSON.stringify(ref)} here.`);
}

async function beginning(place: GitPlace, spec: ReviewSpec): Promise<ReviewStatus> {
	const head = await requireCommit(place, spec.branch, "branch");
	const tip = spec.since ? await requireCommit(place, spec.since, "since") : head;
	return { watching: watchingOf(spec), tip, waiting: [] };
}

/** Adds the branch's new commits. One that a rebase or a new message only copied is not new. */
async function caughtUp(
	place: GitPlace,
	spec: ReviewSpec,
	status: ReviewStatus,
): Promise<ReviewStatus> {
	const tip = await requireCommit(place, spec.branch, "branch");
	if (tip === status.tip) return status;
	const wayOut = 'Apply the resource again, with the last commit to leave out as "since".';
	if (!(await commitOf(place, status.tip))) {
		throw new Error(`The last commit that was seen, ${status.tip}, is gone. ${wayOut}`);
	}
	const flags = ["--reverse", "--first-parent", "--cherry-pick", "--right-only", "--min-parents=1"];
	const found = await git(place, "rev-list", ...flags, `${status.tip}...${tip}`, "--");
	const waiting = [...new Set([...status.waiting, ...found.split("\n").filter(Boolean)])];
	if (waiting.length <= MAX_WAITING) return { ...status, tip, waiting };
	throw new Error(`${waiting.length} commits wait, and the limit is ${MAX_WAITING}. ${wayOut}`);
}

function conditionOf(commit: string, run: ChildRun, waiting: number): ConditionInput {
	const rest = waiting > 1 ? ` ${waiting - 1} more to come.` : "";
	const text = `${commit.slice(0, 7)}: ${run.error ?? `run ${run.runId}.`}${rest}`;
	if (run.state === "succeeded") return conditionTrue("Reviewed", "Completed", text);
	if (run.state === "running") return conditionUnknown("Reviewed", "Reviewing", text);
	return conditionFalse("Reviewed", run.state === "pending" ? "Held" : "Unfinished", text);
}

/** Reviews each new commit of a branch once, oldest first. A commit's id is its run's key. */
export function reviewCommitsController(cwd: string): Controller<ReviewSpec, ReviewStatus> {
	return {
		name: REVIEW_COMMITS,
		initialStatus(spec) {
			check(specShape(), spec, "The spec");
			everyMs(spec);
			return beginning({ cwd }, spec);
		},
		async reconcile(ctx, { spec, status: { controllerStatus: stored } }) {
			const place = { cwd, signal: ctx.signal };
			const known = stored.watching === watchingOf(spec) ? stored : await beginning(place, spec);
			const status = await caughtUp(place, spec, known);
			const { workflow = "builtin:deep-review", task } = spec;
			const { waiting } = status;
			const conditions = [
				conditionTrue("Watching", "BranchFound", `At ${status.tip.slice(0, 7)}.`),
			];
			for (let head = waiting[0]; head !== undefined; waiting.shift(), head = waiting[0]) {
				const base = await commitOf(place, `${head}^`);
				// Git has dropped it since the branch was rewritten.
				if (!base) continue;
				const run = await ctx.workflows
					.ensure({ requestKey: head, workflow, task, input: { base, head }, alone: true })
					// It has had its review, under an earlier spec.
					.catch((error) => (error.code === KEY_REUSED ? undefined : Promise.reject(error)));
				if (!run) continue;
				if (run.state === "failed" && !run.runId) throw new Error(run.error);
				conditions[1] = conditionOf(head, run, waiting.length);
				if (run.state === "running" || run.state === "pending") break;
			}
			return ctx.requeueAfter(everyMs(spec), { controllerStatus: status, conditions });
		},
	};
}
