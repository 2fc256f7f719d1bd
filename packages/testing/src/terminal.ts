import { execFile } from "node:child_process";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import type { Command } from "./commands.ts";
import { type CommandOptions, contains, isAlive } from "./running-command.ts";
import { waitFor } from "./wait-for.ts";

export interface TerminalOptions extends Omit<CommandOptions, "input"> {
	columns?: number;
	rows?: number;
}

export interface Terminal {
	/** The command's process. */
	pid: number;
	/** Types text as it is, with no Enter. */
	type(text: string): Promise<void>;
	/** Presses keys by their tmux names: `Enter`, `Escape`, `Down`, `C-c`, `M-w`. */
	press(...keys: string[]): Promise<void>;
	screen(options?: { colors?: boolean; scrollback?: boolean }): Promise<string>;
	/** Gives the first screen that shows the text, or that passes the test. */
	waitFor(match: string | RegExp | ((screen: string) => boolean)): Promise<string>;
	resize(columns: number, rows: number): Promise<void>;
	/** Gives the exit code, or null after a signal. The last screen can still be read. */
	waitForExit(): Promise<number | null>;
	close(): Promise<void>;
}

const CONFIG = `
set -g remain-on-exit on
set -g remain-on-exit-format ""
set -g status off
set -g escape-time 0
set -g extended-keys on
set -g default-terminal tmux-256color
`;

/** tmux reads a final semicolon of any argument as the end of a command. */
const literal = (argument: string): string => argument.replace(/;$/, "\\;");

/** Runs a command in a tmux server of its own. */
export async function openTerminal(
	command: Command,
	{ cwd, env, columns = 100, rows = 30 }: TerminalOptions,
): Promise<Terminal> {
	// Socket paths are limited to about 100 bytes, so this one is kept out of the sandbox.
	const dir = await mkdtemp(join(tmpdir(), "piw-tmux-"));
	const config = join(dir, "tmux.conf");
	await writeFile(config, CONFIG);
	const tmux = async (...args: string[]): Promise<string> => {
		const all = ["-u", "-S", join(dir, "socket"), "-f", config, ...args.map(literal)];
		return (await promisify(execFile)("tmux", all, { cwd, env })).stdout;
	};
	const size = (x: number, y: number): string[] => ["-x", String(x), "-y", String(y)];
	// Through `env`, because tmux hands a command of one word to a shell.
	const start = ["new-session", "-dP", "-F", "#{pane_pid}", ...size(columns, rows), "env"];
	const pid = Number(await tmux(...start, ...command));
	let closed: Promise<void> | undefined;

	const terminal: Terminal = {
		pid,
		type: async (text) => void (await tmux("send-keys", "-l", "--", text)),
		press: async (...keys) => void (await tmux("send-keys", ...keys)),
		screen: ({ colors, scrollback } = {}) =>
			tmux("capture-pane", colors ? "-pe" : "-p", ...(scrollback ? ["-S", "-"] : [])),
		async waitFor(match) {
			let screen = "";
			await waitFor(
				async () => {
					screen = await terminal.screen();
					return typeof match === "function" ? match(screen) : contains(screen, match);
				},
				() => `${match} on this screen:\n${screen}`,
			);
			return screen;
		},
		resize: async (x, y) => void (await tmux("resize-window", ...size(x, y))),
		async waitForExit() {
			const format = "#{pane_dead}:#{pane_dead_status}:#{pane_dead_signal}";
			const [, status] = await waitFor(
				async () => {
					const state = await tmux("display-message", "-p", format);
					// tmux can miss the signal of a pane's exit. The end of any other child makes it look.
					if (state.trim() === "1::") await tmux("run-shell", "-b", "true");
					return /^1:(?:(\d+):|:\w+)/.exec(state);
				},
				() => `${command.join(" ")} to exit`,
			);
			return status === undefined ? null : Number(status);
		},
		close() {
			closed ??= (async () => {
				if ((await tmux("display-message", "-p", "#{pane_dead}")).trim() === "0" && isAlive(pid)) {
					process.kill(pid, "SIGKILL");
				}
				await tmux("kill-server");
				await rm(dir, { recursive: true, force: true });
			})();
			return closed;
		},
	};
	return terminal;
}
