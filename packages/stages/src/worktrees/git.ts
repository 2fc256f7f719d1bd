import { spawn } from "node:child_process";
import { WorktreeError } from "./errors.ts";

/**
 * Where a git command runs. Its input and output are byte strings (latin1), so that a file name in
 * any encoding survives the round trip. `toText` and `toBytes` convert at the edges.
 */
export interface GitPlace {
	root: string;
	/** Given outright, so that a damaged checkout never falls through to a repository above it. */
	gitDir?: string;
	indexFile?: string;
}

export interface GitOptions {
	input?: string;
	env?: NodeJS.ProcessEnv;
	config?: string[];
}

export interface GitResult {
	exitCode: number | null;
	stdout: string;
	stderr: string;
}

export const toText = (bytes: string): string => Buffer.from(bytes, "latin1").toString();
export const toBytes = (text: string): string => Buffer.from(text).toString("latin1");
export const splitRecords = (output: string): string[] => output.split("\0").slice(0, -1);
export const joinRecords = (records: string[]): string =>
	records.map((record) => `${record}\0`).join("");

const CONFIG = [
	"core.hooksPath=/dev/null",
	"core.fsmonitor=false",
	"core.ignoreStat=false",
	"core.splitIndex=false",
	"core.safecrlf=false",
	// A commit must be on disk before the checkout that it came from is removed.
	"core.fsync=objects,reference",
	"core.fsyncMethod=batch",
	"core.filesRefLockTimeout=10000",
	"core.packedRefsTimeout=10000",
	"submodule.recurse=false",
];

// Git sets these for its hooks. Inherited, they would aim a command at the user's own index.
const REDIRECTS =
	/^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX|NAMESPACE|DIFF_OPTS|\w+_PATHSPECS)$/;

export function inheritedEnv(): NodeJS.ProcessEnv {
	return Object.fromEntries(Object.entries(process.env).filter(([name]) => !REDIRECTS.test(name)));
}

/** Resolves whatever the exit code. No shell is involved, and none of the user's hooks run. */
export function tryGit(
	place: GitPlace,
	args: string[],
	options: GitOptions = {},
): Promise<GitResult> {
	const config = [...CONFIG, ...(options.config ?? [])].flatMap((setting) => ["-c", setting]);
	const location = place.gitDir ? [`--git-dir=${place.gitDir}`, `--work-tree=${place.root}`] : [];
	return new Promise((resolve, reject) => {
		const child = spawn("git", ["-C", place.root, ...location, ...config, ...args], {
			env: { ...inheritedEnv(), LC_ALL: "C", GIT_INDEX_FILE: place.indexFile, ...options.env },
			// Outside our process group, so that Ctrl-C cannot stop git halfway through a write.
			detached: process.platform !== "win32",
		});
		child.once("error", (cause: NodeJS.ErrnoException) =>
			reject(
				cause.code === "ENOENT"
					? new WorktreeError("git_missing", "Worktrees need git. Install it and put it on PATH.")
					: new WorktreeError("git_failed", `Cannot run git: ${cause.message}`, { cause }),
			),
		);
		let stdout = "";
		let stderr = "";
		child.stdout.setEncoding("latin1").on("data", (chunk: string) => {
			stdout += chunk;
		});
		child.stderr.setEncoding("utf8").on("data", (chunk: string) => {
			stderr += chunk;
		});
		child.once("close", (exitCode) => resolve({ exitCode, stdout, stderr }));
		// The exit code reports a git that left without reading.
		child.stdin.on("error", () => {}).end(options.input ?? "", "latin1");
	});
}

export function gitFailure(place: GitPlace, command: string, result: GitResult): WorktreeError {
	const cause = result.stderr.trim().slice(-2_000) || `exit code ${result.exitCode}`;
	return new WorktreeError("git_failed", `git ${command} failed in ${place.root}: ${cause}`);
}

export async function git(place: GitPlace, args: string[], options?: GitOptions): Promise<string> {
	const result = await tryGit(place, args, options);
	if (result.exitCode !== 0) throw gitFailure(place, args[0] ?? "", result);
	return result.stdout;
}

/** For commands that print one object id. */
export async function gitId(
	place: GitPlace,
	args: string[],
	options?: GitOptions,
): Promise<string> {
	return (await git(place, args, options)).trim();
}
