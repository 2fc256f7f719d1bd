import type { Attempt } from "./plan.ts";
import type { RemoteCall, RemoteWorkspace } from "./workspace.ts";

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
	/** With the hash of the file as the runner had it. */
	onRead(call: RemoteCall, hash: string): void;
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
