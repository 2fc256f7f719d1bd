import * as fs from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, it, vi } from "vitest";
import {
	applyToBranch,
	applyToWorkingTree,
	createRunWorktrees,
	fingerprintWorkingTree,
} from "../index.ts";
import { commitAll, createProject, git, read, scratch, write } from "../project.fixture.ts";
import { snapshotAt } from "./snapshot.ts";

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
	expect(git(worktree.path, "status", "-sb")).toBe("## piw-task-1");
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
	const branch = await task("t", { b: "2" });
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

it("takes a later snapshot for a task that must see edits made in the project", async () => {
	const { root, run, own, task, filesOf } = createProject({ a: "1", b: "1" });
	const from = [await task("first", { a: "2" })];
	write(root, { b: "in place" });
	expect(read((await run.open("early", { from })).path)).toEqual({ a: "2", b: "1" });
	const late = await run.open("late", { from, snapshot: "after" });
	expect(read(late.path)).toEqual({ a: "2", b: "in place" });
	write(late.path, { c: "1" });
	await own().closeAll();
	expect(await filesOf(late)).toEqual(["c"]);
});

it("puts no uncommitted file that no task touched in the project's repository", async () => {
	const { root, run, task } = createProject({ a: "1", edited: "1" });
	write(root, { edited: "private edit", untracked: "private file", staged: "only staged" });
	git(root, "add", "staged");
	const first = await task("first", { a: "2" });
	git(root, "reset", "-q");
	git(root, "gc", "-q", "--prune=now");
	const second = await task("second", { b: "2" }, { from: [first] });
	expect(read((await run.open("third", { from: [first, second] })).path).staged).toBe(
		"only staged",
	);
	await applyToBranch(root, [first, second], { name: "result" });
	await applyToWorkingTree(root, [first, second]);
	expect(git(root, "cat-file", "--batch-all-objects", "--batch")).not.toMatch(/private|staged/);
	expect(git(root, "fsck", "--no-dangling")).toBe("");
});

it("has submodules and nested repositories as the user has them, and carries edits in them", async () => {
	const inner = createProject({ deep: "1" });
	const library = createProject({ code: "1", other: "1" });
	const { root, task, filesOf } = createProject({ a: "1" });
	const submodule = (cwd, ...args) =>
		git(cwd, "-c", "protocol.file.allow=always", "submodule", ...args);
	submodule(library.root, "add", inner.root, "inner");
	commitAll(library.root);
	submodule(root, "add", library.root, "lib");
	submodule(root, "update", "--init", "--recursive");
	commitAll(root);
	git(root, "clone", "-q", inner.root, "vendor");
	write(root, { "lib/other": "uncommitted" });
	for (const { root: gone } of [inner, library]) fs.rmSync(gone, { recursive: true });

	const before = read(root);
	const edits = { "lib/code": "2", "lib/new": "2", "lib/inner/deep": "2", "vendor/deep": "2" };
	const branch = await task("t", (path) => {
		expect(read(path)).toEqual(before);
		expect(git(path, "status", "-s")).toBe(git(root, "status", "-s"));
		expect(git(join(path, "lib"), "log", "--oneline")).toBe(
			git(join(root, "lib"), "log", "--oneline"),
		);
		write(path, edits);
	});
	expect(await filesOf({ branch })).toEqual(Object.keys(edits).sort());
	await task("later", (path) => expect(read(path)).toEqual({ ...before, ...edits }), {
		from: [branch],
	});
	expect((await applyToBranch(root, [branch], { name: "result" })).outcomes).toMatchObject([
		{ status: "conflict", why: expect.stringContaining("submodule") },
	]);
	await applyToWorkingTree(root, [branch]);
	expect(read(root)).toEqual({ ...before, ...edits });
	expect(git(join(root, "lib"), "status", "-s")).toContain("M code");
});

it("works under a filter whose key lies in the user's .git", async () => {
	const { root, task } = createProject({ ".gitattributes": "*.key filter=crypt" });
	const cipher = 'tr a-z "$(cat "$(git rev-parse --git-dir)/crypt/key" || kill $$)"';
	write(root, { ".git/crypt/key": "n-za-m", "a.key": "secret" });
	for (const way of ["clean", "smudge"]) git(root, "config", `filter.crypt.${way}`, cipher);
	git(root, "config", "filter.crypt.required", "true");
	commitAll(root);
	const branch = await task("t", (path) => {
		expect(read(path)["a.key"]).toBe("secret");
		write(path, { "a.key": "changed" });
		commitAll(path);
	});
	expect(git(root, "show", `${branch}:a.key`)).toBe("punatrq");
	await applyToWorkingTree(root, [branch]);
	expect(read(root)["a.key"]).toBe("changed");
});

it("needs nothing from the remote of a shallow, partial and sparse clone", async () => {
	const origin = createProject({ "in/a": "1", "out/a": "far" });
	write(origin.root, { "in/a": "2" });
	commitAll(origin.root);
	git(origin.root, "config", "uploadpack.allowFilter", "true");
	git(
		origin.home,
		"clone",
		"-q",
		"--depth=1",
		"--filter=blob:none",
		"--sparse",
		pathToFileURL(origin.root).href,
		"clone",
	);
	const root = join(origin.home, "clone");
	git(root, "sparse-checkout", "set", "in");
	fs.rmSync(origin.root, { recursive: true });
	write(root, { "in/draft": "1" });
	const run = origin.own(root);
	const snapshot = snapshotAt(git(root, "rev-parse", "HEAD"));
	expect(read((await run.open("r", { snapshot })).path)).toEqual({ "in/a": "2" });
	const worktree = await run.open("t");
	expect(read(worktree.path)).toEqual({ "in/a": "2", "in/draft": "1" });
	write(worktree.path, { "in/a": "3" });
	expect(git(worktree.path, "status", "-s")).toBe("M in/a");
	expect(git(worktree.path, "log", "--format=%s")).toBe("Uncommitted files\nWork");
	await worktree.close();
	expect(await applyToWorkingTree(root, [worktree.branch])).toMatchObject([{ changed: ["in/a"] }]);
});

it("does not take the line ends that git would renormalise for a task's change", async () => {
	const { root, task, filesOf } = createProject({ old: "1\r\n", a: "1" });
	fs.utimesSync(join(root, "old"), 1, 1);
	git(root, "update-index", "--refresh");
	write(root, { ".gitattributes": "* text" });
	expect(await filesOf({ branch: await task("t", { a: "2" }) })).toEqual(["a"]);
});
