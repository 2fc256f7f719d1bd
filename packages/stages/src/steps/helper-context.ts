import { basename, join, relative, sep } from "node:path";
import { killGroup, type Link, type Offers } from "@piw/code/internal";
import type { Attempt, JsonObject, JsonValue, Task, TaskStatus } from "@piw/engine/internal";
import type { Source, Workplace } from "@piw/tasks/internal";
import { OUTPUT_INVALID, outputOf, publishFor } from "@piw/tasks/internal";
import type { WorkflowUpdateInput, WorkflowUpdateReceipt } from "@piw/updates-core";
import { recall, remember } from "./memory.ts";
import { pilotRecord } from "./pilot.ts";
import type { SourcePort, StageRun } from "./stage-run.ts";

export type HelperHost = Pick<
	StageRun,
	| "context"
	| "workflow"
	| "request"
	| "input"
	| "sources"
	| "web"
	| "folder"
	| "bundlePath"
	| "code"
	| "host"
	| "models"
>;

export type HelperAttempt = Pick<
	Attempt,
	"signal" | "appendArtifact" | "publishUpdate" | "trackProcessGroup"
>;
export type HelperPlace = Pick<Workplace, "cwd" | "worktree"> & { interim?: boolean };

/** Marks a saved file that a rerun must not start with, since its helper writes it anew. */
export const FRESH_PREFIX = "fresh/";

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
	/** The run is pausing, and asks for what there is so far. */
	interim: boolean;
	/** How many items a pilot's limit has left out so far. */
	leftOut: number;
	/** Aborts on a timeout, a stop or a cancellation. */
	signal: AbortSignal;
	/** Every source, including those that did not complete. */
	sourceStatuses: SourceStatus[];
	/** Checks and reads web pages through the run's cache, if the host provides that. */
	sources?: SourcePort;
	/** Present in a worktree. `combined` says which earlier changes it holds. */
	worktree?: Workplace["worktree"];
	/** With the stage's `diff`: the net change of the stages before it. */
	diff?: string;
	publishUpdate(update: WorkflowUpdateInput): Promise<WorkflowUpdateReceipt>;
	/** Records a process group, so that a later owner of the run can end it. Call the result when it ends. */
	trackProcessGroup(pid: number): () => void;
	/** Stores a text with the run, as `files/NAME`, and returns its path in the run folder. */
	saveFile(name: string, text: string): Promise<string>;
	/**
	 * Keeps one value for this run and its reruns, while the workflow, the task and the models are
	 * the same. Give a helper that recalls it `"reuse": false`.
	 */
	remember(value: JsonValue): Promise<void>;
	recall(): Promise<JsonValue | undefined>;
}

/**
 * The default export of a support helper. `sources` holds the controls of completed sources,
 * including those that the stage only comes `after`.
 *
 * The object that it returns is the control, of up to 64 MiB. Any other value becomes `{value}`.
 * `schema` and `digest` get defaults. The analysis is the first of its `analysis`,
 * `executiveMarkdown`, `markdown` and `summary`. The refs are its `refs` or `sourceUrls`. The
 * stage's `output` rules apply, and nothing is mended.
 *
 * A throw fails the task as `support_failed`, with the stack in its `stderr.log`. Up to 1 MiB of
 * what it prints is logged. If code that it left running throws later, the result stands with a
 * warning. It runs in a thread, which gets no system signals.
 */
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

export function controlsOf(sources: readonly Source[]): Record<string, JsonObject> {
	const entries = sources.flatMap(({ name, task }) => {
		const control = outputOf(task)?.control;
		return control ? [[name, control] as const] : [];
	});
	return Object.fromEntries(entries);
}

/** A path from the run's start. One inside the project has moved with it. */
function whereNow(path: string, { cwd, startedIn }: HelperHost["context"]): string {
	return startedIn && path.startsWith(startedIn + sep)
		? join(cwd, relative(startedIn, path))
		: path;
}

type LiveMember =
	"signal" | "sources" | "publishUpdate" | "trackProcessGroup" | "saveFile" | "remember" | "recall";

