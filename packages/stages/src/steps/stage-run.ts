import type { CodeProcess } from "@piw/code/internal";
import type {
	Attempt,
	JsonObject,
	JsonValue,
	Plan,
	PlanChange,
	PlanContext,
	ProgramSetup,
	Task,
	TaskDefinition,
	ThinkingLevel,
} from "@piw/engine/internal";
import type {
	Identity,
	Machines,
	PartialItems,
	Particulars,
	PlaceOptions,
	PreparedAgent,
	PreparedCommand,
	StageTaskOutput,
	Standpoint,
	TaskBranch,
	TaskHost,
	Upstream,
} from "@piw/tasks/internal";
import type { CompiledWorkflow, Stage } from "../compile/compiled.ts";
import type { Sources } from "./sources.ts";

/** The input of a stage run. A resume or a rerun uses it again. */
export type StageRunInput = {
	/** What the person asked for. */
	task: string;
	/** Overrides the spec's `input`: key by key when both are objects. */
	input?: JsonValue;
	/** The chat's current choice, for agents whose model neither the run nor the workflow names. */
	hostModel?: string;
	hostThinking?: ThinkingLevel;
	/** For a dry run: outputs by task key or stage id. */
	fixtures?: JsonObject;
	/** In a nested run: how many levels may still be nested below it. */
	nestingLeft?: number;
	/** In a nested run: the changes that its first stages start from. */
	outerChanges?: TaskBranch[];
};

/** Lets helpers check and read the web pages of a run. */
export interface SourcePort {
	check(url: string, options?: { signal?: AbortSignal }): Promise<object>;
	read(refOrUrl: string, options?: { quote?: string }): Promise<object>;
}

export interface RunWeb {
	/** Those of the requested tools that the host supplies. Called for each attempt. */
	tools: NonNullable<TaskHost["hostTools"]>;
	sources: SourcePort;
	close(): Promise<void>;
}

/** What a host lends to stage runs. */
export interface StageHost {
	/** Where run folders go, usually `.pi/workflows`. Without it, none is written. */
	runsDir?: string;
	/**
	 * Where worktrees are checked out: a folder outside the project, or a function that gives one
	 * when it is first needed. The default is in the system's temporary folder.
	 */
	worktreesDir?: string | (() => string);
	machines?: Machines;
	/** For a resume: the `kitDir` that a spec would be loaded with. */
	kitDir?: string;
	web?(run: PlanContext): RunWeb;
	/** Asks a person. Without it, what needs approval is blocked. */
	confirm?(request: { title: string; message: string }, signal?: AbortSignal): Promise<boolean>;
	/** Hears of trouble that does not affect the run, such as a run folder that cannot be written. */
	onWarning?(message: string): void;
}

/** What the stages of one run share. It lasts for one start or resume. */
export interface StageRun extends TaskHost {
	readonly workflow: CompiledWorkflow;
	readonly request: StageRunInput;
	/** The spec's `input`, after the run's override. */
	readonly input: JsonValue | undefined;
	readonly host: StageHost;
	readonly web?: RunWeb;
	/** Where helpers and controllers run. A nested run shares its parent's. */
	readonly code: CodeProcess;
	readonly sources: Sources;
	/** The resolved model of each stage that has one. */
	readonly models: Map<string, string>;
	/** What the stages before this one, and any outer run, did to the files. Ask once they have ended. */
	upstreamOf(stage: Stage): Upstream;
	/** The run's journal. Earlier owners' entries are there from the `resume` event on. */
	readonly journal: JsonValue[];
	/** Sets up a nested run, with the same host. */
	createNestedPlan(setup: ProgramSetup): Promise<Plan>;
	/** Only `ready` and `resume` will be called. Setting up must ask nobody and write nothing. */
	readonly isPreview?: boolean;
	/** The run folder, if there is one. */
	readonly folder?: string;
	/** Puts the bundle's snapshot on disk, and returns the path of one of its files, or of its folder. */
	bundlePath(ref?: string): string;
	/** The tasks under a lead task that are not superseded, in order of creation. */
	childrenOf(key: string): Task[];
}

export interface StepOptions
	extends PlaceOptions,
		Pick<Particulars, "note" | "check">,
		Pick<Standpoint, "recall"> {
	/** A dry run's answer, unless the run has a fixture for this very task. */
	fixture?: JsonObject;
}

/** An agent, a helper or a command, set up once and then run for each of its tasks. */
export interface Step
	extends Pick<PreparedAgent, "definition">,
		Partial<Pick<PreparedCommand, "check">> {
	identity: Identity;
	run(task: Task, attempt: Attempt, options: StepOptions): Promise<StageTaskOutput>;
}

/** For a plan's `hash`: says why an earlier result of a step no longer holds. */
export function recheckStep(
	{ recheck }: Pick<TaskHost, "recheck">,
	step: Step,
	standpoint: () => Standpoint,
): ReturnType<PreparedCommand["check"]> {
	return step.check?.(standpoint) ?? recheck.from(standpoint);
}

/** One stage's part of the plan. It answers for its lead task and that task's children. */
export interface StageRunner {
	/** What the lead task needs beyond a key, a group and dependencies. */
	lead: Partial<TaskDefinition>;
	/** Puts a question to a person before the run starts, once every stage is set up. */
	askFirst?(): Promise<void>;
	/** A lead task is ready only after the stage's dependencies and its `when` have let it through. */
	ready(task: Task): PlanChange[];
	execute(task: Task, attempt: Attempt): Promise<StageTaskOutput>;
	signal?(task: Task, signal: JsonValue): PlanChange[];
	/**
	 * On a resume, makes children that fell short run again. `stale` says that the stage's sources
	 * may change. The plan retries the lead task if this returns any change.
	 */
	resume?(stale: boolean): PlanChange[];
	/** Hears of items that a source published before it ended. */
	offer?(producer: Task, found: PartialItems): PlanChange[];
	/** A stage that it waits for has ended, though the stage's own children may still be running. */
	upstreamEnded?(): PlanChange[];
}

/** Sets a stage up. A rejection refuses the start or the resume, with nothing spent. */
export type StageKind<S extends Stage> = (stage: S, run: StageRun) => Promise<StageRunner>;
