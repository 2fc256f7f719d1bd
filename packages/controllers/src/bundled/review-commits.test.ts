import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { oneStep, scratchFolder, useWorld } from "../hosting/hosting.fixture.ts";
import { reviewCommitsController } from "./review-commits.ts";

async function useRepository() {
	const cwd = scratchFolder();
	const flags = [
		"-c",
		"user.name=T",
		"-c",
		"user.email=t@example.com",
		"-c",
		"commit.gpgSign=false",
	];
	const git = (...args) =>
		execFileSync("git", [...flags, ...args], { cwd, encoding: "utf8", stdio: "pipe" }).trim();
	const commit = (name) => {
		writeFileSync(join(cwd, name), name);
		git("add", name);
		git("commit", "-m", name);
	};
	git("init", "-b", "main");
	commit("old");
	const reviewed = [];
	const review = oneStep("builtin:deep-review", ({ input }) => {
		const files = git("diff", "--name-only", input.base, input.head).replaceAll("\n", "+");
		reviewed.push(files);
		if (files === "bad") throw new Error("No answer.");
	});
	const controller = reviewCommitsController(cwd);
	const world = useWorld({ controller, workflows: [review], inMemory: true });
	/** Gives the reviews that the branch's new commits led to. */
	const look = async () => {
		await world.wake("main");
		const isDone = () => {
			const { status, nextReconcileAt } = world.get("main");
			const isLater = Date.parse(nextReconcileAt) > world.clock.now();
			return isLater && status.controllerStatus.waiting.length === 0;
		};
		await expect.poll(isDone, { interval: 10 }).toBe(true);
		return reviewed.splice(0);
	};
	return { ...world, git, commit, look };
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
