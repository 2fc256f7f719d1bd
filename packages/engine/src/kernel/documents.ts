import type { Store } from "@piw/store-sqlite";
import type { JsonObject, JsonValue } from "../model/json.ts";
import type { Outline } from "../model/outline.ts";
import type { PilotRecord } from "../model/pilot.ts";
import {
	type AgentSettings,
	type ResolvedModel,
	THINKING_LEVELS,
	type ThinkingLevel,
} from "../model/port.ts";
import type { Budget } from "../model/run-view.ts";
import type { SteeringRequest } from "../model/steering.ts";
import type { Usage } from "../model/usage.ts";

/** What a run was started with. It never changes. */
export interface RunSetup {
	input: JsonValue;
	cwd: string;
	/** Where the run began, if its folder has moved since. */
	startedIn?: string;
	model?: string;
	thinking?: ThinkingLevel;
	sourceHash?: string;
	/** The host's own notes on the run. */
	metadata?: JsonObject;
	/** For a rerun: the groups, and the keys of tasks, that may not reuse earlier results. */
	force?: readonly string[];
	/** For a rerun: the groups whose results are reused whatever has become of what they read. */
	keep?: readonly string[];
	/** For a continuation: what the runs before it spent, which counts against its budget. */
	spentBefore?: Usage;
	/** What the run before it had been told, if it carries on that run's work. */
	steering?: SteeringRequest[];
	/** For a rerun that follows a finished task up, and for the runs nested in it. */
	followUp?: {
		/** The run whose place this one takes. */
		of: string;
		/** Absent in a nested run that the task is not in. */
		request?: SteeringRequest;
		/** The keys of the nested runs that lead to the task. */
		through: string[];
	};
}

/** What holds for all of a run's agents, and those of its nested runs. A resume may change it. */
export interface AgentRules {
	/** Takes the place of every agent's own. */
	model?: string;
	thinking?: ThinkingLevel;
	maxTurns?: number;
	/** Whether questions go to a person. Without it, agents have no `ask` tool. */
	questions?: boolean;
	yes?: boolean;
}

/** A model that is given as `id:level` takes the place of an earlier level too. */
export function changedRules(stored: AgentRules = {}, given: AgentRules = {}): AgentRules {
	const { thinking: _, ...rest } = stored;
	const hasLevel = THINKING_LEVELS.some((level) => given.model?.endsWith(`:${level}`));
	return { ...(hasLevel ? rest : stored), ...given };
}

export function underRules(
	settings: AgentSettings,
	{ model, thinking }: AgentRules,
): AgentSettings {
	return { ...settings, ...(model && { model }), ...(thinking && { thinking }) };
}

/** The kernel's own documents, which it stores beside the plan's under a reserved prefix. */
interface KernelDocuments {
	setup: RunSetup;
	outline: Outline;
	budget: Budget;
	agents: AgentRules;
	/** What each model and thinking level that the workflow asks for first resolved to. */
	models: Record<string, ResolvedModel>;
	/** Present once an agent has been allowed commands with no sandbox. */
	unconfined: true;
	result: { finalOutput?: JsonValue; waitingOn?: JsonObject; pilot?: PilotRecord };
}

export const KERNEL_PREFIX = "piw:";

export function kernelDocument<Name extends keyof KernelDocuments>(
	name: Name,
	value: KernelDocuments[Name],
): { name: string; text: string } {
	return { name: KERNEL_PREFIX + name, text: JSON.stringify(value) };
}

export function readKernelDocument<Name extends keyof KernelDocuments>(
	store: Store,
	run: number,
	name: Name,
): KernelDocuments[Name] | undefined {
	const text = store.read.document(run, KERNEL_PREFIX + name);
	return text === undefined ? undefined : JSON.parse(text);
}

type FolderOf = (setup: RunSetup) => string | undefined;

const places = new WeakMap<Store, FolderOf>();

/** Folders move while no run has an owner, so a setup is corrected as it is read. */
export function placeRuns(store: Store, folderOf: FolderOf): void {
	places.set(store, folderOf);
}

export function movedTo(setup: RunSetup, cwd: string = setup.cwd): RunSetup {
	return cwd === setup.cwd ? setup : { ...setup, cwd, startedIn: setup.startedIn ?? setup.cwd };
}

/** Every run has a setup, from its first commit on. */
export function readSetup(store: Store, run: number): RunSetup {
	const setup = readKernelDocument(store, run, "setup") as RunSetup;
	return movedTo(setup, places.get(store)?.(setup));
}

export function planDocumentNames(store: Store, run: number, prefix: string): string[] {
	return store.read.documentNames(run, prefix).filter((name) => !name.startsWith(KERNEL_PREFIX));
}
