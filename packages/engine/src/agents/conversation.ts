import type { RunningAttempt } from "../kernel/attempt.ts";
import type { AgentOwner } from "../kernel/services.ts";
import type { Clock } from "../model/clock.ts";
import type { AgentOptions } from "../model/plan.ts";
import type {
	AgentMessage,
	AgentTool,
	AgentTurn,
	Conversation,
	ConversationHost,
	ModelPermit,
	RequestQuote,
	RequestResult,
} from "../model/port.ts";
import { describeActivity, type Turn, type WorkerTurn } from "../model/turn.ts";
import type { ReplyUsage } from "../model/usage.ts";
import { askTool, heedingMessages, Liaison } from "./liaison.ts";
import { Requests } from "./requests.ts";
import { DEFAULT_MAX_TURNS, RunawayWatch, turnLimitError } from "./runaway.ts";
import type { StreamingReply } from "./streaming-reply.ts";
import { exchangesOf, isReply, openingAfter, type Thread } from "./thread.ts";

export interface User {
	attempt: RunningAttempt;
	options: AgentOptions;
}

/** A worker's conversation, with its turns stored and its requests under the run's control. */
export class ManagedConversation {
	readonly host: ConversationHost;
	conversation!: Conversation;
	liaison: Liaison;
	readonly #run: AgentOwner;
	readonly #model: string;
	readonly #thread: Thread;
	readonly #streaming: StreamingReply;
	readonly #requests: Requests;
	readonly #watch = new RunawayWatch();
	/** The attempt whose turn it is. A shared conversation passes from one to the next. */
	#user: User;
	#turn: Promise<unknown> | undefined;
	/** The stored exchanges that the attempt has not sent its messages for again. */
	#stored: Turn[][];
	/** Numbers the streamed replies. */
	#streams = 0;
	/** The model of the conversation's latest reply, if it has had one. */
	#lastModel: string | undefined;
	#wasAnswered = false;
	/** The provider refused the last request for what it is. */
	#wasRefused = false;
	#awaitsMessage = false;
	/** The attempt that sent the last message, and whether that was its first. */
	#sent: { by: RunningAttempt; isOpening: boolean } | undefined;
	/** Of a worker that stores nothing: whether the last message has had a reply shown. */
	#hasShownReply = false;
	/** Of the reply that the worker is about to record. */
	#usage: ReplyUsage | undefined;

