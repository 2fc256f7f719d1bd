import { expect, it } from "vitest";
import { oneStep, scratchRepository, useWorld } from "../hosting/hosting.fixture.ts";
import { reviewCommitsController } from "./review-commits.ts";

async function useRepository() {
	const { cwd, git, commit } = scratchRepository();
	const reviewed = [];
	const review = oneStep("builtin:deep-review", async ({ input, now, sleepUntil }) => {
		const files = git("diff", "--name-only", input.base, input.head).replaceAll("\n", "+");
		reviewed.push(files);
		if (files === "bad") throw new Error("No answer.");
		if (files === "slow") await sleepUntil(now() + 1000);
	});
	const controller = reviewCommitsController(cwd);
	const world = useWorld({ controller, workflows: [review], inMemory: true });
	/** Gives the reviews that the branch's new commits led to. */
	const look = async () => {
		const tip = git("rev-parse", "main");
		await world.wake("main");
		const isDone = () => {
			const { status, nextReconcileAt } = world.get("main");
			const isLater = Date.parse(nextReconcileAt) > world.clock.now();
			const { done, current } = status.controllerStatus;
			return isLater && !current && done === tip;
		};
		await expect.poll(isDone, { interval: 10 }).toBe(true);
		return reviewed.splice(0);
	};
	return { ...world, git, commit, look, reviewed };
}

it("reviews each change of a branch once, through merges, rebases and resets", async () => {
	const { apply, host, git, commit, look, get } = await useRepository();
	await apply("main", { branch: "main" });
	for (const name of ["a", "bad", "b"]) commit(name);
	await host();
	expect(await look()).toEqual(["a", "bad", "b"]);

	git("switch", "-c", "side", "main~1");
	for (const name of ["c", "d"]) commit(name);
	expect(await look()).toEqual([]);
	git("switch", "main");
	git("merge", "side");
	commit("e");
	expect(await look()).toEqual(["c+d", "e"]);

	git("reset", "--hard", "HEAD~2");
	expect(await look()).toEqual([]);
	git("reset", "--hard", "ORIG_HEAD");
	expect(await look()).toEqual([]);
	git("commit", "--amend", "-m", "A better message");
	expect(await look()).toEqual([]);
	git("switch", "--detach", "HEAD~1");
	commit("f");
	git("rebase", "HEAD", "main");
	expect(await look()).toEqual(["f"]);
	expect(get("main").status.conditions).toMatchObject([{ status: true }, { reason: "Completed" }]);
});

it("goes back to `since`, and reviews no commit again under a new spec", async () => {
	const { apply, host, commit, look } = await useRepository();
	for (const name of ["a", "b"]) commit(name);
	await expect(apply("main", { branch: "mian" })).rejects.toThrow('git knows no "mian"');
	await expect(apply("main", { branch: "--all" })).rejects.toThrow('git knows no "--all"');
	await expect(apply("main", { brnch: "main" })).rejects.toThrow("branch is required");
	await apply("main", { branch: "main", since: "main~1" });
	await host();
	expect(await look()).toEqual(["b"]);
	await apply("main", { branch: "main", since: "main~2", task: "Look harder." });
	expect(await look()).toEqual(["a"]);
});

it("reviews only what a push brings when its author had merged the branch first", async () => {
	const { apply, host, git, commit, look } = await useRepository();
	await apply("main", { branch: "main" });
	await host();
	git("branch", "theirs");
	commit("a");
	expect(await look()).toEqual(["a"]);
	git("switch", "theirs");
	commit("b");
	git("merge", "main");
	git("switch", "main");
	git("merge", "--ff-only", "theirs");
	expect(await look()).toEqual(["b"]);
});

it("knows a change that comes back after a force push, but not one that differs by a space", async () => {
	const { apply, host, git, commit, look } = await useRepository();
	await apply("main", { branch: "main" });
	await host();
	commit("a", "pass");
	expect(await look()).toEqual(["a"]);
	git("reset", "--hard", "HEAD~1");
	commit("b");
	expect(await look()).toEqual(["b"]);
	commit("a", "pass");
	expect(await look()).toEqual([]);
	commit("a", "  pass", "--amend");
	expect(await look()).toEqual(["a"]);
});

it("pays for no commit that a force push took away while it waited", async () => {
	const { apply, host, git, commit, look, pass, reviewed } = await useRepository();
	await apply("main", { branch: "main" });
	for (const name of ["slow", "dropped", "kept"]) commit(name);
	await host();
	await expect.poll(() => reviewed).toEqual(["slow"]);
	git("rebase", "--onto", "HEAD~2", "HEAD~1");
	await pass(1000);
	expect(await look()).toEqual(["slow", "kept"]);
});
