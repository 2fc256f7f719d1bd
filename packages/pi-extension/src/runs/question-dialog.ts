import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Question, RunReader } from "@piw/engine/internal";
import { safeLine } from "@piw/views";
import { questionTitle, renderAsked } from "@piw/views/internal";
import { type DialogParts, LATER, labelsFor, whileOpen } from "./decision-dialog.ts";
import { answering } from "./launch.ts";

const OWN_WORDS = "Type an answer";

async function choose(
	ctx: ExtensionContext,
	question: Question,
	signal: AbortSignal,
): Promise<string | undefined> {
	const { choices = [], onlyChoices, call, text } = question;
	const labels = labelsFor(choices, [OWN_WORDS]);
	// A terminal has the whole question in the transcript, just above, where it can be scrolled.
	const brief = `${questionTitle(question)}: ${safeLine([text, call].filter(Boolean).join(" · "), 300)}`;
	const title = ctx.mode === "tui" ? brief : renderAsked(question);
	while (!signal.aborted) {
		const options = [LATER, ...labels, ...(onlyChoices ? [] : [OWN_WORDS])];
		const picked = await ctx.ui.select(title, options, { signal });
		if (picked !== OWN_WORDS) return choices[labels.indexOf(picked ?? LATER)];
		const typed = await ctx.ui.input(brief, undefined, { signal });
		if (typed?.trim()) return typed;
	}
	return undefined;
}

/** Puts the questions of a conversation's runs to the person, one at a time and each once. */
export class QuestionDialogs {
	readonly #parts: DialogParts;
	readonly #offered = new Set<string>();
	/** The runs that may have a question to put. */
	readonly #runIds = new Set<string>();
	#isAsking = false;

	constructor(parts: DialogParts) {
		this.#parts = parts;
	}

	/** With `again`, those that were put off come back. */
	async offer(runIds: Iterable<string>, { again = false } = {}): Promise<void> {
		const { runs, output } = this.#parts;
		for (const runId of runIds) {
			this.#runIds.add(runId);
			if (again) for (const { id } of runs.questions(runId)) this.#offered.delete(id);
		}
		if (this.#isAsking) return;
		this.#isAsking = true;
		try {
			for (const runId of this.#runIds) {
				for (let next = this.#next(runs, runId); next; next = this.#next(runs, runId)) {
					await this.#ask(runId, next);
					if (output.closed.aborted) return;
				}
				this.#runIds.delete(runId);
			}
		} finally {
			this.#runIds.clear();
			this.#isAsking = false;
		}
	}

	#next(runs: RunReader, runId: string): Question | undefined {
		return runs.questions(runId).find(({ id }) => !this.#offered.has(id));
	}

	async #ask(runId: string, question: Question): Promise<void> {
		const { ctx, runs, board, output, execute } = this.#parts;
		this.#offered.add(question.id);
		const isOpen = (): boolean => runs.questions(runId).some(({ id }) => id === question.id);
		const { answer, wasClosed } = await whileOpen(this.#parts, isOpen, async (signal) => {
			await board.whenClosed(signal);
			if (signal.aborted || !isOpen()) return undefined;
			if (ctx.mode === "tui")
				output.print({ text: renderAsked(question, { theme: ctx.ui.theme }) });
			return choose(ctx, question, signal);
		});
		if (wasClosed || !isOpen()) return;
		if (answer !== undefined) {
			return output.printResult(await execute(answering(runId, answer, question.id), "person"));
		}
		// One "later" is meant for all of them.
		for (const { id } of runs.questions(runId)) this.#offered.add(id);
		output.print({ text: `To answer: /workflow answer ${runId}` });
	}
}
