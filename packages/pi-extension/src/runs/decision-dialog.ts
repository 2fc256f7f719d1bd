import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { JsonObject, RunReader, RunView, WaitingOn } from "@piw/engine/internal";
import { renderQuestion, safeLine, safeText } from "@piw/views";
import type { BoardOverlay } from "../pi/board-overlay.ts";
import type { Output } from "../pi/output.ts";
import { answering, type Execute } from "./launch.ts";

type Decision = NonNullable<WaitingOn["decision"]>;

export interface DialogParts {
	ctx: ExtensionContext;
	runs: RunReader;
	board: BoardOverlay;
	output: Output;
	execute: Execute;
	/** Called when the decision was settled somewhere else. */
	refresh(): void;
}

/** First in the list: the dialog opens unasked, and a stray Enter must decide nothing. */
export const LATER = "Decide later";
const ANSWERED_CHECK_MS = 1_000;

export function isOpenDecision({ status, waitingOn }: RunView): boolean {
	const decision = status === "waiting" ? waitingOn?.decision : undefined;
	const closesAt = decision?.expiresAt ?? decision?.defaultsAt;
	return decision !== undefined && (!closesAt || Date.parse(closesAt) > Date.now());
}

/** A dialog gives back the label that was picked, so no two may be alike. */
export function labelsFor(choices: string[], others: string[] = []): string[] {
	const plain = choices.map((choice) => safeLine(choice));
	const all = [LATER, ...others, ...plain];
	return new Set(all).size === all.length
		? plain
		: plain.map((label, index) => `${index + 1}. ${label}`);
}

/** Shows a dialog, and closes it if what it asks is settled some other way, or the session ends. */
export async function whileOpen<T>(
	{ output, refresh }: DialogParts,
	isOpen: () => boolean,
	show: (signal: AbortSignal) => Promise<T>,
): Promise<{ answer: T; wasClosed: boolean }> {
	const settled = new AbortController();
	const check = (): void => {
		if (isOpen()) return;
		settled.abort();
		refresh();
	};
	const timer = setInterval(() => output.guard(check), ANSWERED_CHECK_MS);
	const signal = AbortSignal.any([settled.signal, output.closed]);
	const answer = await show(signal).finally(() => clearInterval(timer));
	return { answer, wasClosed: signal.aborted };
}

async function choose(
	ctx: ExtensionContext,
	board: BoardOverlay,
	waitingOn: WaitingOn,
	signal: AbortSignal,
): Promise<JsonObject | undefined> {
	const { title, choices } = waitingOn.decision as Decision;
	const labels = labelsFor(choices.map(({ label }) => label));
	// A terminal has the whole question in the transcript, just above, where it can be scrolled.
	const question = ctx.mode === "tui" ? safeLine(title) : renderQuestion(waitingOn);
	await board.whenClosed(signal);
	while (!signal.aborted) {
		const picked = await ctx.ui.select(question, [LATER, ...labels], { signal });
		const choice = choices[labels.indexOf(picked ?? LATER)];
		if (!choice?.input) return choice && { choice: choice.id };
		const { name, prompt, minLength, maxLength } = choice.input;
		for (let ask = safeLine(prompt); !signal.aborted; ) {
			const text = await ctx.ui.input(ask, undefined, { signal });
			if (text === undefined) break;
			const { length } = [...new Intl.Segmenter().segment(text)];
			if (text.trim().length >= minLength && length <= maxLength) {
				return { choice: choice.id, input: { [name]: text } };
			}
			ask = `${safeLine(prompt)} (${minLength} to ${maxLength} characters)`;
		}
	}
	return undefined;
}

/** Puts a human decision to the person. */
export async function askDecision(parts: DialogParts, runId: string): Promise<void> {
	const { ctx, runs, board, output, execute } = parts;
	const view = runs.view(runId);
	if (!isOpenDecision(view)) return;
	const { answer, wasClosed } = await whileOpen(
		parts,
		() => isOpenDecision(runs.view(runId)),
		(signal) => choose(ctx, board, view.waitingOn as WaitingOn, signal),
	);
	if (wasClosed) return;
	if (!answer) return output.print({ text: `To decide: /workflow answer ${runId}` });
	const result = await execute(answering(runId, answer), "person");
	output.printResult(result);
	if (result.error && isOpenDecision(runs.view(runId))) {
		const again = `/workflow answer ${runId} ${safeText(JSON.stringify(answer))}`;
		output.print({ text: `Your answer was not recorded. To give it again: ${again}` });
	}
}
