import * as fs from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { diffBranches, inspectRunBranches } from "./index.ts";
import { commitAll, createProject, git, lines, read, statuses, write } from "./project.fixture.ts";

it("commits a task's changes to its branch, then removes the checkout", async () => {
	const { root, run, directory, filesOf } = createProject({ a: "1", b: "1" });
	const worktree = await run.open("task-1");
	write(worktree.path, { a: "2", b: null, c: "2" });
	const saved = await worktree.close();
	const branch = "pi-workflow/run-task-1";
	expect(saved).toEqual({ branch, commit: git(root, "rev-parse", branch) });
	expect(await filesOf(saved)).toEqual(["a", "b", "c"]);
	expect(await worktree.close()).toEqual(saved);
	expect(fs.readdirSync(directory)).toEqual([".gitignore"]);
	expect(git(root, "worktree", "list").split("\n")).toHaveLength(1);
});

it("leaves no branch for a task that changed nothing", async () => {
	const { root, run } = createProject({ a: "1" });
	expect(await (await run.open("t")).close()).toEqual({});
	expect(git(root, "branch")).toBe("* main");
});

it("serves 16 tasks at once, from two runs, whatever their ids", async () => {
	const { root, own, filesOf } = createProject({ a: "1" });
	const runs = [own(), own(root, "--run two")];
	const ids = ["--force", "../up", "a b", "a_b", "$(touch x)", "x.lock", "é\n", "x".repeat(400)];
	const saved = await Promise.all(
		runs.flatMap((run) =>
			ids.map(async (id, index) => {
				const worktree = await run.open(id);
				write(worktree.path, { [`file-${index}`]: id });
				return worktree.close();
			}),
		),
	);
	expect(new Set(saved.map(({ branch }) => branch)).size).toBe(16);
	expect(await Promise.all(saved.map(filesOf))).toEqual(
		runs.flatMap(() => ids.map((_, i) => [`file-${i}`])),
	);
	expect(read(root)).toEqual({ a: "1" });
});

it("shares one checkout between a loop's rounds", async () => {
	const { run, filesOf } = createProject({ a: "1" });
	const [first, second] = await Promise.all([run.open("loop"), run.open("loop")]);
	expect(second).toBe(first);
	write(first.path, { a: "2" });
	expect(await filesOf(await first.save())).toEqual(["a"]);
	expect(git(first.path, "status", "-s")).toBe("");
	write(first.path, { b: "2" });
	expect(await Promise.all((await run.closeAll()).map(filesOf))).toEqual([["a", "b"]]);
});

it("carries on from earlier work, or sets it aside on a fresh start", async () => {
	const { root, task } = createProject({ a: "1" });
	await task("t", { first: "1" });
	const branch = await task("t", { second: "2" });
	await task("t", { third: "3" }, { fresh: true });
	const branches = (await inspectRunBranches(root, "run")).map((found) => found.branch);
	expect(await diffBranches(root, branches)).toMatchObject([
		{ branch, files: ["third"] },
		{ branch: expect.stringContaining(`${branch}-earlier-`), files: ["first", "second"] },
	]);
});

describe("an agent that uses git", () => {
	it("keeps its commits, on the branch and off it", async () => {
		const { root, task } = createProject({ a: "1" });
		const commits: string[] = [];
		const branch = await task("t", (path) => {
			write(path, { "on-branch": "1" });
			commits.push(commitAll(path));
			git(path, "checkout", "-q", "--detach", "HEAD~");
			write(path, { detached: "1" });
			commits.push(commitAll(path));
			write(path, { loose: "1" });
		});
		expect(git(root, "rev-list", branch).split("\n")).toEqual(expect.arrayContaining(commits));
		expect(await diffBranches(root, [branch])).toMatchObject([{ files: ["detached", "loose"] }]);
	});

	it("does not undo the user's work by checking out an older branch", async () => {
		const { root, task, filesOf } = createProject({ a: "1", b: "1" });
		git(root, "branch", "older");
		write(root, { committed: "1" });
		commitAll(root);
		write(root, { b: "mine", untracked: "1" });
		const work = (path: string) => {
			git(path, "checkout", "-q", "older");
			write(path, { a: "2" });
		};
		const branch = await task("t", work, { setup: "echo 1 > product" });
		expect(await filesOf({ branch })).toEqual(["a"]);
	});

	it("gets no extra commit when it committed everything", async () => {
		const { root, task } = createProject({ a: "1" });
		const branch = await task("t", (path) => {
			write(path, { a: "2" });
			commitAll(path);
		});
		expect(git(root, "log", "--format=%an", branch)).toBe("Test\nTest");
	});

	it("keeps the checkout while a nested repository has its work", async () => {
		const { root, run, own, filesOf } = createProject({ a: "1" });
		const worktree = await run.open("t");
		git(worktree.path, "init", "-q", "nested");
		write(worktree.path, { "nested/work": "1", a: "2" });
		expect(await worktree.close()).toMatchObject({ keptAt: worktree.path });
		expect(await filesOf(worktree)).toEqual(["a"]);
		expect(statuses(await inspectRunBranches(root, "run"))).toEqual(["checked_out"]);
		await expect(own().open("t", { fresh: true })).rejects.toMatchObject({ code: "checkout_kept" });
		expect(read((await own().open("t")).path)).toEqual({ a: "2", "nested/work": "1" });
	});

	it("keeps the checkout for work in a submodule, but not for a clean one", async () => {
		const library = createProject({ code: "1" });
		const { root, run } = createProject({ a: "1" });
		git(root, "-c", "protocol.file.allow=always", "submodule", "add", library.root, "lib");
		const setup = "git -c protocol.file.allow=always submodule update --init";
		const [clean, edited] = await Promise.all([run.open("a", { setup }), run.open("b", { setup })]);
		write(edited.path, { "lib/code": "2" });
		expect(await clean.close()).toEqual({});
		expect(await edited.close()).toEqual({ keptAt: edited.path });
	});
});

