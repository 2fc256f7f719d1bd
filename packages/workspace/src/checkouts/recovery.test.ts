import { AsyncLocalStorage } from "node:async_hooks";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { join } from "node:path";
import { expect, it, vi } from "vitest";
import { applyToWorkingTree, diffBranches, pruneRunBranches } from "../index.ts";
import {
	checkoutsIn,
	commitAll,
	createProject,
	git,
	read,
	scratch,
	shell,
	write,
} from "../project.fixture.ts";

const spy = vi.hoisted(() => ({ beforeGit: (_args: string[]): unknown => undefined }));
vi.mock("../git/git.ts", async (load) => {
	const real = await load<typeof import("../git/git.ts")>();
	const spied = ["tryGit", "git", "gitId", "askGit", "copyObjects"].map((name) => [
		name,
		async (place, args, ...rest) => {
			await spy.beforeGit(name === "copyObjects" ? ["unpack-objects"] : args);
			return real[name](place, args, ...rest);
		},
	]);
	return { ...real, ...Object.fromEntries(spied) };
});

const ENTRY = new URL("../index.ts", import.meta.url).href;
const NODE_FLAGS = ["--input-type=module", "-e"];

it("saves the work of a process that was killed, without its set-up's products", async () => {
	const { root, directory, own, filesOf } = createProject({ a: "1" });
	const script = `
		import { writeFileSync } from "node:fs";
		const { createRunWorktrees } = await import(process.argv[1]);
		const run = createRunWorktrees({ cwd: process.argv[2], directory: process.argv[3], runId: "run" });
		for (const id of ["resumed", "abandoned"]) {
			const { path } = await run.open(id, { setup: { command: "", run: (cwd) => writeFileSync(cwd + "/product", "") } });
			writeFileSync(path + "/a", id);
		}
		process.kill(process.pid, "SIGKILL");`;
	const child = spawn(process.execPath, [...NODE_FLAGS, script, ENTRY, root, directory], {
		stdio: "inherit",
	});
	expect(await once(child, "exit")).toEqual([null, "SIGKILL"]);

	const run = own();
	expect(read((await run.open("resumed")).path)).toEqual({ a: "resumed" });
	const saved = await run.closeAll();
	expect(saved).toMatchObject([
		{ branch: "refs/piw/run/task/resumed" },
		{ branch: "refs/piw/run/task/abandoned" },
	]);
	expect(await Promise.all(saved.map(filesOf))).toEqual([["a"], ["a"]]);
	expect(checkoutsIn(directory)).toEqual([]);
});

it("recovers from the state on disk before and after each step that writes", async () => {
	const { home, root, run, own } = createProject({ a: "1" });
	write(root, { dirty: "1" });
	const store = scratch();
	const images: { path: string; worked: boolean }[] = [];
	let worked = false;
	let afterWrite = false;
	spy.beforeGit = (args) => {
		const writes = args.some((arg) =>
			/^(update-ref|checkout-index|read-tree|unpack-objects)$/.test(arg),
		);
		if (writes || afterWrite) {
			const path = join(store, String(images.length));
			spawnSync("cp", ["-a", home, path]);
			images.push({ path, worked });
		}
		afterWrite = writes;
	};
	const worktree = await run.open("t", { setup: shell("touch product") });
	write(worktree.path, { a: "2" });
	worked = true;
	await worktree.close();
	spy.beforeGit = () => {};

	expect(images.length).toBeGreaterThan(8);
	for (const image of images) {
		fs.rmSync(home, { recursive: true });
		fs.renameSync(image.path, home);
		expect(read((await own().open("t")).path)).toEqual({ a: image.worked ? "2" : "1", dirty: "1" });
	}
});

it("clears the locks that a killed git leaves", async () => {
	const { root, run, own } = createProject({ a: "1" });
	write((await run.open("t")).path, { a: "2" });
	write(join(root, ".git/refs/piw/run"), { "owner.lock": "", "task/t.lock": "" });
	expect(read((await own().open("t")).path)).toEqual({ a: "2" });
});

it.each([
	["removed and written again", (path) => fs.rmSync(path, { recursive: true })],
	["emptied", (path) => write(path, { ".git": null, a: null })],
	[
		"made a new repository",
		(path) => {
			write(path, { ".git": null, a: null });
			git(path, "init", "-q");
		},
	],
])("takes nothing from a checkout that was %s", async (_name, damage) => {
	const { run, own, filesOf } = createProject({ a: "1" });
	const [live, abandoned] = await Promise.all([run.open("live"), run.open("abandoned")]);
	for (const { path } of [live, abandoned]) {
		damage(path);
		write(path, { late: "1" });
	}
	const refusal = { code: "checkout_damaged" };
	await expect(live.beforeTool({ name: "read" })).rejects.toMatchObject(refusal);
	await expect(live.close()).rejects.toMatchObject(refusal);
	const next = own();
	expect(read((await next.open("abandoned")).path)).toEqual({ a: "1" });
	expect([await next.closeAll(), await filesOf(live)]).toEqual([[{}], []]);
});

