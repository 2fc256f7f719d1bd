import type { AgentTool } from "../model/port.ts";
import type { Ask, Reply, SteeringMessage } from "../model/steering.ts";
import type { Turn } from "../model/turn.ts";

// What passes between an agent and the people around its run, in the words that the model reads.

const MAX_QUESTION_CHARS = 4_000;
const MAX_CHOICES = 10;
const MAX_CHOICE_CHARS = 200;
const SPEAKERS = { person: "the user", model: "the user's assistant" };

export const ANSWER_AGAIN =
	"Act on this. Then give your whole answer again, in the same form, since it replaces your last one.";

/** Thrown at a tool that would end the task while a message waits. */
export class UnheardMessage extends Error {
	constructor() {
		super("Not accepted yet, because a message for you has come. Read it, then submit again.");
	}
}

/** The messages for one task's conversation, each of which it hears once. */
export class Mail {
	readonly #all: () => SteeringMessage[];
	readonly #heard = new Set<string>();
	/** Handed to the worker, which has not recorded them yet. */
	#handed: SteeringMessage[] = [];

	/** `turns` are those that the conversation goes on from. */
	constructor(all: () => SteeringMessage[], turns: readonly Turn[] = []) {
		this.#all = all;
		for (const { messages = [] } of turns) for (const { id } of messages) this.#heard.add(id);
	}

	unheard(): SteeringMessage[] {
		return this.#all().filter(({ id }) => !this.#heard.has(id));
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
