import { stat } from "node:fs/promises";
import { oneLine } from "../lib/one-line.ts";
import { resolveTypedPath } from "../lib/typed-path.ts";
import type { WatchInput } from "./input.ts";

export type Target = { log: string } | { command: string };

const LOG_NAME = /\.(?:log|out|err|txt|ndjson|jsonl)$/i;
/** One word with a dot or a slash, and nothing that a shell would act on. */
const LONE_PATH = /^(?=.*[./])[^\s|&;<>$`()]+$/;

export const nameOf = ({ label, task, command, log }: WatchInput): string =>
	label ?? (oneLine(task ?? command ?? log ?? "", 48) || "job");

/** Plain text is a log if it names a file that is no program, or looks like a file yet to come. */
export async function chooseTarget(input: WatchInput, cwd: string): Promise<Target> {
	if (input.command) return { command: input.command };
	const typed = input.log ?? input.task ?? "";
	const log = resolveTypedPath(cwd, typed);
	const stats = await stat(log).catch(() => undefined);
	if (stats?.isDirectory()) throw new Error(`${log} is a folder. Name a log inside it.`);
	if (input.log) return { log };
	const isLog = stats ? (stats.mode & 0o111) === 0 || LOG_NAME.test(log) : LONE_PATH.test(typed);
	if (isLog) return { log };
	return { command: stats ? `'${log.replaceAll("'", "'\\''")}'` : typed };
}
