import type { Attempt } from "./plan.ts";
import type { AgentSettings } from "./port.ts";
import type { RemoteCall, RemoteWorkspace, WorkspaceResult } from "./workspace.ts";

/** What a task asks of a runner. `Worktree` is the type of @piw/workspace. */
export interface RunnerRequest<Worktree> {
	attempt: Pick<
		Attempt,
		"signal" | "excuse" | "reportActivity" | "reportRunner" | "appendArtifact"
	>;
	/** The runner starts from its files, and every change that is made there comes back to it. */
	worktree: Worktree;
	/** The task's folder in the worktree. */
	cwd: string;
	/** The task only reads, and takes the worktree for the user's own files. */
	readsProject?: boolean;
	/** Only a runner with this label will do. */
	label?: string;
	setup?: string;
	hasShell: boolean;
	mayWrite: boolean;
	/** For each `read`, before its result is given. Without a hash, the file is this machine's. */
	onRead(call: RemoteCall, hash: string | undefined): void;
}

export interface RemoteTask extends RemoteWorkspace {
	/** Rejects when no runner can go on with the task. */
	failed: Promise<never>;
	/** A tool of this machine may change the worktree from now on. */
	expectLocalChanges(): void;
	/** Ends the task's commands and frees its slot. Never rejects. */
	close(): Promise<void>;
}

export interface Runners<Worktree> {
	/** Resolves once a runner is ready for the task's first call, however long that takes. */
	open(request: RunnerRequest<Worktree>): Promise<RemoteTask>;
}

/** One task's tools on a runner, within its bounds. */
export interface RunnerTaskTools {
	call(call: RemoteCall, signal: AbortSignal): Promise<WorkspaceResult>;
	run(
		command: string,
		onOutput: (chunk: Uint8Array) => unknown,
		signal: AbortSignal,
	): Promise<number>;
	/** Ends the commands that are still running. Never rejects. */
	close(): Promise<void>;
}

/** The model knows the checkout by the path `knownAs`, on whichever runner it is. */
export type OpenRunnerTools = (
	settings: AgentSettings & { checkout: string },
	more: { hidden: string[]; knownAs: string },
) => Promise<RunnerTaskTools>;
