import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import type { Folders } from "../project/folders.ts";
import { type Check, fine, isOlder, problem, warning } from "./check.ts";

const ANSWER_WITHIN_MS = 10_000;

async function ask(program: string, args: string[], cwd?: string): Promise<string> {
	const options = { cwd, timeout: ANSWER_WITHIN_MS, env: { ...process.env, LC_ALL: "C" } };
	return (await promisify(execFile)(program, args, options)).stdout;
}

/** Of the first of these programs that answers. */
async function versionOf(...programs: string[]): Promise<string | undefined> {
	for (const program of programs) {
		const version = /\d+(\.\d+)+/.exec(await ask(program, ["--version"]).catch(() => ""));
		if (version) return version[0];
	}
	return undefined;
}

export function checkNode(): Check {
	const { node } = process.versions;
	return isOlder(node, "22.19")
		? problem("Node", `${node} is too old.`, "Install 22.19 or newer from https://nodejs.org")
		: fine("Node", node);
}

export async function checkGit({ cwd }: Folders): Promise<Check> {
	const version = await versionOf("git");
	const fix = "Install git 2.38 or newer from https://git-scm.com";
	if (!version) return warning("git", "Not on PATH. Worktrees and reviews need it.", fix);
	if (isOlder(version, "2.38")) {
		return warning("git", `${version} cannot combine two tasks' changes to one file.`, fix);
	}
	try {
		await ask("git", ["rev-parse", "--show-toplevel"], cwd);
		return fine("git", version);
	} catch (error) {
		const said = String(Object(error).stderr).split("\n")[0] ?? "";
		return said.includes("not a git repository")
			? warning(
					"git",
					`${version}, but this folder is in no repository. Worktrees and reviews need one.`,
					"git init",
				)
			: warning(
					"git",
					`${version} cannot use this folder: ${said}`,
					'Run "git status" here, and do what it says.',
				);
	}
}

// Pi keeps the programs that it downloads in its own folder, and looks there first.

export async function checkRipgrep({ agentDir }: Folders): Promise<Check> {
	const version = await versionOf(join(agentDir, "bin", "rg"), "rg");
	if (version) return fine("rg", version);
	const detail = "Not found. Agents' grep tool needs it, and Pi can fetch it only when online.";
	return warning("rg", detail, "apt install ripgrep, or brew install ripgrep");
}

export async function checkFd({ agentDir }: Folders): Promise<Check> {
	const version = await versionOf(join(agentDir, "bin", "fd"), "fd", "fdfind");
	if (!version) {
		const detail = "Not found. Agents' find tool needs it, and Pi can fetch it only when online.";
		return warning("fd", detail, "apt install fd-find, or brew install fd");
	}
	if (!isOlder(version, "8.7")) return fine("fd", version);
	const detail = `With ${version}, agents' find tool works only inside a git repository.`;
	return warning("fd", detail, "Install 8.7 or newer from https://github.com/sharkdp/fd");
}
