import type { RunView } from "@piw/engine";
import { budgetText } from "../run/headline.ts";
import { dotted } from "../style/figures.ts";
import { paragraphs } from "../style/layout.ts";
import { type Style, styleOf, type TextOptions } from "../style/theme.ts";
import { safeLine } from "../style/untrusted.ts";
import { questionLines } from "./decision.ts";
import { questionsSection } from "./questions.ts";
import { changesLines, resultSection } from "./result.ts";
import {
	failuresSection,
	groupsSection,
	nextLines,
	overview,
	progressSection,
	reasonLines,
} from "./sections.ts";

/** Why the run stopped, or what it asks, and what to type. It comes last, beside the prompt. */
export function closing(view: RunView, style: Style, typed?: string): string[] {
	const next = nextLines(view, style, typed);
	if (view.status === "waiting" && view.waitingOn) {
		return paragraphs(questionLines(view.waitingOn, style.theme), next);
	}
	const questions = questionsSection(view, style);
	if (questions.length > 0 && view.reason?.code === "question") return questions;
	return paragraphs(changesLines(view, style), questions, [...reasonLines(view, style), ...next]);
}

/** Without limits, every failure and the whole result are shown. */
export function statusLines(
	view: RunView,
	style: Style,
	limits?: { failures: number; result: number },
): string[] {
	return paragraphs(
		overview(view, style),
		groupsSection(view, style),
		progressSection(view, style),
		failuresSection(view, style, limits?.failures ?? Infinity),
		resultSection(view, style, limits?.result),
		closing(view, style),
	);
}

/** One run: its stages or steps, tracks, cost, forecast, result, and what to type next. */
export function renderStatus(view: RunView, options: TextOptions = {}): string {
	return statusLines(view, styleOf(options), { failures: 5, result: 40 }).join("\n");
}

const OPENINGS = {
	start: "Run",
	resume: "Resuming run",
	answer: "Answered. Continuing as run",
	wait: "Waiting for run",
};

/** The line that a run opens with: its id, its model, and its cap or that it has none. */
export function renderOpening(
	view: RunView,
	options: TextOptions & { occasion?: keyof typeof OPENINGS } = {},
): string {
	const { theme } = styleOf(options);
	const budget = budgetText(view.budget);
	const models = new Set([view.model, ...view.outline.groups.map((group) => group.model)]);
	const named = [...models].flatMap((model) => (model ? safeLine(model, 80) : []));
	const terms = view.dryRun
		? "dry run: no model, no cost"
		: dotted(
				named.length > 0 && `model ${named.join(", ")}`,
				budget ? `budget ${budget}` : "no budget",
				view.unconfined && "unconfined",
				!!view.limit && `pilot, with a limit of ${view.limit}`,
			);
	return `${OPENINGS[options.occasion ?? "start"]} ${view.runId} of ${theme.bold(safeLine(view.workflow, 60))} · ${terms}`;
}
