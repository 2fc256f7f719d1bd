import type { AgentWorker, JsonValue } from "@piw/engine";
import type { Theme } from "@piw/views";
import type { PiHost, WorkerName } from "@piw/workers/internal";
import type { Project } from "./folders.ts";
import type { Settings } from "./settings.ts";

/** Who gives a command, and what their front door can lend it. */
export interface Caller {
	/** `schedule` means that nobody asked: a conversation was reopened, or a default came due. */
	by: "person" | "model" | "schedule";
	/** A model that gives the command through a shell can run any code, so it needs no consent. */
	hasShell?: boolean;
	/** Of standing work: hears of each piece of a project's code, and says if a person approved it. */
	approves?(hash: string): boolean;
	/** It drives no run. What it starts or resumes goes to a supervisor, and `done` resolves then. */
	handsOver?: boolean;
	/** Receives the notifications of the runs that it starts. */
	conversationId?: string;
	/** Runs a graph's agent steps in that conversation. */
	worker?: AgentWorker;
	/** The running Pi, with its current model and thinking level. Without it, workers find one. */
	pi?: PiHost;
	/** Asks a person. Without it, what needs their word is refused. A stage run keeps it. */
	confirm?(request: { title: string; message: string }, signal?: AbortSignal): Promise<boolean>;
	/** Ends a command that waits or follows. It never ends a run. */
	signal?: AbortSignal;
	theme?: Theme;
	/** Hears warnings, and what a supervisor does. The text is safe for a terminal. */
	log?(text: string): void;
}

/** Where an operation is carried out, and for whom. */
export interface Context {
	project: Project;
	caller: Caller;
	/** Tells the caller of something beside the result. The text may be untrusted. */
	log(text: string): void;
}

/** What a person allows one run's agents, besides what their settings do. Paths are absolute. */
export type Grants = { writable?: string[]; unconfined?: true };

/** What the host keeps with a run, as its `metadata`. This is a stored format. */
export type RunNotes = Grants & {
	/** The workflow's file, as `toStoredPath` gives it. */
	source?: string;
	/** The workflow was given as text, so it has no file. */
	inline?: true;
	/** Of a graph's files. It goes on only with these. */
	hashes?: string[];
	/** A graph's input before its own `input()` read it, for reruns. */
	input?: JsonValue;
	worker?: WorkerName;
	/** A graph's agent steps go to the conversation that started it, whenever that drives it. */
	inConversation?: true;
	/** A graph that works in a worktree. */
	worktree?: true;
	ignoreProject?: true;
	/** Whoever started the script could have run any code, so what it calls needs no consent. */
	mayRunCode?: true;
	/** Of standing work: the hashes of the project's code that a person had approved at its start. */
	approved?: string[];
	/** Shows that this user started it in this folder. */
	origin?: string;
};

/** Empty for a run that another program put in the store. */
export function notesOf({ engine }: Project, runId: string): RunNotes {
	return engine.runs.setup(runId).metadata ?? {};
}

/** A run that ignored the project at its start does so for good. */
export function contextOfRun(context: Context, runId: string): Context {
	const { project } = context;
	const ignoreProject = project.ignoreProject || notesOf(project, runId).ignoreProject;
	return { ...context, project: { ...project, ignoreProject } };
}

/** In CI nobody would see a question. */
export function isUnattended(): boolean {
	return !["", "0", "false"].includes((process.env.CI ?? "").toLowerCase());
}

export async function settingsOf({ project, log }: Context): Promise<Settings> {
	return (await import("./settings.ts")).readSettings(project, log);
}
