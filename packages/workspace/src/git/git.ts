import { spawn } from "node:child_process";
import { resolve } from "node:path";
import type { Readable, Writable } from "node:stream";
import { WorktreeError } from "../errors.ts";
import { type Ending, type Launch, launch, MAX_INPUT, NOT_FOUND } from "./launcher.ts";

/**
 * Where a git command runs. Its input and output are byte strings (latin1), so that a file name in
 * any encoding survives the round trip. `toText` and `toBytes` convert at the edges.
 */
export interface GitPlace {
	root: string;
	/** Given outright, so that a damaged checkout never falls through to a repository above it. */
	gitDir?: string;
	indexFile?: string;
	/** Where new objects go, in place of the repository. Its `info/alternates` names the rest. */
	objects?: string;
	/** Tells names apart by letter case, whatever the repository says. */
	exactNames?: boolean;
	/** Settings for every command here, each as KEY=VALUE. */
	config?: string[];
}

export interface GitOptions {
	input?: string;
	env?: NodeJS.ProcessEnv;
	config?: string[];
	/** Leaves git the terminal, for a program that may ask for a passphrase. */
	interactive?: boolean;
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
	"core.checkStat=default",
	"core.trustCtime=true",
	"core.splitIndex=false",
	"core.sparseCheckout=false",
	"core.safecrlf=false",
	// A commit must be on disk before the checkout that it came from is removed.
	"core.fsync=objects,reference",
	"core.fsyncMethod=batch",
	"core.filesRefLockTimeout=10000",
	"core.packedRefsTimeout=10000",
	"submodule.recurse=false",
];
/** A partial clone would otherwise fetch whatever it lacks. No setting can outrank this. */
const NO_FETCH = { GIT_ALLOW_PROTOCOL: "" };

// Git sets these for its hooks. Inherited, they would aim a command at the user's own index.
const REDIRECTS =
	/^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|PREFIX|NAMESPACE|DIFF_OPTS|\w+_PATHSPECS)$/;

/** This process's environment, less what would send git to another repository, and the runners' password. */
export function inheritedEnv(): NodeJS.ProcessEnv {
	return Object.fromEntries(
		Object.entries(process.env).filter(
			([name]) => !REDIRECTS.test(name) && name !== "PIW_RUNNERS_URL",
		),
	);
}

interface GitProcess {
	stdin: Writable;
	stdout: Readable;
	ended: Promise<Omit<Ending, "stdout">>;
}

function commandFor(place: GitPlace, args: string[], options: GitOptions): Launch {
	const own = [...(place.exactNames ? ["core.ignoreCase=false"] : []), ...(place.config ?? [])];
	const config = [...CONFIG, ...own, ...(options.config ?? [])].flatMap((one) => ["-c", one]);
	const location = place.gitDir ? [`--git-dir=${place.gitDir}`, `--work-tree=${place.root}`] : [];
	const redirects = { GIT_INDEX_FILE: place.indexFile, GIT_OBJECT_DIRECTORY: place.objects };
	return {
		argv: ["git", "-C", resolve(place.root), ...location, ...config, ...args],
		env: inheritedEnv(),
		variables: { LC_ALL: "C", ...NO_FETCH, ...redirects, ...options.env },
		input: options.input,
	};
}

const gitMissing = (): WorktreeError =>
	new WorktreeError("git_missing", "Worktrees need git. Install it and put it on PATH.");
const cannotRun = (cause: Error): WorktreeError =>
	new WorktreeError("git_failed", `Cannot run git: ${cause.message}`, { cause });

function startGit(place: GitPlace, args: string[], options: GitOptions = {}): GitProcess {
	const { argv, env, variables } = commandFor(place, args, options);
	const child = spawn("git", argv.slice(1), {
		env: { ...env, ...variables },
		// Outside our process group, so that Ctrl-C cannot stop git halfway through a write.
		detached: process.platform !== "win32" && !options.interactive,
	});
	const ended: GitProcess["ended"] = new Promise((resolve, reject) => {
		child.once("error", (cause: NodeJS.ErrnoException) =>
			reject(cause.code === "ENOENT" ? gitMissing() : cannotRun(cause)),
		);
		let stderr = "";
		child.stderr.setEncoding("utf8").on("data", (chunk: string) => {
			stderr += chunk;
		});
		child.once("close", (exitCode, signal) => resolve({ exitCode, signal, stderr }));
	});
	// The exit code reports a git that left without reading.
	child.stdin.on("error", () => {});
	return { stdin: child.stdin, stdout: child.stdout, ended };
}

/** Resolves whatever the exit code. None of the user's hooks run. */
export async function tryGit(
	place: GitPlace,
	args: string[],
	options: GitOptions = {},
): Promise<Ending> {
	const { input = "", interactive } = options;
	if (!interactive && input.length <= MAX_INPUT && process.platform !== "win32") {
		const result = await launch(commandFor(place, args, options)).catch((cause: Error) => {
			throw cannotRun(cause);
		});
		if (result.exitCode === NOT_FOUND) throw gitMissing();
		return result;
	}
	const child = startGit(place, args, options);
	let stdout = "";
	child.stdout.setEncoding("latin1").on("data", (chunk: string) => {
		stdout += chunk;
	});
	child.stdin.end(input, "latin1");
	return { ...(await child.ended), stdout };
}

export function gitFailure(
	place: GitPlace,
	command: string,
	{ exitCode, signal, stderr }: Omit<Ending, "stdout">,
): WorktreeError {
	const ending = signal ? `it was ended by ${signal}` : `exit code ${exitCode}`;
	const cause =
		signal === "SIGXFSZ"
			? "a file is larger than this process may write (see ulimit -f)"
			: stderr.trim().slice(-2_000) || ending;
	return new WorktreeError("git_failed", `git ${command} failed in ${place.root}: ${cause}`);
}

/** Copies the objects of `revisions`, which may exclude some with `^`, to where `to` keeps its own. */
export async function copyObjects(
	from: GitPlace,
	to: GitPlace,
	revisions: string[],
): Promise<void> {
	const pack = startGit(from, ["pack-objects", "--revs", "--stdout", "-q", "--window=0"]);
	const unpack = startGit(to, ["unpack-objects", "-q"]);
	pack.stdin.end(`${revisions.join("\n")}\n`);
	pack.stdout.pipe(unpack.stdin);
	unpack.stdout.resume();
	const [packed, unpacked] = await Promise.all([
		pack.ended,
		unpack.ended.finally(() => pack.stdout.destroy()),
	]);
	const hasOwnFault = packed.exitCode !== 0 && packed.signal !== "SIGPIPE";
	if (unpacked.exitCode !== 0 && !hasOwnFault) throw gitFailure(to, "unpack-objects", unpacked);
	if (packed.exitCode !== 0) throw gitFailure(from, "pack-objects", packed);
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

/** For commands that exit with 1 to say "no". Any other failure is thrown, and never read as that. */
export async function askGit(
	place: GitPlace,
	args: string[],
	options?: GitOptions,
): Promise<string | undefined> {
	const result = await tryGit(place, args, options);
	if (result.exitCode === 0) return result.stdout;
	if (result.exitCode === 1 && result.stderr === "") return undefined;
	throw gitFailure(place, args[0] ?? "", result);
}