describe("the set-up command", () => {
	it("is left out of the task's changes, even if the agent commits its products", async () => {
		const { root, task } = createProject({ lock: lines(), old: "1" });
		const setup = "echo 1 > product; rm old; echo installed >> lock";
		const work = (path: string) => {
			expect(read(path)).toEqual({ lock: `${lines()}installed\n`, product: "1\n" });
			write(path, { lock: `${lines({ 0: "task" })}installed\n`, own: "1" });
			commitAll(path);
		};
		const branch = await task("t", work, { setup });
		expect(await diffBranches(root, [branch])).toMatchObject([{ files: ["lock", "own"] }]);
		expect(git(root, "show", `${branch}:lock`)).toBe(lines({ 0: "task" }).trim());
	});

	it("does not hide the task's edit of a file that it made", async () => {
		const { root, task } = createProject({ a: "1" });
		const branch = await task("t", { made: "edited" }, { setup: "echo 1 > made; echo 1 > other" });
		expect(git(root, "ls-tree", "--name-only", branch)).toBe("a\nmade");
	});

	it("fails with the end of its output, and leaves nothing behind", async () => {
		const { root, run, directory } = createProject({ a: "1" });
		await expect(run.open("t", { setup: "echo no network >&2; exit 3" })).rejects.toMatchObject({
			code: "setup_failed",
			message: "The worktree's set-up command exited with 3.\nno network",
		});
		expect(fs.readdirSync(directory)).toEqual([".gitignore"]);
		expect(git(root, "branch")).toBe("* main");
		expect(read((await run.open("t")).path)).toEqual({ a: "1" });
	});

	it("stops when aborted", async () => {
		const { run } = createProject({ a: "1" });
		const stop = new AbortController();
		const onOutput = () => stop.abort(new Error("stopped"));
		const options = { setup: "echo started; sleep 600", signal: stop.signal, onOutput };
		await expect(run.open("t", options)).rejects.toThrow("stopped");
	});
});

it("starts a task from other tasks' combined changes, and again when those change", async () => {
	const { root, run, task, filesOf } = createProject({ a: "1", b: "1" });
	write(root, { dirty: "1" });
	const from = [
		await task("a", { a: "2" }),
		await task("b", { b: "2" }),
		await task("c", { a: "3" }),
	];
	const check = await run.open("check", { from });
	expect(statuses(check.combined)).toEqual(["applied", "applied", "conflict"]);
	expect(read(check.path)).toEqual({ a: "2", b: "2", dirty: "1" });
	write(check.path, { report: "1" });
	expect(await filesOf(await check.close())).toEqual(["report"]);

	await task("b", { b: "4" });
	expect(read((await run.open("check", { from })).path)).toEqual({ a: "2", b: "4", dirty: "1" });
	expect(git(root, "branch", "--list", "*check-earlier-*")).not.toBe("");
});

it("keeps checkouts inside the project out of its status and of later snapshots", async () => {
	const { root, home, own } = createProject({ a: "1" });
	fs.mkdirSync(join(root, "state"));
	fs.symlinkSync(join(root, "state"), join(home, "checkouts"));
	await own().open("t");
	expect(git(root, "status", "-s")).toBe("");
	expect(read((await own(root, "later").open("t")).path)).toEqual({ a: "1" });
});
