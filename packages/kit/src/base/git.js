import { execFile } from "node:child_process";
import { copyFile, mkdtemp, rm, stat, utimes } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

const MAX_OUTPUT_MIB = 32;

/** @typedef {{cwd: string, signal?: AbortSignal, env?: NodeJS.ProcessEnv}} GitPlace */

/**
 * Runs git. The result is undefined when git exits with 1, which is its way of saying "no".
 * @param {GitPlace} place
 * @param {string[]} args
 * @returns {Promise<string | undefined>}
 */
export function askGit({ cwd, signal, env }, ...args) {
	const options = {
		cwd,
		signal,
		env: { ...process.env, LC_ALL: "C", GIT_OPTIONAL_LOCKS: "0", ...env },
		maxBuffer: MAX_OUTPUT_MIB * 1024 * 1024,
	};
	const settings = [
		"core.fsmonitor",
		"core.quotePath",
		"core.splitIndex",
		"diff.suppressBlankEmpty",
	];
	const flags = settings.flatMap((name) => ["-c", `${name}=false`]);
	return new Promise((done, fail) => {
		const child = execFile("git", [...flags, ...args], options, (error, stdout, stderr) => {
			if (!error || error.code === 1) return done(error ? undefined : stdout);
			if (error.code === "ENOENT") return fail(new Error("git is not on PATH. Install it."));
			if (stderr.includes("not a git repository")) {
				return fail(new Error("The project is not a git repository, and this workflow needs one."));
			}
			const why =
				error.code === "ERR_CHILD_PROCESS_STDIO_MAXBUFFER"
					? `it printed over ${MAX_OUTPUT_MIB} MiB. Narrow input.paths.`
					: stderr.trim() || error.message;
			fail(new Error(`git ${args[0]}: ${why}`, { cause: error }));
		});
		child.stdin?.end();
	});
}

/**
 * @param {GitPlace} place
 * @param {string[]} args
 */
export async function git(place, ...args) {
	const output = await askGit(place, ...args);
	if (output === undefined) throw new Error(`git ${args[0]} failed.`);
	return output;
}

/**
 * Lends `use` a copy of the index, so that the real one is never written.
 * @template T
 * @param {GitPlace} place
 * @param {(place: GitPlace) => Promise<T>} use
 */
export async function withIndexCopy(place, use) {
	const real = resolve(place.cwd, (await git(place, "rev-parse", "--git-path", "index")).trimEnd());
	const folder = await mkdtemp(join(tmpdir(), "piw-index-"));
	const copy = join(folder, "index");
	try {
		const times = await stat(real).catch(() => undefined);
		if (times) {
			await copyFile(real, copy);
			// Git trusts the entries of files that are older than the index. A newer copy would hide an edit.
			await utimes(copy, times.atime, times.mtime);
		}
		return await use({ ...place, env: { GIT_INDEX_FILE: copy } });
	} finally {
		await rm(folder, { recursive: true, force: true });
	}
}
