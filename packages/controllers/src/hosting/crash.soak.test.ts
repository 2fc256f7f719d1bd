import { setTimeout as sleep } from "node:timers/promises";
import { Store } from "@piw/store-sqlite/internal";
import { expect, it, vi } from "vitest";
import { reviewCommitsController, scheduleController } from "../internal.ts";
import { controllerOf, oneStep, scratchRepository, standIn, useWorld } from "./hosting.fixture.ts";

const SOAK = process.env.PIW_SOAK === "1";
if (SOAK) vi.setConfig({ testTimeout: 3_600_000, hookTimeout: 600_000 });

/** Kills the store that makes the Nth write, just `before` or `after` it lands. */
function armCrash(store, nth, when) {
	const state = { count: 0, isDead: false };
	for (const method of ["create", "commit", "claim", "release", "transact"]) {
		store[method] = async (...args) => {
			const isFatal = !state.isDead && ++state.count === nth;
			if (isFatal && when === "after") await Store.prototype[method].apply(store, args);
			state.isDead ||= isFatal;
			if (state.isDead) throw new Error("Simulated crash");
			return Store.prototype[method].apply(store, args);
		};
	}
	return state;
}

/**
 * `prepare` gives a world, what to do in it before a host comes, and what must hold in the end. One
 * host after another dies, each at its own commit. Gives whether the last of them got that far.
 */
async function crashAt(prepare, crashes) {
	const { world, begin, isDone, verify } = prepare();
	const last = world.open();
	await begin(last);
	let crash = { isDead: false };
	for (const [index, [nth, when]] of crashes.entries()) {
		const [host, doomed] = [index === 0 ? world : world.open(), standIn()];
		crash = armCrash(host.shelf.store, nth, when);
		await host.host(doomed.identity);
		while (!crash.isDead && !(await isDone(last))) await host.pass(1_000);
		await Promise.all([host.close(), doomed.kill()]);
		await world.clock.jump(31_000);
	}
	await last.host();
	while (!(await isDone(last))) await last.pass(1_000);
	verify(last, `crashes at ${JSON.stringify(crashes)}`);
	await last.close();
	return crash.isDead;
}

/** With `depth` 2, the host that recovers dies at each of its commits too. Gives how many there are. */
async function crashAtEveryCommit(prepare, depth = SOAK ? 2 : 1, earlier = []) {
	for (let nth = 1; ; nth++) {
		for (const when of ["before", "after"]) {
			const crashes = [...earlier, [nth, when]];
			if (!(await crashAt(prepare, crashes))) return nth;
			if (depth > 1) await crashAtEveryCommit(prepare, depth - 1, crashes);
		}
	}
}

it("starts no run twice and applies no effect twice, after a crash at any commit", async () => {
	const commits = await crashAtEveryCommit(() => {
		const outside = [];
		const effect = (key) => ({
			...{ key, kind: "post", request: key },
			observe: () => ({ state: outside.includes(key) ? "applied" : "not_applied" }),
			apply: () => outside.push(key) && { state: "applied" },
		});
		async function reconcile(ctx, { metadata }) {
			if (metadata.deletionTimestamp) {
				await ctx.effects.ensure(effect("withdraw"));
				return ctx.settled({ finalizers: [] });
			}
			const run = await ctx.workflows.ensure({ requestKey: "build", workflow: "build" });
			if (run.state !== "succeeded") return ctx.settled({ workflowRun: run });
			await ctx.effects.ensure(effect("publish"));
			return ctx.settled({ finalizers: ["withdraw"] });
		}
		const workflows = [oneStep("build", () => "built")];
		return {
			world: useWorld({ controller: controllerOf(reconcile), workflows }),
			begin: (person) => person.apply("a"),
			async isDone(person) {
				const metadata = person.get("a")?.metadata;
				if (metadata?.finalizers.length && !metadata.deletionTimestamp) await person.remove("a");
				return !metadata;
			},
			verify({ engine }, label) {
				const statuses = engine.runs.list().map(({ status }) => status);
				expect([statuses, outside], label).toEqual([["completed"], ["publish", "withdraw"]]);
			},
		};
	});
	expect(commits).toBeGreaterThan(15);
});

it("runs a schedule's tick once, after a crash at any commit", async () => {
	const commits = await crashAtEveryCommit(() => {
		const world = useWorld({ controller: scheduleController, workflows: [oneStep("w", () => 1)] });
		const spec = { workflow: "w", every: "1h", timeZone: "UTC", since: "2025-12-31T12:00:00Z" };
		return {
			world,
			begin: (person) => person.apply("a", spec),
			isDone: ({ get }) =>
				get("a").lastRun?.status === "completed" && get("a").nextReconcileAt.includes("T01:00"),
			verify({ engine, get }, label) {
				expect(engine.runs.list(), label).toHaveLength(1);
				expect(get("a").status.conditions, label).toMatchObject([{ reason: "Started" }]);
			},
		};
	});
	expect(commits).toBeGreaterThan(6);
});

it.runIf(SOAK)("reviews each commit once, after a crash at any commit", async () => {
	const { cwd, git, commit } = scratchRepository();
	for (const name of ["a", "b", "c"]) commit(name);
	const tip = git("rev-parse", "main");
	const prepare = () => ({
		world: useWorld({
			controller: reviewCommitsController(cwd),
			workflows: [oneStep("builtin:deep-review", ({ input }) => input.head)],
		}),
		begin: (person) => person.apply("a", { branch: "main", since: "main~3" }),
		async isDone({ get }) {
			// The virtual clock does not wait for git.
			await sleep(10);
			const { done, current } = get("a").status.controllerStatus;
			return done === tip && !current;
		},
		verify({ engine: { runs } }, label) {
			const reviewed = runs.list().map(({ runId }) => runs.view(runId).finalOutput);
			expect(reviewed, label).toEqual(git("rev-list", "main~3..main").split("\n"));
		},
	});
	expect(await crashAtEveryCommit(prepare, 1)).toBeGreaterThan(15);
});
