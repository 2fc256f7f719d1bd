import {
	BRANCHES_DOCUMENT,
	isSkippedOnRequest,
	labelOf,
	type PilotRecord,
	type PlanChange,
	type PlanContext,
	pilotNotice,
	type RunReader,
	type RunReason,
	type Task,
} from "@piw/engine/internal";
import { changesOf, clip, lastOfEach, outputOf } from "@piw/tasks/internal";
import type { CallOutput } from "../calls/call.ts";
import { outlineOf, type ScriptOutput } from "./script-run.ts";

const MAX_CAUSE_CHARS = 500;
const MAX_POSTED_CHARS = 4_000;

const isScriptFault = (code = ""): boolean =>
	["script_error", "script_limit", "item_threw"].includes(code);

/** Why a script's result is missing or incomplete, if it is. */
function reasonFor(lead: Task, calls: Task[]): RunReason | undefined {
	const causeOf = ({ error, statusDetail, status }: Task): string =>
		clip(error?.message ?? statusDetail ?? status, MAX_CAUSE_CHARS);
	const skipped = calls.filter(isSkippedOnRequest);
	const failed = calls.find(({ status }) => status === "failed") ?? skipped[0];
	const also = skipped.length > 0 ? `, ${skipped.length} skipped` : "";
	const done = calls.filter(({ status }) => status === "completed").length;
	const shortfall =
		failed &&
		`${done} of ${calls.length} tasks completed${also}. ${failed.label ?? labelOf(failed.key)}: ${causeOf(failed)}`;
	if (lead.status !== "completed") {
		const cause = causeOf(lead);
		const message = shortfall ? `${cause.replace(/[^.!?]$/, "$&.")} ${shortfall}` : cause;
		// A resume can help a script that gave up over a failed call.
		const code = failed && lead.statusDetail === "gave_up" ? "task_failed" : lead.statusDetail;
		return { code: code ?? "script_error", message, task: lead.key };
	}
	if (shortfall)
		return { code: failed === skipped[0] ? "task_skipped" : "task_failed", message: shortfall };
	const { dropped } = lead.output as ScriptOutput;
	if (!dropped) return undefined;
	const items = dropped.count === 1 ? "1 item" : `${dropped.count} items`;
	return {
		code: "item_threw",
		message: `${items} threw, and became null. ${clip(dropped.first, MAX_CAUSE_CHARS)}`,
	};
}

/** Lists where the run's changes are, nested runs' too, so that its status can offer them. */
export async function noteBranches(
	context: PlanContext,
	runs: Pick<RunReader, "view">,
): Promise<void> {
	const tasks = [...context.tasks()];
	const nested = tasks.flatMap((task) => {
		const { control, value } = (outputOf(task) ?? {}) as CallOutput;
		if (!Object(task.data).workflow || !control) return [];
		return runs.view(String(control.runId)).branches ?? Object(value).worktrees ?? [];
	});
	const replaced = tasks.flatMap((task) => outputOf(task)?.replaces ?? []);
	const branches = lastOfEach([...changesOf(tasks), ...nested]).flatMap(
		({ key, branch, ignored }) => (replaced.includes(branch) ? [] : { key, branch, ignored }),
	);
	const text = JSON.stringify(branches);
	if (text !== (context.document(BRANCHES_DOCUMENT) ?? "[]"))
		await context.saveDocument(BRANCHES_DOCUMENT, text);
}

/** Ends a run whose script has returned or failed. */
export function endRun(
	context: PlanContext,
	{
		name,
		phases,
		lead,
		width,
		pilot,
	}: { name: string; phases: ReadonlySet<string>; lead: Task; pilot?: PilotRecord; width?: number },
): PlanChange[] {
	const { runId } = context;
	const calls = [...context.tasks()].filter(
		({ structural, status }) => !structural && status !== "superseded",
	);
	const reason = reasonFor(lead, calls);
	const finalOutput =
		lead.status === "completed" ? (lead.output as ScriptOutput).result : undefined;
	const status = lead.status === "blocked" ? "blocked" : reason ? "failed" : "completed";
	const used = new Set(calls.map(({ group }) => group));
	const changes: PlanChange[] = [
		{
			type: "outline",
			outline: outlineOf(
				[...phases].filter((id) => used.has(id)),
				{ width },
				true,
			),
		},
		{ type: "end", status, reason, finalOutput, pilot },
	];
	if (context.conversationId === undefined) return changes;
	const hasChanges = (context.document(BRANCHES_DOCUMENT) ?? "[]") !== "[]";
	const result =
		typeof finalOutput === "string" ? finalOutput : JSON.stringify(finalOutput ?? undefined);
	const message = [
		`${context.dryRun ? "Dry run of" : "Workflow"} ${name} (${runId}): ${status}.`,
		reason?.message,
		pilotNotice(runId, pilot),
		result?.slice(0, MAX_POSTED_CHARS).toWellFormed(),
		result?.length > MAX_POSTED_CHARS &&
			`That is ${MAX_POSTED_CHARS} of ${result.length} characters. For the rest, call the workflow tool with ${JSON.stringify({ action: "result", runId, offset: MAX_POSTED_CHARS })}, or type /workflow inspect ${runId} --results`,
		hasChanges &&
			`Its changes are not in the project's files yet. To see them: /workflow diff ${runId}`,
		calls.some((call) => call.status === "failed") &&
			`To retry what failed: /workflow resume ${runId}`,
		isScriptFault(reason?.code) &&
			calls.some((call) => call.status === "completed") &&
			`Send the corrected script with resumeFromRunId "${runId}", so that its finished calls are reused.`,
	]
		.filter(Boolean)
		.join("\n");
	return [{ type: "notify", key: `end:${lead.attemptId}`, kind: "final", message }, ...changes];
}
