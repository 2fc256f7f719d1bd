import { expect, it } from "vitest";
import {
	applyToBranch,
	applyToWorkingTree,
	inspectRunBranches,
	pruneRunBranches,
} from "../index.ts";
import {
	commitAll,
	createProject,
	git,
	lines,
	shell,
	statuses,
	write,
} from "../project.fixture.ts";

it("removes the branches whose changes are committed, however they got there", async () => {
	const { root, task, own } = createProject({ shared: lines(), gone: "1" });
	const [copied, first, second, elsewhere, merged, partly, uncommitted] = await Promise.all([
		task("copied", { copied: "1", gone: null }),
		task("first", { shared: lines({ 1: "first" }) }),
		task("second", { shared: lines({ 9: "second" }) }),
		task("elsewhere", { elsewhere: "1" }),
		task("merged", { merged: "1" }),
		task("partly", { taken: "1", left: "1" }),
		task("uncommitted", { uncommitted: "1" }),
	]);
	const other = await own(root, "run-2").open("t");
	write(other.path, { copied: "1" });
	await other.close();
	await applyToBranch(root, [elsewhere], { name: "feature" });
	git(root, "merge", "-q", merged);
	await applyToWorkingTree(root, [copied, first, second]);
	write(root, { taken: "1" });
	commitAll(root);
	write(root, { copied: "edited since" });
	commitAll(root);
	await applyToWorkingTree(root, [uncommitted]);

	expect(await pruneRunBranches(root, "run")).toEqual({
		removed: [copied, elsewhere, first, merged, second],
		kept: [partly, uncommitted],
	});
	const left = await inspectRunBranches(root, "run");
	expect(statuses(left)).toEqual(["unmerged", "unmerged"]);
	expect(await inspectRunBranches(root, "run-2")).toEqual([
		{ branch: other.branch, status: "merged" },
	]);
});

it("leaves no ref of a run once a chain of its tasks is committed", async () => {
	const { root, task } = createProject({ a: "1" });
	const first = await task("first", { a: "2" }, { setup: shell("touch product") });
	const chain = [first, await task("fix", { a: "3" }, { from: [first] })];
	await applyToBranch(root, chain, { name: "result" });
	expect(await pruneRunBranches(root, "run")).toEqual({ removed: chain, kept: [] });
	expect(git(root, "for-each-ref", "--format=%(refname:short)")).toBe("main\nresult");
	expect(await pruneRunBranches(root, "run")).toEqual({ removed: [], kept: [] });
});

it("does not count a task's branch as merged because the user is looking at it", async () => {
	const { root, task } = createProject({ a: "1" });
	const branch = await task("t", { a: "2" });
	git(root, "checkout", "-q", "--detach", branch);
	expect(await pruneRunBranches(root, "run")).toEqual({ removed: [], kept: [branch] });
});
