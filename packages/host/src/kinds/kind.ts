import type {
	AnswerOptions,
	FollowUpOptions,
	JsonValue,
	Outline,
	PlannedWork,
	ResumeOptions,
	RunHandle,
	RunReader,
	StartOptions,
	ThinkingLevel,
	WorkflowEngine,
	WorkflowKind,
} from "@piw/engine/internal";
import { isJsonObject } from "@piw/engine/internal";
import type { DryRunReport, SpecIssue, StageWorkflow } from "@piw/stages/internal";
import type { WorkerName } from "@piw/workers/internal";
import type { Context, RunNotes } from "../project/context.ts";
import type { Settings } from "../project/settings.ts";

/** Everything in which one kind of workflow differs from another, for the operations. */
export interface Kind {
	name: WorkflowKind;
	/** What a message calls a run of it, such as "a graph run". */
	runNoun: string;
	/** Its tasks can leave their changes on branches. */
	hasWorktrees: boolean;
	/** Its plan sends the run's result to the conversation. */
	postsResult: boolean;
	/** A run's owner keeps its folder up to date. */
	keepsFolder: boolean;

	/** The file that an item of a folder of workflows stands for, if it is named as this kind is. */
	fileOf(item: string): WorkflowFile | undefined;
	/** Further folders of a project, shared with other programs, in which only this kind is looked for. */
	sharedFolders?: string[];
	/** For messages: how a workflow's file is usually named. */
	fileNames(name: string): string[];
	/** Whether a file that was given by its path is of this kind. */
	takesPath(path: string): boolean;
	/** Reads the description from a file's text, without running it. */
	describe(text: string): string | undefined;

	/** Rejects with a `WorkflowValidationError` if the workflow is at fault. */
	load(context: Context, source: Source): Promise<Workflow>;
	/** For a kind whose workflow is one text, which needs no file and is stored with its run. */
	asText?: {
		/** `runId` is the run that the text comes from, if it does. */
		load(context: Context, text: string, find: Find, runId?: string): Promise<Workflow>;
		ofRun(runs: RunReader, runId: string): Promise<string>;
	};
	/** For a kind that has more to say than `load` does. */
	validate?(context: Context, source: Source): Promise<Validation>;
	roles?(context: Context, source: Source): Promise<StageWorkflow["roles"]>;
	/** The help of the flag by which `init` chooses it. The default kind has none. */
	starterHelp?: string;
	starter(name: string, options: { scaffold?: string; commandPrefix: string }): Promise<Starter>;

	/** What goes on with a stored run. */
	reopen(context: Context, runId: string, find: Find): Promise<Runnable<ResumeOptions>>;
	/** Absent if its runs ask no question. */
	answer?(
		context: Context,
		runId: string,
		find: Find,
		answer: { value: JsonValue; options: AnswerOptions },
	): Promise<RunHandle>;
	previewResume(context: Context, runId: string, find: Find): Promise<PreviewTask[]>;
	/** Refuses a folder that holds something else, unless it is the run's own. */
	exportRun(
		runs: RunReader,
		runId: string,
		folder: { path: string; isOwn: boolean },
	): Promise<void>;
	/** Absent if it has no dry run. */
	reportDryRun?(runs: RunReader, runId: string): Promise<DryRunReport>;
}

interface WorkflowFile {
	name: string;
	/** From the folder of workflows. */
	fileName: string;
	/** For a name that other files have too: what the text of a workflow holds. */
	marker?: RegExp;
}

/** Finds another workflow by name, or by a path from `base`. */
export type Find = (
	ref: string,
	base: string,
) => Promise<{ kind: WorkflowKind; definition: Kind; specPath: string }>;

/** Call it before a file's code runs. It rejects if that code may not. */
type Admit = (file: { path: string; hash: string }) => Promise<void> | void;

export interface Source {
	path: string;
	admit: Admit;
	find: Find;
}

export interface Validation {
	issues: readonly SpecIssue[];
	warnings: readonly SpecIssue[];
	/** Present if there is no issue. */
	name?: string;
}

export interface Starter {
	/** By their paths from the folder of workflows. */
	files: Record<string, string>;
	scaffold?: string;
	/** The files are TypeScript, so the project needs a tsconfig.json too. */
	isTyped?: boolean;
	nextSteps: [purpose: string, command: string][];
}

/** A workflow as it is on disk now. */
export interface Workflow {
	name: string;
	outline: Outline;
	inputFor(request: InputRequest): Promise<JsonValue>;
	/** What a rerun of an earlier run starts from. */
	rerunOf(runId: string, changes: RerunChanges, mayReuse: boolean): Promise<Rerun>;
	/** Where a limit would leave nothing out, as the end of the message that refuses it. */
	hasNoFanOut?: string;
	/** Its options are laid over the launch's, and its `metadata` is added to the run's notes. */
	program(launch: Launch): Promise<Runnable<StartOptions & { metadata?: RunNotes }>>;
}

export interface InputRequest {
	task?: string;
	input?: JsonValue;
	/** `fixtures` is the file of made-up answers. */
	dryRun?: { fixtures?: string };
}

export interface AgentChoices {
	model?: string;
	thinking?: ThinkingLevel;
	worker?: WorkerName;
}

/** `task` replaces the earlier run's, and `input` is laid over its input. */
export interface RerunChanges extends Pick<InputRequest, "task" | "input"> {
	/** The group to do again, or else the key of one task. */
	from?: string;
	fromTask?: string;
	keep?: string[];
}

/** Key by key if both are objects. */
export function layOver(
	earlier: JsonValue | undefined,
	given: JsonValue | undefined,
): JsonValue | undefined {
	if (given === undefined) return earlier;
	return isJsonObject(earlier) && isJsonObject(given) ? { ...earlier, ...given } : given;
}

export interface Rerun {
	input: JsonValue;
	followUp?: FollowUpOptions;
	force?: string[];
	keep?: string[];
	preview(choices: AgentChoices & { input: JsonValue; limit?: number }): Promise<PreviewTask[]>;
}

export interface Launch {
	input: JsonValue;
	options: StartOptions;
	/** What the caller chose this time, apart from the settings and an earlier run. */
	chosen: AgentChoices;
	settings: Settings;
}

export interface Runnable<Options> {
	program: Parameters<WorkflowEngine["start"]>[0];
	options?: Options;
}

export type PreviewTask = PlannedWork & { key: string; why: string };
