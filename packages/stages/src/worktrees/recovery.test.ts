import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { join } from "node:path";
import { expect, it, vi } from "vitest";
import { diffBranches } from "./index.ts";
import { createProject, git, read, scratch, write } from "./project.fixture.ts";

const spy = vi.hoisted(() => ({ beforeSpawn: (_args: string[]) => {} }));
vi.mock("node:child_process", async (load) => {
	const real = await load<typeof import("node:child_process")>();
	const spawn = (command: string, args: string[], options: object) => {
		spy.beforeSpawn(args);
		return real.spawn(command, args, options);
	};
	return { ...real, spawn };
});

it("saves the work of a process that was killed, without its set-up's products", async () => {
	const { root, directory, own, filesOf } = createProject({ a: "1" });
	const script = `
		import { writeFileSync } from "node:fs";
		const { createRunWorktrees } = await import(process.argv[1]);
		const run = createRunWorktrees({ cwd: process.argv[2], directory: process.argv[3], runId: "run" });
		for (const id of ["resumed", "abandoned"]) {
			const { path } = await run.open(id, { setup: "touch product" });
			writeFileSync(path + "/a", id);
		}
		process.kill(process.pid, "SIGKILL");`;
	const entry = new URL("./index.ts", import.meta.url).href;
	const flags = ["--conditions=piw-source", "--input-type=module", "-e", script];
	const child = spawn(process.execPath, [...flags, entry, root, directory], { stdio: "inherit" });
	expect(await once(child, "exit")).toEqual([null, "SIGKILL"]);

	const run = own();
	expect(read((await run.open("resumed")).path)).toEqual({ a: "resumed" });
	const saved = await run.closeAll();
	expect(saved).toMatchObject([
		{ branch: "pi-workflow/run-resumed" },
		{ branch: "pi-workflow/run-abandoned" },
	]);
	expect(await Promise.all(saved.map(filesOf))).toEqual([["a"], ["a"]]);
	expect(fs.readdirSync(directory)).toEqual([".gitignore"]);
});

it("recovers from the state on disk before and after each step that writes", async () => {
	const { home, root, run, own } = createProject({ a: "1" });
	write(root, { dirty: "1" });
	const store = scratch();
	const images: { path: string; worked: boolean }[] = [];
	let worked = false;
	let afterWrite = false;
	spy.beforeSpawn = (args) => {
		const writes = args.some((arg) => /^(update-ref|worktree|read-tree)$/.test(arg));
		if (writes || afterWrite) {
			const path = join(store, String(images.length));
			spawnSync("cp", ["-a", home, path]);
			images.push({ path, worked });
		}
		afterWrite = writes;
	};
	const worktree = await run.open("t", { setup: "touch product" });
	write(worktree.path, { a: "2" });
	worked = true;
	await worktree.close();
	spy.beforeSpawn = () => {};

	expect(images.length).toBeGreaterThan(8);
	for (const image of images) {
		fs.rmSync(home, { recursive: true });
		fs.renameSync(image.path, home);
		expect(read((await own().open("t")).path)).toEqual({ a: image.worked ? "2" : "1", dirty: "1" });
	}
});

it("clears the locks and half-written records that a killed git leaves", async () => {
	const { root, directory, run, own } = createProject({ a: "1" });
	write((await run.open("t")).path, { a: "2" });
	write(join(root, ".git"), {
		"refs/heads/pi-workflow/run-t.lock": "",
		"worktrees/run-t/index.lock": "",
		"worktrees/run-half/locked": "initializing",
		"worktrees/run-half/gitdir": `${directory}/run-half/.git\n`,
		"worktrees/run-half/HEAD": `${"0".repeat(40)}\n`,
		"worktrees/run-half/commondir": "",
	});
	write(directory, { "run-half/.git": "" });
	const resumed = own();
	expect(read((await resumed.open("t")).path)).toEqual({ a: "2" });
	expect(read((await resumed.open("half")).path)).toEqual({ a: "1" });
});

it("saves a checkout that git has forgotten", async () => {
	const { root, run, own, index, filesOf } = createProject({ a: "1" });
	const before = index();
	const { path, branch } = await run.open("t");
	write(path, { a: "2", ".git": null });
	git(root, "worktree", "prune");
	expect(await own().closeAll()).toMatchObject([{ branch }]);
	expect(await filesOf({ branch })).toEqual(["a"]);
	expect(index()).toBe(before);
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
