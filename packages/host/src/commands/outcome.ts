import { existsSync } from "node:fs";
import { type RunStatus, type RunView, StoreError } from "@piw/engine";
import { renderOpening, renderStatus, safeLine } from "@piw/views";
import { failure } from "../failure.ts";
import { shownPath, storePathOf } from "../project/folders.ts";
import { countFindings } from "../runs/findings.ts";
import { columns } from "../syntax/columns.ts";
import { textFlag } from "../syntax/flags.ts";
import { type CommandContext, type CommandResult, EXIT, ok } from "./command.ts";

const MAX_PROMPT_ROWS = 40;
const MENDABLE: StoreError["code"][] = ["disk_full", "busy", "read_only", "io"];

export function exitCodeOf(status: RunStatus): number {
	if (status === "completed") return EXIT.ok;
	return ["failed", "timed_out", "cancelled"].includes(status) ? EXIT.failed : EXIT.unfinished;
}

export function statusResult({ style }: CommandContext, view: RunView): CommandResult {
	return ok(view, renderStatus(view, style));
}

async function withDryRunReport(
	{ project }: CommandContext,
	view: RunView,
	result: CommandResult,
): Promise<CommandResult> {
	const report = (await import("@piw/stages")).reportDryRun(project.engine.runs, view.runId);
	const count = (chars: number): string => chars.toLocaleString("en-US");
	const rows = report.prompts
		.slice(0, MAX_PROMPT_ROWS)
		.map(({ key, chars, systemChars }) => [key, `${count(chars)} + ${count(systemChars)} system`]);
	const more = report.prompts.length - rows.length;
	if (more > 0) rows.push([`… and ${more} more`]);
	const lines = [
		...(rows.length > 0 ? ["", "Prompt sizes, in characters", ...columns(rows, "  ")] : []),
		...report.warnings.flatMap((warning) => ["", `Warning: ${safeLine(warning, 400)}`]),
	];
	const data = { ...view, dryRunReport: report };
	return { ...result, data, text: [result.text, ...lines].join("\n") };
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
	if (found !== undefined || view.status !== "completed") return result;
	return say('--fail-on cannot pass this run: its result has no "findings" list.', EXIT.failed);
}

/** What a command that stayed until its run stopped ends with. */
export async function outcomeOf(context: CommandContext, view: RunView): Promise<CommandResult> {
	const result = { ...statusResult(context, view), exitCode: exitCodeOf(view.status) };
	// The findings of a dry run are made up, so they fail no gate.
	if (view.dryRun && view.kind === "stages") return withDryRunReport(context, view, result);
	const severity = textFlag(context.flags, "fail-on");
	return severity ? gate(result, view, severity) : result;
}

/** SQLite goes on writing to a file that was deleted, as by `git clean -x`. */
function warnOfLostStore({ project, log }: CommandContext): void {
	const store = storePathOf(project.cwd);
	if (existsSync(store)) return;
	log(
		`Warning: ${shownPath(project, store)} was deleted during the run, so piw will have no record of it. PIW_STATE_DIR keeps the store elsewhere.`,
	);
}

function withWayOn({ project }: CommandContext, runId: string, error: unknown): unknown {
	if (!(error instanceof StoreError) || !MENDABLE.includes(error.code)) return error;
	const wayOn = `Once that is put right: ${project.commandPrefix} resume ${runId}`;
	return new StoreError(error.code, `${error.message}\n${wayOn}`);
}

/** The result of a command whose run goes on until `stopped` resolves. */
export function following(
	context: CommandContext,
	runId: string,
	stopped: Promise<{ view: RunView }>,
	occasion?: "resume" | "answer" | "wait",
): CommandResult {
	const done = stopped
		.then(({ view }) => {
			warnOfLostStore(context);
			return outcomeOf(context, view);
		})
		.catch((error) => failure(withWayOn(context, runId, error)));
	const view = context.project.engine.runs.view(runId);
	const opening = renderOpening(view, { ...context.style, occasion });
	return { ...ok(view, opening), handle: { runId, done } };
}