	constructor(
		run: AgentOwner,
		{ clock, thread, streaming }: { clock: Clock; thread: Thread; streaming: StreamingReply },
		user: User,
		model: string,
	) {
		const { attempt, options } = user;
		this.#run = run;
		this.#user = user;
		this.#model = model;
		this.#thread = thread;
		this.#streaming = streaming;
		this.#requests = new Requests(run, model, clock, {
			isStored: () => this.isStored,
			save: () => thread.save(),
			onResult: (attempt, result) => this.#onResult(attempt, result),
		});
		this.liaison = new Liaison(run, attempt, thread, thread.told);
		this.#stored = exchangesOf(thread.own);
		if (attempt.follows !== undefined) {
			for (const turn of thread.told.slice(0, -thread.own.length || undefined)) this.#restore(turn);
		}
		this.#lastModel = thread.history.findLast(isReply)?.model;
		for (const { usage } of thread.own)
			if (usage) run.budget.requests.learn(attempt.task.group, usage);
		if (this.#stored.length === 0) thread.closeCalls(attempt, options.tools ?? []);
		const hasAsk = run.rules.questions !== undefined && !options.settings.tools?.includes("ask");
		const ask = hasAsk ? askTool((question) => this.liaison.ask(question, loss())) : undefined;
		const loss = (isMidCall = false) =>
			!this.isStored ? "conversation" : isMidCall ? "outcome" : "nothing";
		const lent = (options.tools ?? []).map((tool) =>
			heedingMessages(tool, (input, call) =>
				(this.#toolNamed(tool.name) ?? tool).execute(input, call),
			),
		);
		this.host = {
			runId: run.runId,
			taskId: attempt.task.taskId,
			history: thread.history,
			remote: options.remote,
			wasHeld: thread.isHeld,
			tools: ask ? [...lent, ask] : lent,
			admit: (quote) => this.#admit(quote),
			beforeTool: async (use) => {
				const { attempt, options } = this.#user;
				thread.setHeld(attempt, false);
				await thread.save();
				if (use.name !== ask?.name) await options.beforeTool?.(use);
				attempt.signal.throwIfAborted();
			},
			onSearched: (use, hash) => this.#user.options.onSearched?.(use, hash),
			// A worker may record while it opens, before it is known to store.
			record: (turn) =>
				this.conversation && !this.isStored ? this.#show(turn) : this.#record(turn),
			interjections: async () => {
				const text = this.liaison.take() ?? this.#watch.warning;
				return text === undefined ? [] : [text];
			},
			confirm: async ({ position, isMidCall, ...ask }) => {
				const reply = await this.liaison.ask({ kind: "guard", ...ask }, loss(isMidCall), position);
				if (reply)
					thread.note(this.#user.attempt, { role: "user", text: reply.text, question: ask.text });
				return reply?.text;
			},
			onText: (delta) => {
				const { attempt, options } = this.#user;
				this.#requests.answered?.();
				streaming.add(attempt, delta);
				attempt.reportActivity("writing", true);
				if (!attempt.ended) options.onText?.(delta, this.#streams);
			},
			onActivity: (text, input) => {
				this.#requests.answered?.();
				this.#user.attempt.reportActivity(describeActivity(text, input), true);
			},
			onStderr: (text) => this.#user.attempt.appendArtifact("stderr.log", text),
			onRecords: (path) => this.#user.attempt.saveArtifact("worker-records.txt", path),
			trackProcessGroup: (pid) => this.#user.attempt.trackProcessGroup(pid),
		};
	}

	/** Whether the worker records its turns, and can go on from them. */
	get isStored(): boolean {
		return this.conversation?.resume !== undefined;
	}

	async send(user: User, message: AgentMessage): Promise<AgentTurn> {
		// A step can end before the turn that submitted it does.
		while (this.#turn) await this.#turn.catch(() => {});
		const { attempt } = user;
		attempt.throwIfEnded();
		if (attempt !== this.#user.attempt) {
			this.#stored = [];
			this.liaison = new Liaison(this.#run, attempt, this.#thread);
		}
		this.#user = user;
		attempt.isJudging = false;
		attempt.hasUnheard = () => this.liaison.unheard().length > 0;
		this.#sent = { by: attempt, isOpening: this.#sent?.by !== attempt };
		const stored = this.isStored ? this.#stored.shift() : undefined;
		for (const turn of stored ?? []) this.#replay(turn);
		if (stored && this.#stored.length > 0)
			return { text: stored.findLast(isReply)?.text ?? "", replayed: true };
		const turn = this.#converse(attempt, message, stored).finally(() => {
			this.#turn = undefined;
			this.#endReply();
			this.#requests.abandonOpen();
		});
		this.#turn = turn;
		return turn;
	}

	abort(attempt: RunningAttempt): void {
		if (this.#turn && this.#user.attempt === attempt) this.conversation.abort();
	}

	async close(): Promise<void> {
		await this.conversation.close().catch(() => {});
		this.#requests.abandonOpen();
	}

	#toolNamed(name: string | undefined): AgentTool | undefined {
		return this.#user.options.tools?.find((tool) => tool.name === name);
	}

	/** Tells the task's code again what it learnt from a stored turn. */
	#replay(turn: Turn): void {
		this.#watch.see(turn);
		this.liaison.see(turn);
		if (isReply(turn)) this.#user.options.onText?.(turn.text, ++this.#streams);
		else this.#restore(turn);
	}

	#restore({ name, details, isError }: Turn): void {
		if (details !== undefined && !isError) this.#toolNamed(name)?.restore?.(details);
	}

	/** Sends the plan's message with any that wait, or goes on from its stored turns. */
	#begin(message: AgentMessage, stored: Turn[] | undefined): Promise<AgentTurn> {
		this.#awaitsMessage = !stored;
		if (!stored) return this.#say({ ...message, text: this.liaison.addTo(message.text) });
		// After a reply or a tool's result, the worker asks for messages itself.
		const text =
			stored.findLast(({ role }) => role !== "system")?.role === "user" && this.liaison.take();
		if (text) return this.#say({ ...message, text });
		return this.conversation.resume?.(message) ?? this.#say(message);
	}

	#say(message: AgentMessage): Promise<AgentTurn> {
		if (!this.isStored) this.#show({ role: "user", text: message.text });
		return this.conversation.send(message);
	}

	async #converse(
		attempt: RunningAttempt,
		message: AgentMessage,
		stored: Turn[] | undefined,
	): Promise<AgentTurn> {
		const step = message.step && ({ ...message.step, kind: "reminder" } as const);
		let turn = await this.#complete(attempt, await this.#begin(message, stored));
		while (!turn.failure && this.liaison.hasUnheard()) {
			const text = this.liaison.addTo("");
			turn = await this.#complete(attempt, await this.#say({ text, step }));
		}
		attempt.throwIfEnded();
		attempt.isJudging = !turn.failure;
		return turn;
	}

	/** Repeats a turn's failed request for as long as that may help. */
	async #complete(attempt: RunningAttempt, first: AgentTurn): Promise<AgentTurn> {
		let turn = first;
		for (;;) {
			attempt.throwIfEnded();
			if (!turn.failure || turn.failure.kind === "aborted") break;
			this.#requests.abandonOpen();
			if (turn.failure.kind === "fatal" && this.#wasRefused) this.#onRefusal(attempt);
			attempt.throwIfEnded();
			await this.#requests.recover(attempt, turn.failure);
			attempt.throwIfEnded();
			turn = await this.conversation.retry();
		}
		this.#endReply(this.#hasShownReply ? "" : turn.text);
		return turn;
	}

	// A refusal costs nothing, so a conversation with paid replies gets one more chance, on a resume
	// or on another model. If its own model refuses it then, it is of no more use.
	#onRefusal(attempt: RunningAttempt): void {
		if (this.#lastModel === undefined) {
			attempt.dropConversations();
		} else if (attempt.continues && !this.#wasAnswered && this.#lastModel === this.#model) {
			if (this.#user.options.shareAs !== undefined) this.#thread.reset(attempt);
			attempt.appendArtifact("stderr.log", "The provider refused the stored conversation.\n");
			attempt.startOver();
		}
	}

	async #admit(quote: RequestQuote | undefined): Promise<ModelPermit> {
		const { attempt, options } = this.#user;
		attempt.throwIfEnded();
		const { maxTurns = DEFAULT_MAX_TURNS } = this.#run.rules;
		const limit = Math.min(maxTurns, options.maxTurns ?? maxTurns);
		const runaway = this.#watch.error;
		if (runaway) {
			attempt.dropConversations();
			attempt.fail(runaway);
		} else if (this.liaison.replies - this.liaison.repliesBefore >= limit) {
			attempt.fail(turnLimitError(limit, limit === maxTurns));
		}
		this.#endReply();
		const permit = await this.#requests.admit(attempt, quote);
		this.#streams++;
		attempt.reportActivity("waiting for the model", true);
		return permit;
	}

	#onResult(attempt: RunningAttempt, { usage, failure, hitLimit }: RequestResult): void {
		this.#wasRefused = failure?.kind === "fatal";
		if (hitLimit || (failure && failure.kind !== "aborted")) this.#streaming.end();
		if (!failure && !hitLimit) {
			this.#usage = usage;
			this.#wasAnswered = true;
			this.liaison.onReply();
			// Otherwise it is counted as it is recorded.
			if (!this.isStored) this.liaison.replies++;
		} else if (this.isStored && (usage?.tokens || this.#wasRefused)) {
			const error = failure?.message ?? "The budget's limit on its length cut the reply off.";
			this.#thread.append(attempt, {
				role: "assistant",
				text: "",
				model: this.#model,
				usage,
				sentAt: this.#requests.sentAt,
				error,
			});
		}
	}

	/** What a worker says as it is aborted is not kept. The end of a step that was submitted is. */
	get #isHeard(): boolean {
		const { attempt, options } = this.#user;
		const goesOn = options.shareAs !== undefined && attempt.task.status === "completed";
		return (!attempt.ended || goesOn) && !this.#run.ended;
	}

	/** A worker that stores nothing leaves what it streamed, or else its answer, as the reply. */
	#endReply(answer = ""): void {
		const text = this.#streaming.text || answer;
		if (text && !this.isStored) this.#show({ role: "assistant", text });
		this.#streaming.end();
	}

	/** Adds what only the engine knows of a turn. */
	#stamped(given: WorkerTurn): WorkerTurn {
		if (given.role === "assistant") {
			const usage = this.#usage;
			this.#usage = undefined;
			return { ...given, model: this.#model, usage, sentAt: this.#requests.sentAt };
		}
		if (given.role !== "user") return given;
		const turn = { ...given, ...this.liaison.receipt() };
		if (!this.#awaitsMessage) return { ...turn, interjected: true };
		this.#awaitsMessage = false;
		return this.#sent?.isOpening ? { ...turn, ...openingAfter(this.#user.options.after) } : turn;
	}

	#show(given: Turn): void {
		if (!this.#isHeard) return;
		this.#hasShownReply = given.role !== "user";
		this.#thread.note(this.#user.attempt, this.#stamped(given));
		this.#streaming.end(this.#run.writer.commit());
	}

	#record(given: WorkerTurn): void {
		const { attempt } = this.#user;
		if (!this.#isHeard) return;
		if (given.role === "user" && this.#awaitsMessage) this.#thread.begin(attempt);
		const turn = this.#stamped(given);
		if (turn.role !== "system") this.#thread.setHeld(attempt, false);
		if (turn.role === "assistant") this.#lastModel = this.#model;
		this.#watch.see(turn);
		this.liaison.see(turn);
		this.#thread.append(attempt, turn);
		// A message can wait for the request that it leads to.
		if (turn.role !== "user" && !this.#awaitsMessage) this.#thread.save();
		if (turn.role === "assistant") this.#streaming.end(this.#thread.save());
	}
}
