import { once } from "node:events";
import { expect, it, onTestFinished, vi } from "vitest";
import { conditionTrue } from "../index.ts";
import { hostingOf } from "../internal.ts";
import { controllerOf, standIn, useWorld } from "./hosting.fixture.ts";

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
