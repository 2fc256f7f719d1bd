import { spawn } from "node:child_process";
import { once } from "node:events";
import { stripVTControlCharacters } from "node:util";
import { git, withIndexCopy } from "@piw/workflows/kit";

const KEPT_CHARS = 20_000;

/** @typedef {{cwd: string, signal: AbortSignal, trackProcessGroup(pid: number): () => void}} Place */

/**
 * @param {string} command
 * @param {Place} place
 * @param {Record<string, string>} env
 */
async function run(command, { cwd, signal, trackProcessGroup }, env) {
	signal.throwIfAborted();
	const child = spawn(command, {
		cwd,
		env: { ...process.env, ...env },
		shell: true,
		detached: true,
		stdio: ["ignore", "pipe", "pipe"],
	});
	let output = "";
	for (const stream of [child.stdout, child.stderr]) {
		stream.setEncoding("utf8").on("data", (chunk) => {
			output = (output + chunk).slice(-KEPT_CHARS);
		});
	}
	const endGroup = () => {
		try {
			if (child.pid) process.kill(-child.pid, "SIGKILL");
		} catch {
			// Nothing of it is left.
		}
	};
	const untrack = child.pid ? trackProcessGroup(child.pid) : undefined;
	signal.addEventListener("abort", endGroup);
	// A server that the tests left behind would hold the pipes open.
	child.once("exit", endGroup);
	try {
		const [exitCode] = await once(child, "close");
		signal.throwIfAborted();
		return { passed: exitCode === 0, output: stripVTControlCharacters(output).toWellFormed() };
	} finally {
		untrack?.();
		signal.removeEventListener("abort", endGroup);
	}
}

/**
 * Runs a shell command in a worktree, then puts the files back as they were. Otherwise the logs
 * and snapshots that tests write would count as part of the migration.
 * @param {string} command
 * @param {Place} place
 * @param {{path: string, env: Record<string, string>}} worktree
 */
export function runAndRestore(command, place, { path, env }) {
	return withIndexCopy({ cwd: path }, async (copy) => {
		await git(copy, "add", "--all");
		const before = (await git(copy, "write-tree")).trim();
		try {
			return await run(command, place, env);
		} finally {
			await git(copy, "add", "--all");
			await git(copy, "read-tree", "--reset", "-u", before);
		}
	});
}
