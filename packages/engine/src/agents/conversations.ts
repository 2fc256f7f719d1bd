import { WorkflowError } from "../errors.ts";
import type { RunningAttempt } from "../kernel/attempt.ts";
import type { Agent, AgentOptions } from "../kernel/attempt-context.ts";
import type { Run } from "../kernel/run.ts";
import { ManagedConversation } from "./managed-conversation.ts";
import type { AgentSettings, AgentWorker, ResolvedModel } from "./port.ts";

/** Opens a run's conversations, and sees that each is closed. */
export class Conversations {
	readonly #run: Run;
	readonly #shared = new Map<string, Promise<ManagedConversation>>();
	readonly #open = new Set<ManagedConversation>();
	readonly #closing = new Set<Promise<void>>();

	constructor(run: Run) {
		this.#run = run;
	}

	async resolve(settings: AgentSettings): Promise<ResolvedModel> {
		return this.#worker().check(settings);
	}

	async open(attempt: RunningAttempt, options: AgentOptions): Promise<Agent> {
		attempt.throwIfEnded();
		const managed = await this.#find(attempt, options);
		const release = (aborted: boolean): void => {
			if (aborted) managed.abort(attempt);
			if (options.shareAs === undefined || this.#run.ended) this.#close(managed);
		};
		if (attempt.ended) release(true);
		attempt.throwIfEnded();
		attempt.onEnd.push(release);
		return { send: (message) => managed.send({ attempt, options }, message) };
	}

	async close(): Promise<void> {
		for (const managed of this.#open) this.#close(managed);
		await Promise.all(this.#closing);
	}

	#worker(): AgentWorker {
		if (this.#run.worker) return this.#run.worker;
		throw new WorkflowError(
			"no_worker",
			"This workflow needs an agent, and the engine has no worker.",
		);
	}

	#find(attempt: RunningAttempt, options: AgentOptions): Promise<ManagedConversation> {
		const { shareAs } = options;
		if (shareAs === undefined) return this.#create(attempt, options);
		const managed = this.#shared.get(shareAs) ?? this.#create(attempt, options);
		this.#shared.set(shareAs, managed);
		managed.catch(() => this.#shared.delete(shareAs));
		return managed;
	}

	async #create(attempt: RunningAttempt, options: AgentOptions): Promise<ManagedConversation> {
		const model = attempt.task.model ?? (await this.resolve(options.settings)).model;
		const managed = new ManagedConversation({ attempt, options }, model);
		managed.conversation = await this.#worker().open(options.settings, managed.host);
		this.#open.add(managed);
		return managed;
	}

	#close(managed: ManagedConversation): void {
		if (!this.#open.delete(managed)) return;
		const closed = (): void => {
			managed.returnPlaces();
			this.#closing.delete(closing);
		};
		const closing: Promise<void> = managed.conversation.close().then(closed, closed);
		this.#closing.add(closing);
	}
}
