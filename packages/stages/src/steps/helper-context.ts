import { basename, join, relative, sep } from "node:path";
import type { Attempt, JsonObject, JsonValue, Task, TaskStatus } from "@piw/engine/internal";
import type { Source, Workplace } from "@piw/tasks/internal";
import { OUTPUT_INVALID, outputOf, publishFor } from "@piw/tasks/internal";
import type { WorkflowUpdateInput, WorkflowUpdateReceipt } from "@piw/updates-core";
import type { SourcePort, StageRun } from "./stage-run.ts";

export type HelperHost = Pick<
	StageRun,
	"context" | "workflow" | "request" | "input" | "sources" | "web" | "folder" | "bundlePath"
>;

export interface SourceStatus {
	source: string;
	displayName: string;
	taskId: string;
	specId: string;
	stageId: string;
	status: TaskStatus;
	statusDetail?: string;
	lastMessage?: string;
	errorType?: "timeout" | "schema_violation" | "model_failure" | "skipped" | "failed";
	/** The branch that holds the task's changes, if it made any. */
	branch?: string;
}

export interface HelperContext {
	runId: string;
	stageId: string;
	taskId: string;
	/** The project, or the task's worktree. */
	cwd: string;
	/** The spec in the run's snapshot, and the one that it was copied from. */
	specPath: string;
	originalSpecPath: string;
	/** What the person asked for. */
	task: string;
	/** The spec's `input` after the run's override, or `{}`. */
	input: JsonValue;
	dryRun: boolean;
	/** Aborts on a timeout, a stop or a cancellation. */
	signal: AbortSignal;
	/** Every source, including those that did not complete. */
	sourceStatuses: SourceStatus[];
	/** Checks and reads web pages through the run's cache, if the host provides that. */
	sources?: SourcePort;
	/** Present in a worktree. `combined` says which earlier changes it holds. */
	worktree?: Workplace["worktree"];
	publishUpdate(update: WorkflowUpdateInput): Promise<WorkflowUpdateReceipt>;
	/** Records a process group, so that a later owner of the run can end it. Call the result when it ends. */
	trackProcessGroup(pid: number): () => void;
	/** Stores a text with the run, as `files/NAME`, and returns its path in the run folder. */
	saveFile(name: string, text: string): Promise<string>;
}

/** The default export of a support helper. `sources` holds the controls of completed sources. */
export type SupportHelper<Options = JsonValue | undefined> = (call: {
	sources: Record<string, JsonObject>;
	options: Options;
	context: HelperContext;
}) => unknown;

function errorTypeOf({ status, statusDetail }: Task): SourceStatus["errorType"] {
	if (status === "completed") return undefined;
	if (status === "skipped") return "skipped";
	if (statusDetail === "timed_out") return "timeout";
	if (statusDetail === OUTPUT_INVALID) return "schema_violation";
	const isTheModel = statusDetail === "model_failure" || statusDetail === "output_cut_off";
	return isTheModel ? "model_failure" : "failed";
}

function statusOf({ name, task }: Source): SourceStatus {
	return {
		source: name,
		displayName: task.key,
		taskId: task.taskId,
		specId: task.key,
		stageId: task.group,
		status: task.status,
		statusDetail: task.statusDetail,
		lastMessage: task.error?.message,
		errorType: errorTypeOf(task),
		branch: outputOf(task)?.worktree?.branch,
	};
}

/** Copies, so that a helper cannot change what other tasks will read. */
export function controlsOf(sources: readonly Source[]): Record<string, JsonObject> {
	const entries = sources.flatMap(({ name, task }) => {
		const control = outputOf(task)?.control;
		return control ? [[name, control] as const] : [];
	});
	return structuredClone(Object.fromEntries(entries));
}

/** A path from the run's start. One inside the project has moved with it. */
function whereNow(path: string, { cwd, startedIn }: HelperHost["context"]): string {
	return startedIn && path.startsWith(startedIn + sep)
		? join(cwd, relative(startedIn, path))
		: path;
}

export function createHelperContext(
	run: HelperHost,
	task: Task,
	attempt: Attempt,
	place: Workplace,
): HelperContext {
	const { context, workflow } = run;
	return {
		runId: context.runId,
		stageId: task.group,
		taskId: task.taskId,
		...place,
		specPath: run.bundlePath(basename(workflow.specPath)),
		originalSpecPath: whereNow(workflow.specPath, context),
		task: run.request.task,
		input: structuredClone(run.input ?? {}),
		dryRun: context.dryRun,
		signal: attempt.signal,
		sourceStatuses: run.sources.for(task).list.map(statusOf),
		sources: run.web?.sources,
		publishUpdate: (update) => publishFor(task, attempt, update),
		trackProcessGroup: (pid) => attempt.trackProcessGroup(pid),
		async saveFile(name, text) {
			if (!/^[\p{L}\p{N}_][\p{L}\p{N}_. -]{0,99}$/u.test(name) || typeof text !== "string") {
				throw new TypeError('saveFile takes a plain file name, such as "report.md", and a string.');
			}
			attempt.signal.throwIfAborted();
			await context.saveDocument(`files/${name}`, text);
			return join(run.folder ?? "", "files", name);
		},
	};
}
