import { setTimeout as sleep } from "node:timers/promises";
import type { RunStatus, TraceEvent, Usage, WorkflowEngine } from "@piw/engine/internal";
import { type CommandResult, createHost, type Host } from "@piw/host";
import {
	type Caller,
	failure,
	type Invocation,
	type Operations,
	type Style,
} from "@piw/host/internal";
import type { Chat } from "../conversation/chat.ts";
import type { StepConversation, StepProject } from "../conversation/step-conversation.ts";
import type { BoardOverlay } from "../pi/board-overlay.ts";
import { GraphOutput } from "../pi/graph-output.ts";
import type { PiSession } from "../pi/modules.ts";
import type { Output } from "../pi/output.ts";
import { openProjects } from "./open-projects.ts";

/** How long a switch of conversation may leave Pi without a session. */
const SWITCH_MS = 10_000;

/** A line that a person typed, or a call of the host's operations. */
export type Request =
	string | Invocation | ((operations: Operations, style: Style) => Promise<CommandResult>);

/** A run that this process drives. */
export interface DrivenRun {
	runId: string;
	/** Where the command was given, which need not be where the run began. */
	conversationId: string;
	/** Its agent steps are turns of that conversation, so Pi counts their cost itself. */
	inChat: boolean;
	/** Whether the model, and not a person, waits to hear how it ends. */
	forModel: boolean;
	/** The command asked for more than the run's own last report holds, such as JSON. */
	wantsResult: boolean;
	launchedAt: string;
	/** How much of its usage is in Pi's footer, or was spent before. */
	booked: Usage;
}

/** A session of Pi, as the runs that outlive it see it. */
export interface OpenSession {
	readonly conversationId: string;
	readonly inPi: PiSession;
	readonly chat: Chat;
	readonly board: BoardOverlay;
	readonly output: Output;
	onEvent(event: TraceEvent): void;
	onStopped(run: DrivenRun, result: CommandResult): void;
}

const projects = openProjects<Project>();

/** One project's runs in this Pi. It outlives sessions, and touches Pi only through an open one. */
export class Project implements StepProject {
	readonly host: Host;
	readonly engine: WorkflowEngine;
	readonly driven = new Map<string, DrivenRun>();
	/** Runs that have stopped with spend that their conversation has not been open to take. */
	readonly unbooked = new Set<DrivenRun>();
	readonly stepConversations = new Set<StepConversation>();
	readonly #sessions = new Map<string, OpenSession>();
	readonly #reloads = new Map<string, PromiseWithResolvers<void>>();
	#nextAttach = Promise.withResolvers<void>();

	private constructor(cwd: string, agentDir: string) {
		const graphListener = new GraphOutput(() => this.#sessions.values().next().value);
		this.host = createHost({ cwd, agentDir, commandPrefix: "/workflow", graphListener });
		this.engine = this.host.engine;
		this.engine.subscribe((event) => {
			for (const session of this.#sessions.values()) session.onEvent(event);
		});
	}

	static at(cwd: string, agentDir: string): Project {
		const project = projects.get(cwd) ?? new Project(cwd, agentDir);
		projects.set(cwd, project);
		return project;
	}

	/** Parks the runs of every project that has no open session. */
	static async closeUnused(): Promise<void> {
		for (const [cwd, project] of projects) {
			if (project.#sessions.size > 0) continue;
			projects.delete(cwd);
			await project.host.close();
		}
	}

	/** Never rejects. */
	execute(request: Request, caller: Caller): Promise<CommandResult> {
		const style = { theme: caller.theme, commandPrefix: "/workflow" } as const;
		return typeof request !== "function"
			? this.host.execute(request, caller)
			: request(this.host.operations(caller), style).catch(failure);
	}

	attach(session: OpenSession): void {
		this.#sessions.set(session.conversationId, session);
		this.#reloads.get(session.conversationId)?.resolve();
		this.#reloads.delete(session.conversationId);
		this.#nextAttach.resolve();
		this.#nextAttach = Promise.withResolvers();
	}

	detach({ conversationId }: OpenSession, willReturn: boolean): void {
		this.#sessions.delete(conversationId);
		if (willReturn) this.#reloads.set(conversationId, Promise.withResolvers());
	}

	/** Lets go of the runs that Escape paused here. They stay paused, for any conversation to resume. */
	async releaseHeld(conversationId: string): Promise<void> {
		for (const runId of this.#inChat(conversationId, "paused")) await this.engine.park(runId);
	}

	async sessionOf(conversationId: string): Promise<OpenSession | undefined> {
		await this.#reloads.get(conversationId)?.promise;
		return this.#sessions.get(conversationId);
	}

	/** The session in which to reach the person: this conversation's, or whichever is open now. */
	async nearestSession(conversationId: string): Promise<OpenSession | undefined> {
		const own = await this.sessionOf(conversationId);
		if (own) return own;
		if (this.#sessions.size === 0) {
			await Promise.race([this.#nextAttach.promise, sleep(SWITCH_MS, undefined, { ref: false })]);
		}
		return this.#sessions.get(conversationId) ?? this.#sessions.values().next().value;
	}

	runInChat(conversationId: string): string | undefined {
		return this.#inChat(conversationId, "running")[0];
	}

	#inChat(conversationId: string, status: RunStatus): string[] {
		return [...this.driven.values()]
			.filter((run) => run.inChat && run.conversationId === conversationId)
			.map(({ runId }) => runId)
			.filter((runId) => this.engine.runs.summary(runId).status === status);
	}

	/** Keeps a launched run among the driven ones until it stops, and then has that reported. */
	follow(run: DrivenRun, done: Promise<CommandResult>): void {
		const { runId, conversationId } = run;
		// Resuming a held run goes on with the same launch.
		const earlier = this.driven.get(runId);
		const current = { ...run, ...(earlier && { inChat: earlier.inChat, booked: earlier.booked }) };
		this.driven.set(runId, current);
		void done.then(async (result) => {
			if (this.driven.get(runId) !== current) return;
			this.driven.delete(runId);
			if (!current.inChat) this.unbooked.add(current);
			(await this.nearestSession(conversationId))?.onStopped(current, result);
		});
	}
}
