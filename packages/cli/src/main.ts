import { once } from "node:events";
import { readFileSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "@piw/engine";
import {
	type CommandResult,
	createHost,
	type Host,
	peekFlags,
	printNotifications,
} from "@piw/host";
import { type Caller, postsResult } from "@piw/host/internal";
import { safeText } from "@piw/views";
import { watchInterrupts } from "./interrupts.ts";
import { Progress } from "./progress.ts";
import type { ResultOutput } from "./result-output.ts";
import { isTerminal, terminalConfirm, themeFor } from "./terminal.ts";

/** How long an interrupted command has to come to an end by itself. */
const GRACE_MS = 3000;

interface Session {
	cwd: string;
	host: Host;
	caller: Caller;
	progress: Progress;
	signal: AbortSignal;
	output: ResultOutput;
	wantsJson: boolean;
	/** Whether a message says only what the command's result is about to. */
	repeatsResult?(text: string): boolean;
}

async function stayWithRun(session: Session, started: CommandResult): Promise<CommandResult> {
	const { host, progress, signal } = session;
	if (!started.handle) return started;
	const { runId, done } = started.handle;
	progress.log(started.text);
	const { outbox, runs } = host.engine;
	// A run that began in Pi posts its ending for that conversation.
	if (postsResult(runs.summary(runId))) {
		session.repeatsResult = (text) =>
			outbox
				.forRun(runId)
				.some(({ kind, message }) => kind === "final" && safeText(message) === text);
	}
	// A failure to park reaches the person through `done`.
	const park = (): void => void host.engine.park(runId).catch(() => {});
	if (signal.aborted) park();
	signal.addEventListener("abort", park);
	return progress.follow(runs, runId, done);
}

async function present(session: Session, result: CommandResult): Promise<void> {
	const { cwd, host, progress, signal, output, wantsJson } = session;
	if (result.servesMcp) {
		const { serveMcp } = await import("./mcp/server.ts");
		await serveMcp({ cwd, version: version(), output, signal, log: (text) => progress.log(text) });
	} else if (result.lines) {
		for await (const line of result.lines) if (!(await output(`${line}\n`))) break;
	} else if (result.board && isTerminal(process.stdout) && process.stdin.isTTY) {
		const { showBoard } = await import("./board.ts");
		await showBoard(host, session.caller, result.board.runId, signal);
	} else if (result.bytes && !process.stdout.isTTY) {
		await output(result.bytes);
	} else if (result.error && !wantsJson) {
		progress.log(result.text);
	} else {
		if (result.error) progress.log(safeText(result.error.message));
		await output(`${result.text}\n`);
	}
}

function isFolder(path: string): boolean {
	try {
		return statSync(path).isDirectory();
	} catch {
		return false;
	}
}

function noFolder(cwd: string, wantsJson: boolean): CommandResult {
	const error = { code: "usage", message: `--cwd: there is no folder ${cwd}` };
	const text = wantsJson ? JSON.stringify({ error }, null, 2) : safeText(error.message);
	return { data: { error }, text, exitCode: 2, error };
}

function version(): string {
	return JSON.parse(readFileSync(new URL("../package.json", import.meta.url), "utf8")).version;
}

/** Carries out one command line, and gives its exit code. */
export async function main(argv: readonly string[], output: ResultOutput): Promise<number> {
	if (argv.length === 1 && ["--version", "-v", "-V"].includes(argv[0] ?? "")) {
		await output(`${version()}\n`);
		return 0;
	}
	const flags = peekFlags(argv);
	const cwd = resolve(typeof flags.cwd === "string" ? flags.cwd : ".");
	const host = createHost({ cwd });
	const progress = new Progress();
	const log = (text: string): void => progress.log(text);
	const interrupts = watchInterrupts(log);
	const { signal } = interrupts;
	const caller: Caller = {
		// Pi sets this for its model's bash tool, and not for the commands that a person types.
		by: process.env.PI_SESSION_ID ? "model" : "person",
		hasShell: true,
		confirm: terminalConfirm(progress, signal),
		theme: themeFor(process.stdout),
		signal,
		log,
	};
	const wantsJson = flags.json === true;
	const session: Session = { cwd, host, caller, progress, signal, output, wantsJson };
	printNotifications(host.engine, (text) => {
		if (!session.repeatsResult?.(text)) log(text);
	});
	const givenUp = once(signal, "abort").then(() => sleep(GRACE_MS, undefined));
	let exitCode = 1;
	try {
		const found = isFolder(cwd);
		// Relative paths in workflow code then mean what they do when piw is started in the project.
		if (found) process.chdir(cwd);
		const started = found
			? await Promise.race([host.execute(argv, caller), givenUp])
			: noFolder(cwd, session.wantsJson);
		if (started) {
			const result = await stayWithRun(session, started);
			await present(session, result).catch((error) => {
				if (error.syscall !== "write") throw error;
				throw new Error(`The output could not be written. ${messageOf(error)}`);
			});
			exitCode = result.exitCode;
			if (result.endsOnSignal && interrupts.exitCode !== 1) interrupts.exitCode = undefined;
		}
		await host.close();
	} catch (error) {
		log(safeText(messageOf(error)));
		await host.close().catch(() => {});
	}
	await new Promise((flushed) => process.stderr.write("", flushed));
	await new Promise((flushed) => process.stdout.write("", flushed));
	return interrupts.exitCode ?? exitCode;
}
