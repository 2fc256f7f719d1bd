import { relative } from "node:path";
import { pathToFileURL } from "node:url";
import {
	type Attempt,
	fractionParser,
	LatestUpdates,
	messageOf,
	ndjsonParser,
	type PlanContext,
	type ProgramSetup,
	percentParser,
	type Task,
	TaskError,
} from "@piw/engine/internal";
import { publishFor } from "../brief/update-tool.ts";
import type { ToolGuard, Workplace } from "../place/place.ts";
import { clip } from "../values/text.ts";
import type { CommandResult, CompiledCommand } from "./options.ts";
import { CommandOutput } from "./output.ts";
import { TestReport } from "./test-report.ts";

const PARSERS = { fraction: fractionParser, percent: percentParser, ndjson: ndjsonParser };
const DEFAULT_MAX_OUTPUT_CHARS = 100_000;
const MAX_LOGGED_CHARS = 2_000_000;
const QUOTED_CHARS = 2_000;

export interface CommandHost extends Pick<ProgramSetup, "shell"> {
	readonly context: Pick<PlanContext, "cwd" | "dryRun">;
}

/** A task at work in its place. */
interface CommandSite {
	task: Task;
	attempt: Attempt;
	place: Workplace;
	guard?: ToolGuard;
}

/** Rejects, with nothing spent, if this run may not have commands. */
export async function checkCommands(
	{ context, shell }: CommandHost,
	writable?: string[],
): Promise<void> {
	if (!context.dryRun) await shell?.check({ cwd: context.cwd, bounds: { asksToWrite: writable } });
}

/** A worktree is gone by the time that anyone reads of it, and the next run's has another path. */
function withoutCheckout(text: string, { cwd, worktree }: Workplace): string {
	if (!worktree) return text;
	const root = relative(cwd, worktree.path) || ".";
	return text.replaceAll(pathToFileURL(worktree.path).href, root).replaceAll(worktree.path, root);
}

/** Publishes what the lines say. A report that cannot be used is no reason to lose the work. */
function followProgress(
	{ task, attempt }: CommandSite,
	format: CompiledCommand["progress"],
): { read(line: string): void; end(): Promise<void> } {
	const parse = format && PARSERS[format]();
	let hasWarned = false;
	const warn = (error: unknown): void => {
		if (!hasWarned) attempt.appendArtifact("stderr.log", `Progress: ${messageOf(error)}\n`);
		hasWarned = true;
	};
	const latest = new LatestUpdates(
		{ publishUpdate: (update, options) => publishFor(task, attempt, update, options) },
		warn,
	);
	return {
		read(text) {
			try {
				const update = parse?.({ stream: "stdout", text });
				if (update) latest.offer(update);
			} catch (error) {
				warn(error);
			}
		},
		end: () => latest.drained(),
	};
}

/** Runs a command under the rules of an agent's `bash`. Any exit code is a result. */
export async function runCommandIn(
	{ context, shell }: CommandHost,
	site: CommandSite,
	spec: Pick<CompiledCommand, "command" | "writable" | "progress" | "tests" | "maxOutputChars">,
): Promise<CommandResult> {
	const report = spec.tests ? new TestReport() : undefined;
	if (context.dryRun)
		return { ok: true, exitCode: 0, output: "", dryRun: true, ...report?.summary(String) };
	if (!shell) throw new Error("This run cannot start commands.");
	const { attempt, place } = site;
	const { command, maxOutputChars = DEFAULT_MAX_OUTPUT_CHARS } = spec;
	const { path: checkout, original, borrowed: readable } = place.worktree ?? {};
	// A model may have written the command, so a `piw` that it starts must not pass for a person's.
	const env = { ...place.worktree?.env, PI_SESSION_ID: attempt.attemptId };
	const bounds = { root: checkout ?? context.cwd, readable, asksToWrite: spec.writable };
	await site.guard?.({ name: "bash" });
	await place.reads?.wholeTree();

	const progress = followProgress(site, spec.progress);
	const output = new CommandOutput(maxOutputChars, (line) => {
		progress.read(line);
		report?.read(line);
	});
	let logged = 0;
	const onOutput = (chunk?: Uint8Array): void => {
		const text = output.add(chunk);
		if (logged <= MAX_LOGGED_CHARS) attempt.appendArtifact("output.log", text);
		logged += text.length;
	};
	attempt.reportActivity(`bash ${command.replace(/[\s\p{Cc}]+/gu, " ")}`);
	const exitCode = await shell
		.run({ cwd: place.cwd, checkout, original, env, bounds }, command, {
			signal: attempt.signal,
			remote: place.remote,
			trackProcessGroup: (pid) => attempt.trackProcessGroup(pid),
			confirm: async ({ position: _position, ...question }) =>
				(await attempt.ask({ kind: "guard", ...question }))?.text,
			onOutput,
		})
		.catch((cause: unknown) => {
			attempt.signal.throwIfAborted();
			throw new TaskError("command_refused", messageOf(cause), { cause });
		});
	onOutput();
	await progress.end();
	const text = withoutCheckout(output.text, place);
	if (logged > MAX_LOGGED_CHARS) {
		attempt.appendArtifact("output.log", `\n…[the log is full; its start and end:]\n${text}`);
	}
	return {
		ok: exitCode === 0,
		exitCode,
		output: text,
		...(output.isTruncated && { truncated: true }),
		...report?.summary((part) => withoutCheckout(part, place)),
	};
}

export function describeExit(command: string, { exitCode, leftOut }: CommandResult): string {
	const [first = "", ...more] = command.trim().split("\n");
	const name = first.length > 80 || more.length > 0 ? `${first.slice(0, 80)}…` : first;
	const lack =
		leftOut &&
		` It lacked the changes of ${clip(leftOut.join(", "), 300)}, which conflict with others or are gone.`;
	return `\`${name.toWellFormed()}\` exited with ${exitCode}.${lack ?? ""}`;
}

export function commandFailed(command: string, result: CommandResult): TaskError {
	const tail = result.output.trim().slice(-QUOTED_CHARS).toWellFormed();
	return new TaskError("command_failed", `${describeExit(command, result)}\n${tail}`.trim());
}
