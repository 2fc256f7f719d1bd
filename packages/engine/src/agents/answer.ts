import { TaskError } from "../model/errors.ts";
import type { JsonValue } from "../model/json.ts";
import type { Agent, Attempt } from "../model/plan.ts";
import type { AgentMessage } from "../model/port.ts";
import { unquoted } from "./extract-json.ts";

/** A reply's value, or what is wrong with it and the failure if that is never put right. */
export type Verdict<T> = { value: T } | { problems: readonly string[]; error: TaskError };

export interface AnswerRules<T> {
	/** Judges the reply that ended a turn. `tries` counts from 1. */
	readReply(text: string, tries: number): Verdict<T> | Promise<Verdict<T>>;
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
	readonly #attempt: Pick<Attempt, "ended" | "whenSettled">;
	readonly #rules: AnswerRules<T>;
	readonly #result = Promise.withResolvers<T>();
	#submitted = false;

	constructor(attempt: Pick<Attempt, "ended" | "whenSettled">, rules: AnswerRules<T>) {
		this.#attempt = attempt;
		this.#rules = rules;
	}

	/** Resolves as soon as an answer is accepted, even if the turn that submitted it goes on. */
	obtain(agent: Agent, prompt: AgentMessage): Promise<T> {
		this.#converse(agent, prompt).catch(this.#result.reject);
		return this.#result.promise;
	}

	/** For a tool to call. Resolves with the first accepted answer, once that is on disk. */
	async submit(output: JsonValue): Promise<T> {
		const { readSubmitted } = this.#rules;
		if (!readSubmitted)
			throw new Error("This step takes no submit. Finish it with an ordinary reply.");
		if (!this.#submitted) {
			this.#requireOpen();
			const value = await readSubmitted(unquoted(output));
			if (!this.#submitted) this.#requireOpen();
			this.#submitted = true;
			this.#result.resolve(value);
		}
		await this.#attempt.whenSettled();
		return this.#result.promise;
	}

	async #converse(agent: Agent, prompt: AgentMessage): Promise<void> {
		const { readReply, repairs, afterAbort } = this.#rules;
		for (let message = prompt, tries = 1; ; ) {
			const { text, failure } = await agent.send(message);
			if (this.#submitted) return;
			if (failure) {
				if (!afterAbort) throw new TaskError("model_failure", failure.message);
				message = await afterAbort();
				continue;
			}
			const verdict = await readReply(text, tries);
			if ("value" in verdict) return this.#result.resolve(verdict.value);
			if (!repairs || tries > repairs.max) throw verdict.error;
			message = repairs.message(verdict.problems, tries++);
		}
	}

	#requireOpen(): void {
		if (this.#attempt.ended)
			throw new Error("attempt has ended, so its output can no longer be accepted");
	}
}
