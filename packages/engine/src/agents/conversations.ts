import type { Store } from "@piw/store-sqlite";
import type { RunningAttempt } from "../kernel/attempt.ts";
import { underRules } from "../kernel/documents.ts";
import type { AgentOwner, RunAgents } from "../kernel/services.ts";
import type { Clock } from "../model/clock.ts";
import { WorkflowError } from "../model/errors.ts";
import type { Agent, AgentOptions } from "../model/plan.ts";
import type { AgentSettings, AgentWorker, ResolvedModel } from "../model/port.ts";
import { ManagedConversation } from "./conversation.ts";
import { StreamingReply } from "./streaming-reply.ts";
import { Thread } from "./thread.ts";

/** Opens a run's conversations, and sees that each is closed. */
export class Conversations implements RunAgents {
	readonly #run: AgentOwner;
	readonly #clock: Clock;
	readonly #store: Store;
	readonly #shared = new Map<string, Promise<ManagedConversation>>();
	readonly #open = new Set<ManagedConversation>();
	readonly #closing = new Set<Promise<void>>();
	/** How many conversations of its own each attempt has opened. */
	readonly #opened = new WeakMap<RunningAttempt, number>();

	constructor(run: AgentOwner, clock: Clock, store: Store) {
		this.#run = run;
		this.#clock = clock;
		this.#store = store;
	}

	async resolve(settings: AgentSettings): Promise<ResolvedModel> {
		return this.#worker().check(settings);
	}

	async open(attempt: RunningAttempt, options: AgentOptions): Promise<Agent> {
		attempt.throwIfEnded();
		const { shareAs } = options;
		const managed = await this.#find(attempt, options);
		const release = (aborted: boolean): void => {
			if (aborted) managed.abort(attempt);
			// The next attempt takes a shared conversation up from the store, as it does after a crash.
			const isLeft = managed.isStored && attempt.task.status !== "completed";
			if (isLeft && shareAs !== undefined) this.#shared.delete(shareAs);
			if (shareAs === undefined || isLeft || this.#run.ended) this.#close(managed);
		};
		if (attempt.ended) release(true);
		attempt.throwIfEnded();
		attempt.onEnd.push(release);
		return {
			send: (message) => managed.send({ attempt, options }, message),
			hasUnheard: () => managed.liaison.hasUnheard(),
			onAnswered() {
				attempt.isAnswered = true;
			},
		};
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
		if (shareAs === undefined) {
			const number = (this.#opened.get(attempt) ?? 0) + 1;
			this.#opened.set(attempt, number);
			return this.#create(attempt, options, `#${number}`);
		}
		const managed = this.#shared.get(shareAs) ?? this.#create(attempt, options, `@${shareAs}`);
		this.#shared.set(shareAs, managed);
		managed.catch(() => this.#shared.delete(shareAs));
		return managed;
	}

	async #create(
		attempt: RunningAttempt,
		options: AgentOptions,
		name: string,
	): Promise<ManagedConversation> {
		const [run, clock] = [this.#run, this.#clock];
		const settings = underRules(options.settings, run.rules);
		const model = attempt.task.model ?? (await this.resolve(settings)).model;
		const thread = new Thread({ store: this.#store, writer: run.writer, clock }, name, attempt, {
			after: options.after,
			isRetry: run.desk.inbox.wasRetried(attempt.task),
		});
		if (attempt.continues && options.canContinue?.(thread.own) === false) attempt.startOver();
		attempt.throwIfEnded();
		const { drafts } = this.#store;
		drafts.prepare();
		const parts = { clock, thread, streaming: new StreamingReply(drafts, run.writer) };
		const managed = new ManagedConversation(run, parts, { attempt, options }, model);
		managed.host.hidden = this.#store.files;
		managed.conversation = await this.#worker().open(settings, managed.host);
		this.#open.add(managed);
		return managed;
	}

	#close(managed: ManagedConversation): void {
		if (!this.#open.delete(managed)) return;
		const closing: Promise<void> = managed.close().then(() => void this.#closing.delete(closing));
		this.#closing.add(closing);
	}
}
