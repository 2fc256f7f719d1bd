import type { RunningAttempt } from "../kernel/attempt.ts";
import type { AskOptions } from "../kernel/questions.ts";
import type { AgentOwner } from "../kernel/services.ts";
import type { AgentTool } from "../model/port.ts";
import type { Ask, Reply, SteeringMessage } from "../model/steering.ts";
import type { Turn } from "../model/turn.ts";
import { isReply, type Thread } from "./thread.ts";

// What passes between an agent and the people around its run, in the words that the model reads.

const MAX_QUESTION_CHARS = 4_000;
const MAX_CHOICES = 10;
const MAX_CHOICE_CHARS = 200;
const SPEAKERS = { person: "the user", model: "the user's assistant" };

const ANSWER_AGAIN =
	"Act on this. Then give your whole answer again, in the same form, since it replaces your last one.";

/** Thrown at a tool that would end the task while a message waits. */
export class UnheardMessage extends Error {
	constructor() {
		super("Not accepted yet, because a message for you has come. Read it, then submit again.");
	}
}

/** Makes a refusal for an unheard message end the turn, so that any worker gets to deliver it. */
export function heedingMessages(tool: AgentTool, execute: AgentTool["execute"]): AgentTool {
	return {
		...tool,
		async execute(input, call) {
			try {
				return await execute(input, call);
			} catch (error) {
				if (!(error instanceof UnheardMessage)) throw error;
				return { text: error.message, isError: true, terminate: true };
			}
		},
	};
}

/** Gives one attempt's agent each of its task's messages once, and takes its questions. */
export class Liaison {
	/** The replies that the task has had, and how many of them came before a person last wrote to it. */
	replies = 0;
	repliesBefore = 0;
	readonly #run: AgentOwner;
	readonly #attempt: RunningAttempt;
	readonly #thread: Thread;
	readonly #heard = new Set<string>();
	/** Handed to the worker, which has not recorded them yet. */
	readonly #handed: SteeringMessage[] = [];

	/** `told` are the task's turns that the conversation goes on from. */
	constructor(run: AgentOwner, attempt: RunningAttempt, thread: Thread, told: Turn[] = []) {
		this.#run = run;
		this.#attempt = attempt;
		this.#thread = thread;
		for (const { messages = [] } of told) for (const { id } of messages) this.#heard.add(id);
	}

	see(turn: Turn): void {
		if (isReply(turn)) this.replies++;
		if (turn.messages?.some(({ by }) => by === "person")) this.repliesBefore = this.replies;
	}

	/** It looks in the store too, since this decides whether an answer stands. */
	hasUnheard(): boolean {
		this.#run.desk.read();
		return this.unheard().length > 0;
	}

	/** One of the plan's messages, with those that wait. With an empty one, they ask for a new answer. */
	addTo(text: string): string {
		return [text, this.take(), text === "" && ANSWER_AGAIN].filter(Boolean).join("\n\n");
	}

	async ask(
		question: Ask,
		wouldLose: AskOptions["wouldLose"],
		position = "",
	): Promise<Reply | undefined> {
		const [attempt, thread] = [this.#attempt, this.#thread];
		const scope = `${attempt.firstAttemptId} ${this.replies} ${position}`;
		if (wouldLose === "nothing" && this.#run.rules.questions) thread.setHeld(attempt, true);
		// A worker that asks in mid-request must not keep its place at the provider's gate.
		for (const abandon of attempt.openRequests) abandon();
		const reply = await this.#run.desk.questions.ask(attempt, question, { scope, wouldLose });
		thread.setHeld(attempt, false);
		await thread.save();
		attempt.throwIfEnded();
		return reply;
	}

	/** A new reply shows that the answers so far have been used. */
	onReply(): void {
		if (this.#attempt.ended) return;
		this.#run.desk.questions.forget(this.#attempt.task, ({ ask }) => ask.kind !== "checkpoint");
	}

	/** Those that the run has read from the store. */
	unheard(): SteeringMessage[] {
		const { ended, task } = this.#attempt;
		return ended
			? []
			: this.#run.desk.inbox.messagesFor(task).filter(({ id }) => !this.#heard.has(id));
	}

	/** The unheard messages, as one text for the worker to record next. */
	take(): string | undefined {
		const messages = this.unheard();
		if (messages.length === 0) return undefined;
		for (const { id } of messages) this.#heard.add(id);
		this.#handed.push(...messages);
		return messages.map(({ text, by }) => `A message from ${SPEAKERS[by]}:\n${text}`).join("\n\n");
	}

	/** For the user turn that is being recorded, so that storing it is what marks them as heard. */
	receipt(): Pick<Turn, "messages"> {
		const messages = this.#handed.splice(0);
		return messages.length > 0 ? { messages } : {};
	}
}

function readAsk({ question, choices }: { question?: unknown; choices?: unknown }): Ask {
	const text = typeof question === "string" ? question.trim() : "";
	if (text === "" || text.length > MAX_QUESTION_CHARS) {
		throw new Error(`question must be text of 1 to ${MAX_QUESTION_CHARS} characters.`);
	}
	const given = Array.isArray(choices) ? choices.map((choice) => String(choice).trim()) : [];
	const listed = [...new Set(given)].filter(Boolean);
	if (listed.length > MAX_CHOICES || listed.some(({ length }) => length > MAX_CHOICE_CHARS)) {
		throw new Error(
			`Give at most ${MAX_CHOICES} choices, of up to ${MAX_CHOICE_CHARS} characters each.`,
		);
	}
	return { kind: "agent", text, ...(listed.length > 0 && { choices: listed }) };
}

export function askTool(ask: (question: Ask) => Promise<Reply | undefined>): AgentTool {
	return {
		name: "ask",
		description:
			"Asks the user, and waits for the answer. Only for what you cannot find out, when a wrong guess would be costly.",
		parameters: {
			type: "object",
			properties: {
				question: { type: "string" },
				choices: { type: "array", items: { type: "string" } },
			},
			required: ["question"],
		},
		repeatable: true,
		runsAlone: true,
		async execute(input) {
			const reply = await ask(readAsk(input));
			return {
				text: reply
					? `The answer from ${SPEAKERS[reply.by]}:\n${reply.text}`
					: "Nobody can be asked in this run. Decide for yourself, and state your assumption in your answer.",
			};
		},
	};
}
