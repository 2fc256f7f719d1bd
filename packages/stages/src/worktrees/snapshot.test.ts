import * as fs from "node:fs";
import { join } from "node:path";
import { expect, it, vi } from "vitest";
import { createRunWorktrees, fingerprintWorkingTree } from "./index.ts";
import { commitAll, createProject, git, read, scratch, write } from "./project.fixture.ts";

it("starts from the files on disk, less the ignored ones, and leaves the checkout alone", async () => {
	const { root, run, index } = createProject({
		".gitignore": "*.log",
		edited: "1",
		staged: "1",
		gone: "1",
		assumed: "1",
		skipped: "1",
		"was-file": "1",
		"was-folder/a": "1",
		"now-link/a": "1",
	});
	write(root, { staged: "2", intended: "2" });
	git(root, "add", "staged");
	git(root, "add", "-N", "intended");
	git(root, "update-index", "--assume-unchanged", "assumed");
	git(root, "update-index", "--skip-worktree", "skipped");
	write(root, { gone: null, "was-file": null, "was-folder": null, "now-link": null });
	write(root, { edited: "2", staged: "3", assumed: "2", skipped: "2", "new/a": "2", "x.log": "2" });
	write(root, { "was-file/a": "2", "was-folder": "2", ".git/index.lock": "" });
	fs.symlinkSync("new", join(root, "now-link"));
	git(root, "init", "-q", "nested");
	const before = { files: read(root), index: index(), head: git(root, "rev-parse", "HEAD") };

	const worktree = await run.open("task-1");

	const { "x.log": _ignored, ...expected } = before.files;
	expect(read(worktree.path)).toEqual(expected);
	expect(git(worktree.path, "status", "-sb")).toBe("## pi-workflow/run-task-1");
	expect({ files: read(root), index: index(), head: git(root, "rev-parse", "HEAD") }).toEqual(
		before,
	);
});

it("keeps a run's first snapshot, and uses HEAD itself when nothing is uncommitted", async () => {
	const { root, run, own } = createProject({ a: "1" });
	const base = await run.snapshot();
	expect(base).toBe(git(root, "rev-parse", "HEAD"));
	write(root, { a: "2" });
	expect(await own().snapshot()).toBe(base);
	expect(await own(root, "other").snapshot()).not.toBe(base);
});

it("takes a snapshot in the middle of a conflicted merge", async () => {
	const { root, run } = createProject({ a: "1\n" });
	git(root, "checkout", "-qb", "side");
	write(root, { a: "2\n" });
	commitAll(root);
	git(root, "checkout", "-q", "main");
	write(root, { a: "3\n" });
	commitAll(root);
	expect(() => git(root, "merge", "side")).toThrow();
	expect(read((await run.open("t")).path)).toEqual(read(root));
	expect(git(root, "status", "-s")).toBe("UU a");
});

it("runs no hook, signs nothing and ignores the variables of a hook that started it", async () => {
	const { root, home, task, index } = createProject({ a: "1" });
	for (const hook of [
		"pre-commit",
		"post-checkout",
		"reference-transaction",
		"post-index-change",
	]) {
		write(root, { [`.git/hooks/${hook}`]: "#!/bin/sh\nexit 1\n" });
		fs.chmodSync(join(root, ".git/hooks", hook), 0o755);
	}
	git(root, "config", "commit.gpgSign", "true");
	git(root, "config", "gpg.program", "false");
	const before = index();
	vi.stubEnv("GIT_INDEX_FILE", join(root, ".git/index"));
	vi.stubEnv("GIT_DIR", join(home, "elsewhere"));
	const branch = await task("t", { b: "2" }, { setup: "git status" });
	vi.stubEnv("GIT_DIR", undefined);
	expect(git(root, "show", `${branch}:b`)).toBe("2");
	expect(index()).toBe(before);
});

it("finds a project in a subfolder of a linked worktree, through a symlink", async () => {
	const { root, home, own } = createProject({ "app/a": "1", "lib/b": "1" });
	git(root, "worktree", "add", "-q", "../linked");
	write(home, { "linked/app/a": "linked" });
	fs.symlinkSync("linked/app", join(home, "shortcut"));
	const worktree = await own(join(home, "shortcut")).open("t");
	expect(read(worktree.cwd)).toEqual({ a: "linked" });
	expect(await worktree.cwdFor(join(home, "linked/lib"))).toBe(join(worktree.path, "lib"));
	await expect(worktree.cwdFor(home)).rejects.toMatchObject({ code: "outside_repository" });
});

it("refuses a project that git ignores, whose work could never be committed", async () => {
	const { root, own } = createProject({ ".gitignore": "scratch/" });
	write(root, { "scratch/a": "1" });
	await expect(own(join(root, "scratch")).open("t")).rejects.toThrow(/is ignored by/);
});

it("says what to do outside git, and without git", async () => {
	const cwd = scratch();
	const run = createRunWorktrees({ cwd, runId: "run", directory: "checkouts" });
	await expect(run.open("t")).rejects.toMatchObject({
		code: "not_a_repository",
		detail: "worktree_failed",
		message: expect.stringContaining('Run "git init"'),
	});
	expect(await run.closeAll()).toEqual([]);
	expect(await fingerprintWorkingTree(cwd)).toBeUndefined();
	vi.stubEnv("PATH", cwd);
	await expect(run.snapshot()).rejects.toMatchObject({ code: "git_missing" });
});

it("fingerprints content alone, and stores nothing", async () => {
	const { root } = createProject({ ".gitignore": "*.log", a: "1", "flows/spec": "1" });
	const fingerprint = () => fingerprintWorkingTree(root, { exclude: ["flows"] });
	const objects = git(root, "count-objects");
	const clean = await fingerprint();
	write(root, { "x.log": "1", "flows/spec": "2", a: "1" });
	expect(await fingerprint()).toBe(clean);
	write(root, { a: "2" });
	const edited = await fingerprint();
	write(root, { "flows-2": "new" });
	const added = await fingerprint();
	expect(new Set([clean, edited, added]).size).toBe(3);
	expect(git(root, "count-objects")).toBe(objects);
	commitAll(root);
	expect(await fingerprint()).toBe(added);
});