it("lets an owner that was replaced at any step change nothing of the new owner's", async () => {
	let steps = Infinity;
	for (let at = 0; at <= steps; at += process.env.PIW_SOAK ? 1 : 2) {
		const { root, own, filesOf } = createProject({ a: "1" });
		const isOld = new AsyncLocalStorage();
		let replaced: Promise<void> | undefined;
		let count = 0;
		async function replace() {
			const run = own();
			const [done, open] = [await run.open("t"), await run.open("u")];
			for (const { path } of [done, open]) write(path, { new: "1" });
			await done.close();
		}
		// The new owner does all of its work while the old one waits for its next git command.
		spy.beforeGit = () => {
			if (!isOld.getStore()) return;
			if (count++ === at) replaced = isOld.run(false, replace);
			return replaced;
		};
		await isOld.run(true, async () => {
			const old = own(root, "run", () => !replaced);
			await old
				.open("t")
				.then(({ path }) => write(path, { old: "1" }))
				.catch(() => {});
			await old.closeAll();
		});
		await replaced;
		spy.beforeGit = () => {};
		if (!replaced) steps = count;
		else {
			await own().closeAll();
			for (const task of ["t", "u"]) {
				expect(await filesOf({ branch: `refs/piw/run/task/${task}` }), `step ${at}`).toContain(
					"new",
				);
			}
		}
	}
	expect(steps).toBeGreaterThan(20);
});

it("takes up a run in store format 1: its branch, its snapshot and the checkout that it left", async () => {
	const { root, home, own } = createProject({ a: "1", b: "1" });
	const commit = (id) => ({ id, tree: git(root, "rev-parse", `${id}^{tree}`) });
	const start = commit(git(root, "rev-parse", "HEAD"));
	const left = join(home, "run-t");
	git(root, "worktree", "add", "-q", "-b", "pi-workflow/run-t", left);
	for (const ref of ["base", "start/t"]) git(root, "update-ref", `refs/piw/run/${ref}`, start.id);
	write(left, { saved: "1" });
	commitAll(left);
	write(left, { unsaved: "1" });
	const inUse = { start, opened: start, prepared: start.tree, repositories: [] };
	write(home, { "run-t.in-use": JSON.stringify(inUse), "project/b": "since" });

	const worktree = await own().open("t");
	expect(read(worktree.path)).toEqual({ a: "1", b: "1", saved: "1", unsaved: "1" });
	write(worktree.path, { a: "2" });
	expect(await worktree.close()).toMatchObject({ branch: "pi-workflow/run-t" });
	expect([fs.existsSync(left), git(root, "worktree", "list").split("\n").length]).toEqual([
		false,
		1,
	]);
	await applyToWorkingTree(root, [worktree.branch]);
	expect(read(root)).toEqual({ a: "2", b: "since", saved: "1", unsaved: "1" });
	commitAll(root);
	expect((await pruneRunBranches(root, "run")).removed).toEqual([worktree.branch]);
	expect(git(root, "for-each-ref", "--format=%(refname)")).toBe("refs/heads/main");
});

it("does not take a deleted checkout for deleted files", async () => {
	const { root, run, own } = createProject({ a: "1" });
	const worktree = await run.open("t");
	write(worktree.path, { b: "2" });
	await worktree.save();
	fs.rmSync(worktree.path, { recursive: true });
	expect(read((await own().open("t")).path)).toEqual({ a: "1", b: "2" });
	expect(await diffBranches(root, [worktree.branch])).toMatchObject([{ files: ["b"] }]);
});

it("keeps the checkout when its work cannot be committed, and commits it later", async () => {
	const { root, run, filesOf } = createProject({ ".gitattributes": "*.dat filter=broken" });
	const worktree = await run.open("t");
	write(worktree.path, { "work.dat": "1" });
	git(root, "config", "filter.broken.clean", "false");
	git(root, "config", "filter.broken.required", "true");
	await expect(worktree.close()).rejects.toThrow(/work\.dat/);
	git(root, "config", "--remove-section", "filter.broken");
	expect(await Promise.all((await run.closeAll()).map(filesOf))).toEqual([["work.dat"]]);
});