/** The part of a helper's context that is plain data. `createHelperCall` adds the rest. */
export function helperFacts(
	run: HelperHost,
	task: Task,
	place: HelperPlace,
): Omit<HelperContext, LiveMember> & { hasWeb: boolean } {
	const { context, workflow } = run;
	return {
		runId: context.runId,
		stageId: task.group,
		taskId: task.taskId,
		cwd: place.cwd,
		worktree: place.worktree,
		specPath: run.bundlePath(basename(workflow.specPath)),
		originalSpecPath: whereNow(workflow.specPath, context),
		task: run.request.task,
		input: run.input ?? {},
		dryRun: context.dryRun,
		interim: place.interim === true,
		leftOut: pilotRecord(run)?.cuts.reduce((sum, { ran, total }) => sum + total - ran, 0) ?? 0,
		sourceStatuses: run.sources.for(task).list.map(statusOf),
		hasWeb: Boolean(run.web),
	};
}

/** It is sent to the helper's thread as its own source text, so it may use no name from outside. */
export function createHelperCall({ ask, call, signal }: Link, given: object): object {
	const { context: sent, ...rest } = given as { context: ReturnType<typeof helperFacts> };
	const { hasWeb, ...facts } = sent;
	const context: HelperContext = {
		...facts,
		signal,
		publishUpdate: (update) => call("publishUpdate", update),
		saveFile: (name, text) => call("saveFile", name, text),
		remember: (value) => call("remember", value),
		recall: async () => (await call<JsonValue>("recall")) ?? undefined,
		trackProcessGroup(pid) {
			ask("trackProcessGroup", pid);
			return () => ask("forgetProcessGroup", pid);
		},
	};
	if (hasWeb) {
		context.sources = {
			check: (url) => call("checkSource", url),
			read: (ref, options) => call("readSource", ref, options),
		};
	}
	return { ...rest, context };
}

interface HelperOffers extends Offers {
	/** Ends the process groups that are still tracked, for code that has died and cannot. */
	endCommands(): void;
}

/** The owner's side of `createHelperCall`. */
export function helperOffers(
	run: HelperHost,
	task: Task,
	attempt: HelperAttempt,
	{ reuse }: { reuse?: boolean } = {},
): HelperOffers {
	const groups = new Map<number, () => void>();
	function forget(pid: number): void {
		groups.get(pid)?.();
		groups.delete(pid);
	}
	return {
		questions: {
			trackProcessGroup(pid: number) {
				// A signal to "group" 0 or 1 would reach far more than a command.
				if (!Number.isSafeInteger(pid) || pid < 2) {
					throw new TypeError(
						"trackProcessGroup takes the id of a process that the helper started.",
					);
				}
				groups.set(pid, attempt.trackProcessGroup(pid));
			},
			forgetProcessGroup: forget,
		},
		passing: {
			publishUpdate: (update: WorkflowUpdateInput) => publishFor(task, attempt, update),
			async saveFile(name: string, text: unknown) {
				const isPlain = /^[\p{L}\p{N}_][\p{L}\p{N}_. -]{0,99}$/u.test(name ?? "");
				if (!isPlain || typeof text !== "string") {
					throw new TypeError(
						'saveFile takes a plain file name, such as "report.md", and a string.',
					);
				}
				attempt.signal.throwIfAborted();
				await Promise.all([
					reuse === false && run.context.saveDocument(`${FRESH_PREFIX}files/${name}`, ""),
					run.context.saveDocument(`files/${name}`, text),
				]);
				return join(run.folder ?? "", "files", name);
			},
			async remember(value: JsonValue) {
				attempt.signal.throwIfAborted();
				await remember(run, value);
			},
			recall: async () => recall(run),
			checkSource: (url: string) => run.web?.sources.check(url, { signal: attempt.signal }),
			readSource: (ref: string, options: object | null) =>
				run.web?.sources.read(ref, options ?? {}),
		},
		endCommands() {
			for (const pid of groups.keys()) {
				killGroup(pid);
				forget(pid);
			}
		},
	};
}
