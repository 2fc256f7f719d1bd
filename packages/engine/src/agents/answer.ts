import { TaskError } from "../model/errors.ts";
import type { JsonValue } from "../model/json.ts";
import type { Agent, Attempt } from "../model/plan.ts";
import type { AgentMessage } from "../model/port.ts";
import { unquoted, withoutThoughts } from "./extract-json.ts";
import { UnheardMessage } from "./liaison.ts";

const MAX_LOGGED = 50;
const CUT_OFF = "The reply was cut off at the model's output limit, so it is incomplete.";

/**
 * A reply's value and what was mended to get it, or what is wrong with the reply and the failure if
 * that is never put right. A reply that is usable in spite of its problems has a `fallback`, which
 * is accepted if no better reply comes.
 */
export type Verdict<T> =
	| { value: T; mended?: readonly string[] }
	| { problems: readonly string[]; error: TaskError; fallback?: T };

/** Tells the task's log what was changed in an answer before it was accepted. */
export function logMended(
	attempt: Pick<Attempt, "appendArtifact">,
	mended: readonly string[],
): void {
	const more = mended.length > MAX_LOGGED ? [`and ${mended.length - MAX_LOGGED} more`] : [];
	for (const line of [...mended.slice(0, MAX_LOGGED), ...more]) {
		attempt.appendArtifact(
			"stderr.log",
			`Mended the answer: ${line.replaceAll(/\p{Cc}/gu, " ")}.\n`,
		);
	}
}

type Owner = Pick<Attempt, "ended" | "whenSettled" | "appendArtifact" | "saveArtifact">;

export interface AnswerRules<T> {
	/** Judges a whole reply that ended a turn. `tries` counts from 1. `raw` has its reasoning too. */
	readReply(text: string, tries: number, raw: string): Verdict<T> | Promise<Verdict<T>>;
	/** Judges what a tool passed to `submit`. A throw reaches the model as that call's error. */
	readSubmitted?(output: JsonValue): Promise<T>;
	/** Without this, the first reply that is refused fails the task. */
	repairs?: { max: number; message(problems: readonly string[], tries: number): AgentMessage };
	/** Gives the message that takes up a turn which a person cut short. Otherwise the task fails. */
	afterAbort?(): Promise<AgentMessage>;
}

/**
 * One attempt's answer. Whatever a model offers, as a reply or through a tool, comes through here,
 * and what is refused goes back to the same conversation for repair.
 */
export class Answer<T> {
	readonly #attempt: Owner;
	readonly #rules: AnswerRules<T>;
	readonly #result = Promise.withResolvers<T>();
	#agent: Agent | undefined;
	#submitted = false;
	#fallback: T | undefined;

	constructor(attempt: Owner, rules: AnswerRules<T>) {
		this.#attempt = attempt;
		this.#rules = rules;
	}

	/** Resolves as soon as an answer is accepted, even if the turn that submitted it goes on. */
	obtain(agent: Agent, prompt: AgentMessage): Promise<T> {
		this.#agent = agent;
		this.#converse(agent, prompt).catch((error) => {
			const isModelFailure = error instanceof TaskError && error.detail === "model_failure";
			if (isModelFailure && this.#fallback !== undefined) this.#result.resolve(this.#fallback);
			else this.#result.reject(error);
		});
		return this.#result.promise;
	}

	/** For a tool to call. Resolves with the first accepted answer, once that is on disk. */
	async submit(output: JsonValue): Promise<T> {
		const { readSubmitted } = this.#rules;
		if (!readSubmitted)
			throw new Error("This step takes no submit. Finish it with an ordinary reply.");
		if (!this.#submitted) {
			this.#requireOpen();
			const { value: given, mended } = unquoted(output);
			const value = await readSubmitted(given);
			logMended(this.#attempt, mended);
			if (!this.#submitted) this.#requireOpen();
			this.#submitted = true;
			this.#agent?.onAnswered?.();
			this.#result.resolve(value);
		}
		await this.#attempt.whenSettled();
		return this.#result.promise;
	}

	async #converse(agent: Agent, prompt: AgentMessage): Promise<void> {
		const { repairs, afterAbort } = this.#rules;
		for (let message = prompt, tries = 1; ; ) {
			const { text, failure, cutOff, replayed } = await agent.send(message);
			if (this.#submitted) return;
			if (failure) {
				if (!afterAbort) throw new TaskError("model_failure", failure.message);
				message = await afterAbort();
				continue;
			}
			const verdict = cutOff ? this.#refuseCutOff(text, tries) : await this.#read(text, tries);
			if ("problems" in verdict) this.#fallback = verdict.fallback ?? this.#fallback;
			if (replayed) {
				// It was refused then. It is judged again only for what the judge keeps in mind.
				message =
					repairs?.message("problems" in verdict ? verdict.problems : [], tries++) ?? message;
				continue;
			}
			if ("value" in verdict) return this.#result.resolve(verdict.value);
			if (!repairs || tries > repairs.max) {
				if (this.#fallback === undefined) throw verdict.error;
				return this.#result.resolve(this.#fallback);
			}
			message = repairs.message(verdict.problems, tries++);
		}
	}

	async #read(raw: string, tries: number): Promise<Verdict<T>> {
		const text = withoutThoughts(raw);
		const verdict = await this.#rules.readReply(text, tries, raw);
		const thoughts = text === raw ? [] : ["left out the reasoning before it"];
		if ("value" in verdict) logMended(this.#attempt, [...thoughts, ...(verdict.mended ?? [])]);
		return verdict;
	}

	/** Whatever could be read from such a reply might lack the part that matters. */
	#refuseCutOff(text: string, tries: number): Verdict<T> {
		this.#attempt.saveArtifact(`raw.invalid-attempt-${tries}.md`, text);
		this.#attempt.appendArtifact("stderr.log", `${CUT_OFF}\n`);
		const advice =
			"Ask for less in one answer, lower the thinking level, or use a model with a higher limit.";
		return {
			problems: [`${CUT_OFF} Give a shorter one, with all that is asked for and fewer words.`],
			error: new TaskError("output_cut_off", `${CUT_OFF} ${advice}`),
		};
	}

	#requireOpen(): void {
		if (this.#attempt.ended)
			throw new Error("attempt has ended, so its output can no longer be accepted");
		if (this.#agent?.hasUnheard?.()) throw new UnheardMessage();
	}
}
