import {
	isPartial,
	messageOf,
	type RunStatus,
	type RunView,
	StoreError,
	WorkflowError,
} from "@piw/engine/internal";
import { renderOpening, renderStatus, safeLine, safeText } from "@piw/views";
import { columns } from "@piw/views/internal";
import type { Outcome } from "../operations/follow.ts";
import type { Started } from "../operations/start.ts";
import { HostError } from "../project/errors.ts";
import { type CommandResult, EXIT, ok, type Style } from "../syntax/command.ts";
import { SEVERITIES } from "../syntax/flags.ts";

// What a command prints and exits with, when it threw or stayed with a run.

const MAX_PROMPT_ROWS = 40;

function isRefusal(error: unknown): boolean {
	if (error instanceof StoreError) return error.code === "claimed";
	return error instanceof HostError || error instanceof WorkflowError;
}

/** The result of a command that threw. Only a fault in piw itself shows a stack. */
export function failure(thrown: unknown): CommandResult {
	const { code, issues, stack, syscall } = Object(thrown) as Record<string, unknown>;
	const isExpected = typeof code === "string";
	// Node's message for a failed write names no file, and reads like a fault in piw.
	const lead = syscall === "write" ? "A file could not be written. " : "";
	const error = { code: isExpected ? code : "internal", message: lead + messageOf(thrown) };
	return {
		data: { error: { ...error, issues } },
		text: safeText(isExpected ? error.message : String(stack ?? thrown)),
		exitCode: isRefusal(thrown) ? EXIT.refused : EXIT.failed,
		error,
	};
}

export function exitCodeOf(status: RunStatus): number {
	if (status === "completed") return EXIT.ok;
	return ["failed", "timed_out", "cancelled"].includes(status) ? EXIT.failed : EXIT.unfinished;
}

export function statusResult(view: RunView, style: Style): CommandResult {
	return ok(view, renderStatus(view, style));
}

function dryRunLines(report: NonNullable<Outcome["dryRunReport"]>): string[] {
	const count = (chars: number): string => chars.toLocaleString("en-US");
	const rows = report.prompts
		.slice(0, MAX_PROMPT_ROWS)
		.map(({ key, chars, systemChars }) => [
			safeLine(key, 200),
			count(chars) + (systemChars === undefined ? "" : ` + ${count(systemChars)} system`),
		]);
	const more = report.prompts.length - rows.length;
	if (more > 0) rows.push([`… and ${more} more`]);
	return [
		...(rows.length > 0 ? ["", "Prompt sizes, in characters", ...columns(rows, 2)] : []),
		...report.warnings.flatMap((warning) => ["", `Warning: ${safeLine(warning, 400)}`]),
	];
}

/**
 * How many of a result's kept `findings` are this severe or worse. One whose severity is unknown
 * counts, so that a gate fails closed. Undefined if the result has no such list.
 */
function countFindings(result: unknown, severity: string): number | undefined {
	const { findings } = Object(result);
	if (!Array.isArray(findings)) return undefined;
	const rank = (name: unknown): number => SEVERITIES.indexOf(String(name).trim().toLowerCase());
	return findings.filter(
		(finding) => finding?.verdict !== "DROP" && rank(finding?.severity) <= rank(severity),
	).length;
}

function gate(result: CommandResult, view: RunView, severity: string): CommandResult {
	const found = countFindings(view.finalOutput, severity);
	const say = (line: string, exitCode: number): CommandResult => ({
		...result,
		text: `${result.text}\n\n${line}`,
		exitCode,
	});
	if (found) {
		const what = found === 1 ? "1 finding is" : `${found} findings are`;
		return say(`${what} ${severity} or worse.`, EXIT.findings);
	}
	if (view.status !== "completed") return result;
	if (isPartial(view))
		return say("--fail-on cannot pass a pilot, which left items out.", EXIT.failed);
	if (Object(view.finalOutput).complete === false) {
		return say("--fail-on cannot pass this run: its result is incomplete.", EXIT.failed);
	}
	if (found !== undefined) return result;
	return say('--fail-on cannot pass this run: its result has no "findings" list.', EXIT.failed);
}

/** `failOn` is the least severity of a finding that fails the command. */
export function outcomeResult(outcome: Outcome, style: Style, failOn?: string): CommandResult {
	const result = { ...statusResult(outcome, style), exitCode: exitCodeOf(outcome.status) };
	const report = outcome.dryRunReport;
	// The findings of a dry run are made up, so they fail no gate.
	if (report) return { ...result, text: [result.text, ...dryRunLines(report)].join("\n") };
	return failOn ? gate(result, outcome, failOn) : result;
}

/** The result of a command whose run goes on. */
export function startedResult(
	started: Started,
	style: Style,
	{ occasion, failOn }: { occasion?: "resume" | "answer" | "wait"; failOn?: string } = {},
): CommandResult {
	const { view } = started;
	const { runId } = view;
	const opening = renderOpening(view, { ...style, occasion });
	if ("logPath" in started) {
		const hint = `Detached, with its log in ${started.logPath}\nTo follow it: ${style.commandPrefix} wait ${runId}`;
		return ok(view, [opening, renderStatus(view, style), hint].join("\n\n"));
	}
	const done = started.done.then((outcome) => outcomeResult(outcome, style, failOn)).catch(failure);
	return { ...ok(view, opening), handle: { runId, done } };
}
