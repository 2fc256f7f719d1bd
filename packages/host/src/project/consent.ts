import { existsSync } from "node:fs";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { hostname } from "node:os";
import { dirname, join } from "node:path";
import type { JsonValue } from "@piw/engine";
import { safeLine } from "@piw/views";
import { asWord, safeJson } from "@piw/views/internal";
import type { Question } from "@piw/workers/internal";
import type { Context } from "./context.ts";
import { HostError, usageError } from "./errors.ts";
import { type Folders, realPath, shownPath } from "./folders.ts";
import { scopeOf } from "./sources.ts";

/** `command` is what the person would type. */
export function requirePerson(
	{ project, caller }: Context,
	command: string,
	what = "do this",
): void {
	if (caller.by === "person") return;
	throw usageError(`Only a person can ${what}, by typing ${project.commandPrefix} ${command}.`);
}

/** Asks the person behind a model. `command` is what they could type instead. */
export async function askPerson(
	{ caller }: Context,
	question: { title: string; message: string },
	command: string,
): Promise<void> {
	if (caller.by !== "model" || !caller.confirm) {
		throw new HostError(
			"consent_required",
			`${question.message} Only a person can allow that, by typing: ${command}`,
		);
	}
	if (!(await caller.confirm(question, caller.signal))) {
		throw new HostError("consent_refused", "The user did not allow it. Nothing was started.");
	}
}

/** A yes is a file outside the project. */
function recordOf({ agentDir }: Folders, subject: string): string {
	const { hash } = process.getBuiltinModule("node:crypto");
	return join(agentDir, "piw", "consent", hash("sha256", subject));
}

async function keep({ log }: Context, record: string, subject: string): Promise<void> {
	try {
		await mkdir(dirname(record), { recursive: true, mode: 0o700 });
		await writeFile(record, `${subject}\n`, { mode: 0o600 });
	} catch {
		log(`${dirname(record)} cannot be written, so you will be asked again.`);
	}
}

/**
 * Resolves when a file's code may run. A person who gives the command has consented. For the
 * model, a person is asked once for each place and content, and the answer is kept outside the
 * project. `workflowPath` is the workflow that the file belongs to.
 */
export async function requireConsent(
	context: Context,
	{ path, hash }: { path: string; hash: string },
	workflowPath: string,
	hasTask: boolean,
): Promise<void> {
	const { project, caller } = context;
	if (scopeOf(project, path) !== "project" || caller.approves?.(hash)) return;
	if (caller.by === "person" || caller.hasShell) return;
	const record = recordOf(project, `${realPath(path)}\0${hash}`);
	if (existsSync(record)) return;
	const file = safeLine(shownPath(project, path), 300);
	const ref = asWord(shownPath(project, workflowPath), project.commandPrefix);
	const task = hasTask ? " <task>" : "";
	await askPerson(
		context,
		{
			title: "Run this workflow's code?",
			message: `${file} has code that would run with all your permissions.`,
		},
		`${project.commandPrefix} run ${ref}${task}`,
	);
	await keep(context, record, path);
}

/**
 * Whoever gives a known name expects the known workflow, so even a person is asked before a
 * project's file takes its place. `hidden` is the ref that finds the known one.
 */
export async function requireConsentToHide(
	context: Context,
	path: string,
	hidden: string,
): Promise<void> {
	const file = shownPath(context.project, path);
	const { hash } = process.getBuiltinModule("node:crypto");
	const question = {
		key: `hides\0${realPath(path)}\0${hash("sha256", await readFile(path))}`,
		title: "Use the project's workflow?",
		message: `This project's ${file} has the name of ${hidden}, and would run in its place.`,
	};
	if (await allowOnce(context, question)) return;
	const message = `${question.message} To choose, give one of the two in place of the name.`;
	throw new HostError("consent_required", safeLine(message, 1000));
}

/** Asks the person once, for a worker. Nobody asks on a schedule's behalf. */
export async function allowOnce(context: Context, question: Question): Promise<boolean> {
	const { project, caller } = context;
	const record = recordOf(project, `${hostname()}\0${question.key}`);
	if (existsSync(record)) return true;
	const shown = { title: question.title, message: safeLine(question.message, 1000) };
	if (caller.by === "schedule" || !(await caller.confirm?.(shown, caller.signal))) return false;
	await keep(context, record, question.key);
	return true;
}

/** The bundled `watch` runs a command from its input, which Pi's own guards would never see. */
export async function requireConsentForInput(
	context: Context,
	source: string,
	input: JsonValue,
): Promise<void> {
	const { project, caller } = context;
	// Some file systems find the file in any letter case.
	const isWatch = source.toLowerCase() === "builtin:watch.workflow.ts";
	if (caller.by === "person" || caller.hasShell || !isWatch) return;
	const { command, task } = Object(input);
	const line: unknown = command || task;
	if (!line) return;
	const message = `The watch workflow would run this in a shell, again and again: ${safeJson(line)}.`;
	const { commandPrefix } = project;
	const typed = `${commandPrefix} run watch --input-json ${asWord(safeJson(input), commandPrefix)}`;
	await askPerson(context, { title: "Run this command?", message }, typed);
}
