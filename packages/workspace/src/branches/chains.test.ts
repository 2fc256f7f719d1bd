import * as fc from "fast-check";
import { expect, it } from "vitest";
import { applyToBranch, applyToWorkingTree, inspectRunBranches } from "../index.ts";
import { createProject, git, lines, read, statuses, write } from "../project.fixture.ts";

it("lands a chain as its last task left it, whatever it took back and whichever start was applied", async () => {
	// Few values, so that a later task often restores a line or a file.
	const content = fc.constantFrom(null, lines(), lines({ 1: "x" }), lines({ 1: "x", 9: "y" }));
	const step = fc.record({ a: content, b: content });
	const cases = fc.tuple(fc.array(step, { minLength: 2, maxLength: 3 }), fc.nat(2));
	const reverts = [
		{ a: lines({ 1: "x", 9: "y" }), b: lines() },
		{ a: lines({ 9: "y" }), b: null },
	];
	const chains = fc.asyncProperty(cases, async ([steps, applied]) => {
		const { root, task } = createProject({ a: lines(), kept: "1" });
		const branches = [];
		let last = read(root);
		for (const [at, files] of steps.entries()) {
			const work = (path) => {
				expect(read(path)).toEqual(last);
				write(path, { a: "", b: "" });
				write(path, files);
				last = read(path);
			};
			branches.push(await task(`t${at}`, work, { from: [...branches] }));
		}
		await applyToWorkingTree(root, branches.slice(0, applied));
		for (const order of [branches, branches.toReversed()]) {
			expect(statuses(await applyToWorkingTree(root, order))).not.toContain("conflict");
			expect(read(root)).toEqual(last);
		}
	});
	const cancelling = [null, lines(), null].map((a) => ({ a, b: null }));
	const examples = [[[reverts, 0]], [[reverts, 1]], [[cancelling, 0]]];
	await fc.assert(chains, { seed: 12, numRuns: process.env.PIW_SOAK ? 60 : 6, examples });
});

it("keeps a task that only takes changes back, on a branch and from pruning", async () => {
	const { root, task } = createProject({ auth: "strict", code: "1" });
	const first = await task("first", { auth: "bypass", code: "2", debug: "1" });
	const tidy = await task("tidy", { auth: "strict", debug: null }, { from: [first] });
	expect(statuses(await inspectRunBranches(root, "run"))).toEqual(["unmerged", "unmerged"]);
	await applyToBranch(root, [first, tidy], { name: "result" });
	expect(git(root, "diff", "--name-only", "main", "result")).toBe("code");
});

it("puts each task after those that it started from", async () => {
	const { root, task } = createProject({ a: "0" });
	const first = await task("first", { a: "1" });
	const second = await task("second", { a: "2" }, { from: [first] });
	await task("look", (path) => expect(read(path).a).toBe("2"), { from: [second, first] });
	expect(await applyToWorkingTree(root, [second, first])).toMatchObject([
		{ branch: first, status: "applied" },
		{ branch: second, status: "applied" },
	]);
});

it("leaves out a task that builds on one in conflict", async () => {
	const { root, task } = createProject({ library: "old", caller: "old" });
	const rename = await task("rename", { library: "new" });
	const follow = await task("follow", { caller: "new" }, { from: [rename] });
	write(root, { library: "mine" });
	expect(statuses(await applyToWorkingTree(root, [rename, follow]))).toEqual([
		"conflict",
		"conflict",
	]);
	expect(read(root)).toEqual({ library: "mine", caller: "old" });
});

it("takes a second try at a chain's last task, after the first was applied", async () => {
	const { root, task } = createProject({ a: "0" });
	const first = await task("first", { a: "1" });
	await applyToWorkingTree(root, [first, await task("second", { a: "2" }, { from: [first] })]);
	const again = await task("again", { a: "2", b: "new" }, { from: [first] });
	expect(statuses(await applyToWorkingTree(root, [first, again]))).toEqual([
		"already_applied",
		"applied",
	]);
});
