import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { createRunWorktrees, diffBranches, type OpenOptions } from "./internal.ts";

/** `null` deletes a file or folder. */
export type Files = Record<string, string | Buffer | null>;

export function git(cwd: string, ...args: string[]): string {
	const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
	// Each commit would otherwise start a second git.
	return execFileSync("git", [...identity, "-c", "maintenance.auto=false", ...args], {
		cwd,
		encoding: "utf8",
		stdio: "pipe",
	}).trim();
}

export function commitAll(cwd: string): string {
	git(cwd, "add", "-A");
	git(cwd, "commit", "-qm", "Work");
	return git(cwd, "rev-parse", "HEAD");
}

export function write(root: string, files: Files): void {
	for (const [name, content] of Object.entries(files)) {
		const path = join(root, name);
		if (content === null) fs.rmSync(path, { recursive: true });
		else {
			fs.mkdirSync(dirname(path), { recursive: true });
			fs.writeFileSync(path, content);
		}
	}
}

/** Every file outside .git, with names and content as byte strings. */
export function read(root: string, folder = ""): Record<string, string> {
	const files: Record<string, string> = {};
	const at = (name: string) =>
		Buffer.concat([Buffer.from(`${root}/`), Buffer.from(name, "latin1")]);
	for (const entry of fs.readdirSync(at(folder), "latin1")) {
		if (entry === ".git") continue;
		const name = folder + entry;
		const stats = fs.lstatSync(at(name));
		if (stats.isDirectory()) Object.assign(files, read(root, `${name}/`));
		else if (stats.isSymbolicLink()) files[name] = `-> ${fs.readlinkSync(at(name))}`;
		else files[name] = (stats.mode & 0o100 ? "(x) " : "") + fs.readFileSync(at(name), "latin1");
	}
	return files;
}

/** Twelve numbered lines, some of them replaced. */
export function lines(replaced: Record<number, string> = {}): string {
	return Array.from({ length: 12 }, (_, line) => `${replaced[line] ?? `line ${line}`}\n`).join("");
}

export const shell = (command: string) => ({
	command,
	run: async (cwd: string) => void execFileSync("sh", ["-c", command], { cwd, stdio: "pipe" }),
});

/** The folders of the checkouts that owners have under `directory`. */
export const checkoutsIn = (directory: string) => fs.globSync("*/claim-*/*", { cwd: directory });

export const statuses = (results: { status: string }[]) => results.map(({ status }) => status);

export function scratch(): string {
	vi.stubEnv("GIT_CONFIG_GLOBAL", "/dev/null");
	vi.stubEnv("GIT_CONFIG_NOSYSTEM", "1");
	vi.stubEnv("GIT_CEILING_DIRECTORIES", fs.realpathSync(tmpdir()));
	const folder = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "piw wörk ")));
	onTestFinished(() => fs.rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
	return folder;
}

/** A repository with no configured identity. Without `files` it has no commit. */
export function createProject(files?: Files, ...initFlags: string[]) {
	const home = scratch();
	const root = join(home, "project");
	const directory = join(home, "checkouts");
	git(home, "init", "-q", "--template=", "-b", "main", ...initFlags, "project");
	fs.appendFileSync(join(root, ".git/config"), "[user]\n\tuseConfigOnly = true\n");
	if (files) {
		write(root, files);
		git(root, "add", "-A");
		git(root, "commit", "-qm", "Work");
	}
	/** A new owner of the run, as after a restart. */
	const own = (cwd = root, runId = "run", isOwner?: () => boolean) =>
		createRunWorktrees({ cwd, runId, directory, isOwner });
	const run = own();
	const task = async (
		id: string,
		work: Files | ((path: string) => void),
		options?: OpenOptions,
	) => {
		const worktree = await run.open(id, options);
		await worktree.beforeTool({ name: "bash" });
		if (typeof work === "function") work(worktree.path);
		else write(worktree.path, work);
		await worktree.close({ reuse: true });
		return worktree.branch;
	};
	const index = () => fs.readFileSync(join(root, ".git/index"), "latin1");
	/** The files that saved work has changed on its branch. */
	const filesOf = async ({ branch = "" }: { branch?: string } = {}) =>
		(await diffBranches(root, [branch]))[0]?.files;
	return { filesOf, home, root, directory, own, run, task, index };
}
