import { TaskError } from "../model/errors.ts";
import type { ToolCall, Turn } from "../model/turn.ts";

export const DEFAULT_MAX_TURNS = 1_000;
const TOLD_AT = 5;
const FAILED_AT = 10;
/** A loop may go round this many replies. */
const WINDOW = 4;

/** Notices an agent whose replies make the same calls and get the same results, again and again. */
export class RunawayWatch {
	#calls: ToolCall[] = [];
	#results: string[] = [];
	#recent: string[] = [];
	/** Replies in a row that brought nothing new, and the first of their kind. */
	#times = 1;
	#wasTold = false;

	see({ role, text, toolCalls = [], interjected, messages, summary }: Turn): void {
		if (role === "user") {
			this.#wasTold = interjected === true;
			if (!interjected || messages) [this.#recent, this.#times] = [[], 1];
		} else if (role === "assistant" && !summary) {
			[this.#calls, this.#results, this.#wasTold] = [toolCalls, [], false];
		} else if (role === "tool" && this.#results.push(text) === this.#calls.length) {
			const calls = this.#calls.map(({ name, input }) => [name, input]);
			const step = JSON.stringify(calls) + this.#results.join("\0");
			this.#times = this.#recent.includes(step) ? this.#times + 1 : 1;
			this.#recent = [step, ...this.#recent].slice(0, WINDOW);
		}
	}

	/** What the agent should be told before its next request. */
	get warning(): string | undefined {
		if (this.#times !== TOLD_AT || this.#wasTold) return undefined;
		return `You have repeated ${this.#what} ${TOLD_AT} times, with the same result each time. Doing so again will not change it. Try another way, or give your answer and say what stopped you. If you go on repeating it, your task will be ended as failed.`;
	}

	get error(): TaskError | undefined {
		if (this.#times < FAILED_AT) return undefined;
		return new TaskError(
			"runaway",
			`The agent repeated ${this.#what} ${FAILED_AT} times with the same result, and went on after it was told so.`,
		);
	}

	get #what(): string {
		return `the same ${[...new Set(this.#calls.map(({ name }) => name))].join(" and ")} call`;
	}
}

export function turnLimitError(limit: number, isRunsOwn: boolean): TaskError {
	const way = isRunsOwn
		? "resume with a higher --max-turns"
		: "raise maxTurns in its file, and rerun";
	return new TaskError("max_turns", `The agent used all of its ${limit} turns. To go on, ${way}.`);
}
