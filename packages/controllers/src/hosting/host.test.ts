import { spawn } from "node:child_process";
import { once } from "node:events";
import { identify, Store } from "@piw/store-sqlite/internal";
import { expect, it, onTestFinished, vi } from "vitest";
import { conditionTrue } from "../index.ts";
import { hostingOf, scheduleController } from "../internal.ts";
import { controllerOf, oneStep, useWorld } from "./hosting.fixture.ts";

/** A process for a host to pass for. */
function standIn() {
	const child = spawn("sleep", ["600"]);
	onTestFinished(() => child.kill());
	const kill = () => child.kill() && once(child, "exit");
	return { pid: child.pid, identity: identify(child.pid), kill };
}

/** Makes a store's writes wait, as those of a suspended process do. Gives the way to go on. */
function suspend({ shelf: { store } }) {
	const gate = Promise.withResolvers();
	const { transact } = store;
	store.transact = (write) => gate.promise.then(() => transact.call(store, write));
	onTestFinished(gate.resolve);
	return gate.resolve;
}

it("hears of another connection's commit, and does not touch the store while idle", async () => {
	const world = useWorld({ controller: controllerOf((ctx) => ctx.settled()) });
	const other = world.open();
	await world.host();
	await other.apply("a");
	await expect.poll(() => other.get("a").status.observedGeneration).toBe(1);
	const reads = vi.spyOn(world.shelf.store.controllers, "queue");
	// Its own commits are heard too, and those looks must first die down.
	const isQuiet = async () => {
		reads.mockClear();
		await new Promise((resolve) => setTimeout(resolve, 250));
		return reads.mock.calls.length === 0;
	};
	await expect.poll(isQuiet).toBe(true);
	const version = other.shelf.store.version();
	await world.clock.advance(86_400_000);
	expect([reads.mock.calls.length, other.shelf.store.version()]).toEqual([0, version]);
});

it("has one owner through a long reconcile, and passes the work on when that one closes", async () => {
	const reasons = [];
	const reconcile = async (ctx) => {
		if (reasons.length === 0) await once(ctx.signal, "abort");
		reasons.push(ctx.signal.reason?.message);
		ctx.signal.throwIfAborted();
		return ctx.settled();
	};
	const world = useWorld({ controller: controllerOf(reconcile, { timeoutMs: 1e9 }) });
	const [first, second] = [standIn(), world.open()];
	expect(hostingOf(second.shelf)).toBeUndefined();
	await world.host(first.identity);
	await second.host();
	await world.apply("a");
	await second.pass(120_000);
	expect([reasons, hostingOf(second.shelf)]).toEqual([[], { pid: first.pid }]);
	await world.close();
	await second.pass();
	expect(reasons).toEqual(["The host of the controllers is closing.", undefined]);
	expect(second.get("a").events.map(({ type }) => type)).toEqual(["applied"]);
});

it("takes over from a suspended owner, but not the resource that it is in the middle of", async () => {
	const seen = { applied: [], aborted: [] };
	const inApply = Promise.withResolvers();
	const reconcile = async (ctx, { metadata: { key } }) => {
		ctx.signal.onabort = () => seen.aborted.push(ctx.signal.reason.code);
		await ctx.effects.ensure({
			...{ key: "k", kind: "post", request: null },
			observe: () => ({ state: seen.applied.includes(key) ? "applied" : "not_applied" }),
			async apply() {
				if (key === "a") await inApply.promise;
				seen.applied.push(key);
				return { state: "applied" };
			},
		});
		return ctx.settled({ conditions: [conditionTrue("Ready", "Done")] });
	};
	const world = useWorld({ controller: controllerOf(reconcile, { timeoutMs: 1e9 }) });
	const second = world.open();
	await world.host(standIn().identity);
	await world.apply("a");
	const goOn = suspend(world);
	await second.host();
	await second.apply("b");
	await second.pass(30_000);
	expect(seen.applied).toEqual([]);
	await second.pass(60_000);
	expect(seen.applied).toEqual(["b"]);
	goOn();
	await world.pass();
	expect(seen.aborted).toEqual(["claim_lost"]);
	inApply.resolve();
	await second.pass(2_000);
	expect(seen.applied).toEqual(["b", "a"]);
	expect(second.get("a").status.conditions).toMatchObject([{ status: true }]);
});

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

/** `prepare` gives a world, what to do in it before a host comes, and what must hold in the end. */
async function crashAtEveryCommit(prepare) {
	for (let nth = 1; ; nth++) {
		for (const when of ["before", "after"]) {
			const { world, begin, isDone, verify } = prepare();
			const [doomed, next] = [standIn(), world.open()];
			await begin(next);
			const crash = armCrash(world.shelf.store, nth, when);
			await world.host(doomed.identity);
			while (!crash.isDead && !(await isDone(next))) await world.pass(1_000);
			await Promise.all([world.close(), doomed.kill()]);
			await world.clock.jump(31_000);
			await next.host();
			while (!(await isDone(next))) await next.pass(1_000);
			verify(next, `a crash ${when} commit ${nth}`);
			await next.close();
			if (!crash.isDead) return nth;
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
