import type { RunningAttempt } from "../kernel/attempt.ts";
import type { AgentOwner, RunAgents } from "../kernel/services.ts";
import { type Clock, sleepFor } from "../model/clock.ts";
import { TaskError, WorkflowError } from "../model/errors.ts";
import type { Agent, AgentOptions } from "../model/plan.ts";
import type {
	AgentFailure,
	AgentMessage,
	AgentSettings,
	AgentTurn,
	AgentWorker,
	Conversation,
	ConversationHost,
	ModelPermit,
	ResolvedModel,
} from "../model/port.ts";
import { gateFor, MAX_RETRY_AFTER_MS, type ProviderGate } from "./gate.ts";

const TRANSIENT_RETRIES = 5;
const FIRST_BACK_OFF_MS = 1_000;

interface User {
	attempt: RunningAttempt;
	options: AgentOptions;
}

/** A worker's conversation, under the provider's gate, the run's budget and the retry policy. */
class ManagedConversation {
	readonly host: ConversationHost;
	conversation!: Conversation;
	readonly #model: string;
	readonly #clock: Clock;
	readonly #gate: ProviderGate;
	/** The attempt whose turn it is. A shared conversation passes from one to the next. */
	#user: User;
	#turn: Promise<unknown> | undefined;
	#replies = 0;
	#transientFailures = 0;
	#gateKnowsOfRefusal = false;
	readonly #places = new Set<() => void>();

	constructor(user: User, model: string, runId: string, clock: Clock) {
		const { attempt, options } = user;
		this.#user = user;
		this.#model = model;
		this.#clock = clock;
		this.#gate = gateFor(clock, model);
		this.host = {
			runId,
			taskId: attempt.task.taskId,
			tools: (options.tools ?? []).map((tool) => ({
				...tool,
				execute: (input, call) => {
					const current = this.#user.options.tools?.find(({ name }) => name === tool.name);
					return (current ?? tool).execute(input, call);
				},
			})),
			admit: () => this.#admit(),
			beforeTool: async (use) => {
				const { attempt, options } = this.#user;
				await options.beforeTool?.(use);
				attempt.signal.throwIfAborted();
			},
			onText: (delta) => {
				const { attempt, options } = this.#user;
				attempt.appendArtifact("output.log", delta);
				attempt.reportActivity("writing");
				if (!attempt.ended) options.onText?.(delta, this.#replies);
			},
			onActivity: (text) => this.#user.attempt.reportActivity(text),
			onStderr: (text) => this.#user.attempt.appendArtifact("stderr.log", text),
			onRecords: (path) => this.#user.attempt.saveArtifact("worker-records.txt", path),
			trackProcessGroup: (pid) => this.#user.attempt.trackProcessGroup(pid),
		};
	}

	async send(user: User, message: AgentMessage): Promise<AgentTurn> {
		// A step can end before the turn that submitted it does.
		while (this.#turn) await this.#turn.catch(() => {});
		user.attempt.throwIfEnded();
		this.#user = user;
		const turn = this.#converse(user.attempt, message).finally(() => {
			this.#turn = undefined;
			this.returnPlaces();
		});
		this.#turn = turn;
		return turn;
	}

	abort(attempt: RunningAttempt): void {
		if (this.#turn && this.#user.attempt === attempt) this.conversation.abort();
	}

	/** A worker that died in mid-request must not keep the provider's gate narrow for ever. */
	returnPlaces(): void {
		for (const giveBack of this.#places) giveBack();
	}

	async #converse(attempt: RunningAttempt, message: AgentMessage): Promise<AgentTurn> {
		this.#transientFailures = 0;
		let turn = await this.conversation.send(message);
		for (;;) {
			attempt.throwIfEnded();
			if (!turn.failure || turn.failure.kind === "aborted") return turn;
			this.returnPlaces();
			await this.#recover(attempt, turn.failure);
			attempt.throwIfEnded();
			turn = await this.conversation.retry();
		}
	}

	/** Returns when the request may be repeated or the attempt has ended, and throws otherwise. */
	async #recover(attempt: RunningAttempt, failure: AgentFailure): Promise<void> {
		const { kind } = failure;
		const message = `${this.#model}: ${failure.message}`;
		attempt.appendArtifact("stderr.log", `${message}\n`);
		if (kind === "throttled") {
			if (!this.#gateKnowsOfRefusal) this.#gate.refused(failure);
			this.#gateKnowsOfRefusal = false;
			if (this.#gate.isHopeless(failure)) return attempt.interrupt({ code: kind, message });
			await this.#enterGate(attempt);
			return this.#gate.leave("unused");
		}
		if (kind === "quota" || kind === "auth") return attempt.interrupt({ code: kind, message });
		if (kind !== "transient" || ++this.#transientFailures > TRANSIENT_RETRIES) {
			throw new TaskError("model_failure", message);
		}
		if ((failure.retryAfterMs ?? 0) > MAX_RETRY_AFTER_MS) {
			return attempt.interrupt({ code: "throttled", message });
		}
		const waitMs = failure.retryAfterMs ?? FIRST_BACK_OFF_MS * 2 ** (this.#transientFailures - 1);
		attempt.reportActivity(
			`retry ${this.#transientFailures} of ${TRANSIENT_RETRIES}: ${failure.message}`,
		);
		const retry = { message: failure.message, waitMs };
		attempt.appendArtifact("retries.jsonl", `${JSON.stringify(retry)}\n`);
		await sleepFor(this.#clock, waitMs, attempt.signal);
	}

	#enterGate(attempt: RunningAttempt): Promise<void> {
		attempt.reportActivity("waiting for the provider's rate limit");
		return attempt.deadline.excuse(this.#gate.enter(attempt.signal));
	}

	async #admit(): Promise<ModelPermit> {
		const { attempt } = this.#user;
		attempt.throwIfEnded();
		if (!this.#gate.tryEnter()) await this.#enterGate(attempt);
		attempt.checkBudget();
		if (attempt.ended) this.#gate.leave("unused");
		attempt.throwIfEnded();
		if (this.#replies++ > 0) attempt.appendArtifact("output.log", "\n");
		attempt.reportActivity("waiting for the model");
		const giveBack = (): void => {
			if (this.#places.delete(giveBack)) this.#gate.leave("unused");
		};
		this.#places.add(giveBack);
		return {
			finish: ({ usage, failure }) => {
				if (usage) attempt.charge({ tokens: usage.tokens || 0, costUsd: usage.costUsd || 0 });
				if (!failure) this.#transientFailures = 0;
				if (!this.#places.delete(giveBack)) return;
				this.#gateKnowsOfRefusal = failure?.kind === "throttled";
				this.#gate.leave(failure ?? "ok");
			},
		};
	}
}

/** Opens a run's conversations, and sees that each is closed. */
export class Conversations implements RunAgents {
	readonly #run: AgentOwner;
	readonly #clock: Clock;
	readonly #shared = new Map<string, Promise<ManagedConversation>>();
	readonly #open = new Set<ManagedConversation>();
	readonly #closing = new Set<Promise<void>>();

	constructor(run: AgentOwner, clock: Clock) {
		this.#clock = clock;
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
		const managed = new ManagedConversation(
			{ attempt, options },
			model,
			this.#run.runId,
			this.#clock,
		);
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
