import type { Question, RunView } from "@piw/engine/internal";
import { indent, paragraphs } from "../style/layout.ts";
import { type Style, styleOf, type TextOptions } from "../style/theme.ts";
import { safeLine, safeLines } from "../style/untrusted.ts";

const MAX_SHOWN = 5;

export function isForPerson({ kind, personOnly }: Question): boolean {
	return kind === "guard" || personOnly === true;
}

export function questionTitle({ kind, task, label = task }: Question): string {
	const name = safeLine(label, 80);
	return kind === "guard" ? `A guard asks about ${name}` : `${name} asks`;
}

/** Nothing of it is cut, since a person must see what they agree to. */
function askedLines(question: Question, { theme }: Style): string[] {
	const { text, call, choices = [] } = question;
	return [
		theme.fg("warning", theme.bold(questionTitle(question))),
		...indent([
			...safeLines(text),
			...(call ? safeLines(call).map((line) => `${theme.fg("muted", "│")} ${line}`) : []),
			...choices.map((choice, index) => `${index + 1}. ${safeLine(choice)}`),
		]),
	];
}

export function renderAsked(question: Question, options: TextOptions = {}): string {
	return askedLines(question, styleOf(options)).join("\n");
}

/** A question, and the command that answers it and no later one. */
function answerableLines(runId: string, question: Question, style: Style): string[] {
	const what = question.onlyChoices ? "<choice>" : "<text>";
	const command = `${style.commandPrefix} answer ${runId} --task ${question.id} ${what}`;
	return [...askedLines(question, style), `To answer: ${style.theme.fg("accent", command)}`];
}

export function questionsSection({ runId, questions = [] }: RunView, style: Style): string[] {
	const shown = questions.slice(0, MAX_SHOWN);
	const more = questions.length - shown.length;
	return paragraphs(
		...shown.map((question) => answerableLines(runId, question, style)),
		more > 0 ? [`… ${more} more: ${style.commandPrefix} view ${runId}`] : [],
	);
}
