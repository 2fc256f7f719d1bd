import { spawn } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import {
	applyToBranch,
	applyToWorkingTree,
	diffBranches,
	inspectCheckouts,
	inspectRunBranches,
} from "../internal.ts";
import {
	checkoutsIn,
	commitAll,
	createProject,
	git,
	lines,
	read,
	shell,
	statuses,
	write,
} from "../project.fixture.ts";

it("commits a task's changes to its branch, then removes the checkout", async () => {
	const { root, run, directory, filesOf } = createProject({ a: "1", b: "1" });
	const worktree = await run.open("task-1");
	write(worktree.path, { a: "2", b: null, c: "2" });
	const saved = await worktree.close();
	const branch = "refs/piw/run/task/task-1";
	expect(saved).toEqual({ branch, commit: git(root, "rev-parse", branch) });
	expect(await filesOf(saved)).toEqual(["a", "b", "c"]);
	expect(await worktree.close()).toEqual(saved);
	expect(checkoutsIn(directory)).toEqual([]);
	await run.closeAll();
	await run.discard();
	expect(fs.readdirSync(directory)).toEqual([".gitignore"]);
	expect(git(root, "branch")).toBe("* main");
});

it("leaves no branch for a task that changed nothing", async () => {
	const { root, run } = createProject({ a: "1" });
	expect(await (await run.open("t")).close()).toEqual({});
	expect(await inspectRunBranches(root, "run")).toEqual([]);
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
	expect(git(first.path, "status", "-s")).toBe("M a");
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
	it("keeps the work that it commits, and reaches none of the user's refs or hooks", async () => {
		const { root, task } = createProject({ a: "1" });
		write(root, { ".git/hooks/pre-commit": "#!/bin/sh\nexit 1\n" });
		fs.chmodSync(join(root, ".git/hooks/pre-commit"), 0o755);
		const refs = git(root, "for-each-ref");
		const branch = await task("t", (path) => {
			git(path, "checkout", "-qb", "feature");
			write(path, { committed: "1" });
			commitAll(path);
			expect(git(path, "diff", "--name-only", "main")).toBe("committed");
			git(path, "branch", "-D", "main");
			write(path, { loose: "1" });
			git(path, "stash", "-u");
			git(path, "stash", "pop");
		});
		expect(await diffBranches(root, [branch])).toMatchObject([{ files: ["committed", "loose"] }]);
		expect(git(root, "for-each-ref", "refs/heads", "refs/stash")).toBe(refs);
	});

	it("cannot make the owner run a command of its choosing, or push the user's files", async () => {
		const { root, home, task, filesOf } = createProject({ a: "1" });
		git(home, "init", "-q", "--bare", "remote");
		git(root, "remote", "add", "origin", join(home, "remote"));
		write(root, { private: "1" });
		const branch = await task("t", (path) => {
			git(path, "config", "core.hooksPath", ".husky/_");
			for (const remote of ["origin", join(home, "remote")]) {
				expect(() => git(path, "push", remote, "HEAD")).toThrow(/has not committed/);
			}
			for (const key of ["filter.own.clean", "core.fsmonitor"]) {
				git(path, "config", key, `touch '${home}/ran'; cat`);
			}
			write(path, { ".gitattributes": "* filter=own", a: "2" });
		});
		expect(await filesOf({ branch })).toEqual([".gitattributes", "a"]);
		expect(fs.existsSync(join(home, "ran"))).toBe(false);
	});

	it("does not delete the user's uncommitted files by resetting its branch", async () => {
		const { root, task, filesOf } = createProject({ a: "1", b: "1" });
		write(root, { b: "mine", untracked: "1" });
		const branch = await task("t", (path) => {
			git(path, "reset", "-q", "--hard", "main");
			write(path, { a: "2" });
		});
		expect(await filesOf({ branch })).toEqual(["a"]);
	});

	it.each([
		["stash", "stash -q"],
		["branch", "checkout -qb side;commit -qam Aside;checkout -q -"],
	])("keeps the checkout for work that is only in a %s", async (_name, commands) => {
		const { run } = createProject({ a: "1" });
		const worktree = await run.open("t");
		write(worktree.path, { a: "aside" });
		for (const command of commands.split(";")) git(worktree.path, ...command.split(" "));
		const { keptAt } = await worktree.close();
		await run.closeAll();
		await run.discard();
		expect(git(keptAt, "log", "--all", "-p", "-m")).toContain("+aside");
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
		const branch = await task("t", work, { setup: shell("echo 1 > product") });
		expect(await filesOf({ branch })).toEqual(["a"]);
	});

	it("keeps the checkout while a new repository in it has work, and goes on there", async () => {
		const { root, run, own, directory, filesOf } = createProject({ a: "1" });
		const worktree = await run.open("t");
		git(worktree.path, "init", "-q", "nested");
		write(worktree.path, { "nested/work": "1", a: "2" });
		const { keptAt } = await worktree.close();
		expect(await filesOf(worktree)).toEqual(["a"]);
		const keptNow = async () => (await (await inspectCheckouts(root, directory))("run")).kept;
		expect(await keptNow()).toEqual([keptAt]);

		const next = own();
		expect(read((await next.open("t")).path)).toEqual({ a: "2", "nested/work": "1" });
		await next.closeAll();
		expect(read((await own().open("t", { fresh: true })).path)).toEqual({ a: "1" });
		expect((await keptNow()).map((path) => read(path))).toEqual([{ a: "2", "nested/work": "1" }]);
	});

	it("keeps it for work in a submodule that only the set-up filled, but not for a clean one", async () => {
		const library = createProject({ code: "1" });
		const { root, run } = createProject({ a: "1" });
		git(root, "-c", "protocol.file.allow=always", "submodule", "add", library.root, "lib");
		commitAll(root);
		git(root, "submodule", "deinit", "lib");
		const setup = shell("git -c protocol.file.allow=always submodule update --init");
		const [clean, edited] = await Promise.all([run.open("a", { setup }), run.open("b", { setup })]);
		write(edited.path, { "lib/code": "2" });
		expect(await clean.close()).toEqual({});
		expect(read((await edited.close()).keptAt)["lib/code"]).toBe("2");
	});
});

