import type { JsonValue } from "@piw/engine/internal";

/** What a call used: all its tokens, and how many of them were output. */
export type Spend = { tokens?: number; outputTokens?: number };

/** A journal entry: the script's answer number `at` was that of `key`. This is a stored format. */
export type Answered = { at: number; key: string } & Spend;

/**
 * Decides which call a script hears of next. That is all that timing can change about a script, so
 * a replay keeps to the recorded order, and only new answers come as they arrive.
 */
export class AnswerOrder {
	/** The answers of this run's latest pass through the script. */
	readonly #recorded: Answered[] = [];
	/** Those, and then any others that earlier passes and runs had. */
	readonly #guide: Answered[];
	readonly #known: Map<string, Answered>;
	readonly #open = new Set<string>();
	readonly #arrived = new Set<string>();
	/** The calls whose agents have run in this pass, so that their answers are new. */
	readonly #started = new Set<string>();
	#position = 0;
	#count = 0;
	#wake = (): void => {};

	/** `earlier` is the journal of the run that this one reruns. */
	constructor(journal: readonly JsonValue[], earlier: readonly JsonValue[]) {
		const fold = (entries: readonly JsonValue[], latest: Answered[]): Answered[] => {
			for (const entry of entries as Answered[]) latest.splice(entry.at, latest.length, entry);
			return [...latest, ...(entries as Answered[])];
		};
		this.#known = new Map();
		for (const entry of [...fold(journal, this.#recorded), ...fold(earlier, [])]) {
			if (!this.#known.has(entry.key)) this.#known.set(entry.key, entry);
		}
		this.#guide = [...this.#known.values()];
	}

	/** The calls that the script has made and not heard of. */
	get open(): ReadonlySet<string> {
		return this.#open;
	}

	/** Whether this run has been here before. */
	get isReplaying(): boolean {
		return this.#count < this.#recorded.length;
	}

	/** Whether `next` has an answer to give without waiting. */
	get hasAnswer(): boolean {
		return this.#pick() !== undefined;
	}

	asked(key: string): void {
		this.#open.add(key);
	}

	started(key: string): void {
		this.#started.add(key);
		this.#wake();
	}

	arrived(key: string): void {
		this.#arrived.add(key);
		this.#wake();
	}

	/**
	 * Waits for the next answer, of which there must be one to come. `isNew` says that it must be
	 * journaled. `measure` counts the tokens of one that has run, given what it had before.
	 */
	async next(
		measure: (key: string, before: Spend) => Spend,
	): Promise<{ entry: Answered; isNew: boolean }> {
		let key = this.#pick();
		for (; key === undefined; key = this.#pick()) {
			await new Promise<void>((resolve) => {
				this.#wake = resolve;
			});
		}
		this.#open.delete(key);
		this.#arrived.delete(key);
		const at = this.#count++;
		const known = this.#started.has(key) ? undefined : this.#known.get(key);
		const isNew = !known || this.#recorded[at] !== known;
		if (isNew) this.#recorded.length = Math.min(at, this.#recorded.length);
		const { tokens, outputTokens } =
			known?.outputTokens === undefined ? measure(key, this.#known.get(key) ?? {}) : known;
		return { entry: { at, key, tokens, outputTokens }, isNew };
	}

	#pick(): string | undefined {
		for (; this.#position < this.#guide.length; this.#position++) {
			const { key } = this.#guide[this.#position] as Answered;
			if (!this.#open.has(key) || this.#started.has(key)) continue;
			// One that has not arrived is being checked for reuse, or is about to start.
			return this.#arrived.has(key) ? key : undefined;
		}
		return this.#arrived.values().next().value;
	}
}