describe("the set-up command", () => {
	it("is left out of the task's changes, even if the agent commits its products", async () => {
		const { root, task } = createProject({ lock: lines(), old: "1" });
		const setup = shell("echo 1 > product; rm old; echo installed >> lock");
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
		const branch = await task(
			"t",
			{ made: "edited" },
			{ setup: shell("echo 1 > made; echo 1 > other") },
		);
		expect(git(root, "ls-tree", "--name-only", branch)).toBe("a\nmade");
	});

	it("leaves nothing behind when it fails", async () => {
		const { root, run, directory } = createProject({ a: "1" });
		await expect(run.open("t", { setup: shell("exit 3") })).rejects.toThrow("exit 3");
		expect(checkoutsIn(directory)).toEqual([]);
		expect(await inspectRunBranches(root, "run")).toEqual([]);
		expect(read((await run.open("t")).path)).toEqual({ a: "1" });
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
	const again = await run.open("check", { from });
	expect(read(again.path)).toEqual({ a: "2", b: "4", dirty: "1", report: "1" });
});

it("keeps checkouts inside the project out of its status and of later snapshots", async () => {
	const { root, home, own } = createProject({ a: "1" });
	fs.mkdirSync(join(root, "state"));
	fs.symlinkSync(join(root, "state"), join(home, "checkouts"));
	await own().open("t");
	expect(git(root, "status", "-s")).toBe("");
	expect(read((await own(root, "later").open("t")).path)).toEqual({ a: "1" });
});

describe("a checkout that serves another task", () => {
	const files = { ".gitignore": "node_modules\nout", "package.json": "{}", a: "1", "src/b": "1" };
	const inodeOf = ({ path }, name) => fs.statSync(join(path, name)).ino;

	it("has nothing left of the last one, and keeps its dependencies", async () => {
		const { root, run, task } = createProject(files);
		write(root, { "node_modules/x/index.js": "1" });
		const from = [await task("upstream", { "src/b": "2" })];
		const first = await run.open("first");
		await first.beforeTool({ name: "bash" });
		const inode = inodeOf(first, "node_modules/x/index.js");
		write(first.path, {
			a: null,
			src: null,
			new: "1",
			"out/log": "1",
			"node_modules/.cache/c": "1",
		});
		fs.mkdirSync(join(first.path, "empty"));
		commitAll(first.path);
		await first.close({ reuse: true });

		const second = await run.open("second", { from });
		expect([second.path, inodeOf(second, "node_modules/x/index.js")]).toEqual([first.path, inode]);
		expect(read(second.path)).toEqual({ ...read(root), "src/b": "2" });
		expect(fs.existsSync(join(second.path, "empty"))).toBe(false);
		expect(git(second.path, "status", "-sb")).toBe("## piw-second");
		expect(await second.close()).toEqual({});
	});

	it.each([
		["changed a dependency", ({ path }) => write(path, { "node_modules/x/index.js": "2" })],
		["removed a dependency", ({ path }) => write(path, { "node_modules/x": null })],
		[
			"left a process there",
			({ path }) => {
				const child = spawn("sleep", ["600"], { cwd: path });
				onTestFinished(() => void child.kill());
			},
		],
	])("is made anew if the last one %s", async (_name, act) => {
		const { root, run } = createProject(files);
		write(root, { "node_modules/x/index.js": "1" });
		const first = await run.open("first");
		await first.beforeTool({ name: "bash" });
		act(first);
		await first.close({ reuse: true });
		const second = await run.open("second");
		await second.beforeTool({ name: "bash" });
		expect(second.path).not.toBe(first.path);
		expect(read(second.path)).toEqual(read(root));
	});

	it("is set up once for tasks that start from the same files", async () => {
		const { home, task, filesOf } = createProject(files);
		const setup = shell(`echo >> '${home}/runs'; mkdir out; cp a out/built; echo 1 > product`);
		const edit = (text) => (path) => {
			expect(read(path)).toMatchObject({ "out/built": read(path).a, product: "1\n" });
			write(path, { a: text, product: null });
		};
		const first = await task("first", edit("2"), { setup });
		expect(await filesOf({ branch: await task("second", edit("3"), { setup }) })).toEqual(["a"]);
		expect(read(home).runs).toBe("\n");
		await task("third", edit("4"), { setup, from: [first] });
		expect(read(home).runs).toBe("\n\n");
	});
});

describe("the project's node_modules", () => {
	it("comes before the first command, as a copy that leads nowhere back", async () => {
		const { root, home, run } = createProject({ "package.json": "{}", "lib/package.json": "{}" });
		write(home, { "outside/index.js": "1" });
		write(root, {
			".git/info/exclude": "node_modules",
			"node_modules/x/index.js": "1",
			"node_modules/.bin/x": `NODE_PATH="${root}/node_modules/x:${root}-other"`,
			"lib/node_modules/y/index.js": "1",
		});
		const links = { near: "../lib", far: join(root, "lib"), out: "../../outside" };
		for (const [name, to] of Object.entries(links))
			fs.symlinkSync(to, join(root, "node_modules", name));
		const before = read(root);
		const worktree = await run.open("t");
		const { path } = worktree;
		await worktree.beforeTool({ name: "read", path: join(path, "package.json") });
		expect(fs.existsSync(join(path, "node_modules"))).toBe(false);

		await worktree.beforeTool({ name: "bash" });
		expect(read(path)).toEqual({
			...before,
			"node_modules/.bin/x": Buffer.from(
				`NODE_PATH="${path}/node_modules/x:${root}-other"`,
			).toString("latin1"),
			"node_modules/far": "-> ../lib",
			"node_modules/out": `-> ${home}/outside`,
		});
		write(path, { "node_modules/x/index.js": "2", "lib/node_modules/y/index.js": "2" });
		expect(await worktree.close()).toEqual({});
		expect(read(root)).toEqual(before);
	});

	it("is said to be out of date once the dependencies have changed", async () => {
		const { root, run, task } = createProject({
			".gitignore": "node_modules",
			"package.json": "{}",
		});
		write(root, { "node_modules/x": "1" });
		const outdatedAfter = async (id, manifest) => {
			const from = [await task(id, { "package.json": JSON.stringify(manifest) })];
			return (await run.open(`after-${id}`, { from })).outdatedDependencies();
		};
		expect(await outdatedAfter("a", { description: "New." })).toEqual([]);
		expect(await outdatedAfter("b", { dependencies: { x: "2" } })).toEqual(["package.json"]);
	});
});

it("keeps what file tools wrote to ignored paths, hands it on, and overwrites nothing with it", async () => {
	const { root, run, own } = createProject({ ".gitignore": "out\n.env\nnode_modules", a: "1" });
	write(root, { ".env": "mine", "node_modules/x": "1" });
	const worktree = await run.open("t");
	for (const name of ["out/é report.md", ".env", "node_modules/x", "a"]) {
		await worktree.beforeTool({ name: "write", path: join(worktree.path, name) });
		write(worktree.path, { [name]: "task" });
	}
	write(worktree.path, { "out/build.log": "by a command" });
	const next = own();
	const ignored = [".env", "node_modules/x", "out/é report.md"];
	expect(await next.closeAll()).toMatchObject([{ ignored }]);
	const from = [worktree.branch];
	expect(Object.keys(read((await next.open("later", { from })).path))).toHaveLength(4);

	const { outcomes } = await applyToBranch(root, from, { name: "result" });
	expect([outcomes[0].ignoredLeft, git(root, "ls-tree", "--name-only", "result")]).toEqual([
		ignored,
		".gitignore\na",
	]);
	expect(statuses(await inspectRunBranches(root, "run"))).toEqual(["unmerged"]);
	expect(await applyToWorkingTree(root, from)).toMatchObject([
		{ added: ["out/é report.md"], changed: ["a"], ignoredLeft: [".env", "node_modules/x"] },
	]);
	expect(read(root)).toMatchObject({ ".env": "mine", "node_modules/x": "1" });
	expect(fs.readFileSync(join(root, "out/é report.md"), "utf8")).toBe("task");
});
