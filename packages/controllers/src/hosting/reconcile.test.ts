import { once } from "node:events";
import { expect, it } from "vitest";
import { conditionFalse, conditionTrue } from "../index.ts";
import { useHosted } from "./hosting.fixture.ts";

it("raises the generation only when the spec changes, and the version with every write", async () => {
	const { apply, get } = await useHosted((ctx, { spec }) =>
		ctx.settled({ controllerStatus: spec }),
	);
	const numbers = () => {
		const { metadata, status } = get("a");
		return [metadata.generation, metadata.resourceVersion, status.observedGeneration];
	};
	await apply("a", { x: 1, y: 2 });
	expect(numbers()).toEqual([1, 2, 1]);
	await apply("a", { y: 2, x: 1 });
	expect(numbers()).toEqual([1, 4, 1]);
	await apply("a", { x: 3 });
	expect(numbers()).toEqual([2, 6, 2]);
	expect(get("a").status.controllerStatus).toEqual({ x: 3 });
});

it("moves a condition's time only with its status, and keeps what a patch leaves out", async () => {
	const patches = [
		{ conditions: [conditionFalse("Ready", "New"), conditionTrue("Seen", "Yes")], workflowRun: {} },
		{ conditions: [conditionFalse("Ready", "Later", "soon")] },
		{ conditions: [conditionTrue("Ready", "Done")], workflowRun: null },
	];
	const { apply, get, pass } = await useHosted((ctx) => ctx.requeueAfter(1000, patches.shift()));
	const at = (second) => `2026-01-01T00:00:0${second}.000Z`;
	await apply("a");
	await pass(1000);
	expect(get("a").status.workflowRun).toEqual({});
	expect(get("a").status.conditions[0]).toEqual({
		...{ type: "Ready", status: false, reason: "Later", message: "soon" },
		...{ observedGeneration: 1, lastTransitionTime: at(0) },
	});
	await pass(1000);
	expect(get("a").status).not.toHaveProperty("workflowRun");
	expect(get("a").status.conditions).toMatchObject([
		{ type: "Ready", status: true, lastTransitionTime: at(2) },
		{ type: "Seen", status: true, lastTransitionTime: at(0) },
	]);
});

it("queues a resource once for any number of wakes during its reconcile", async () => {
	const gate = Promise.withResolvers();
	const seen = [];
	const { apply, wake, pass, get } = await useHosted(async (ctx, { metadata }) => {
		seen.push(metadata.generation);
		await gate.promise;
		return ctx.settled();
	});
	await apply("a", 1);
	await apply("a", 2);
	await wake("a");
	await wake("a");
	expect(seen).toEqual([1]);
	gate.resolve();
	await pass(3_600_000);
	expect(seen).toEqual([1, 2]);
	expect(get("a").nextReconcileAt).toBeUndefined();
});

it("reconciles at most eight resources at once, and all in the end", async () => {
	const gate = Promise.withResolvers();
	let begun = 0;
	const { apply, pass } = await useHosted(async (ctx) => {
		begun++;
		await gate.promise;
		return ctx.settled();
	});
	for (let key = 0; key < 50; key++) await apply(`r${key}`);
	expect(begun).toBe(8);
	gate.resolve();
	await expect.poll(() => pass().then(() => begun)).toBe(50);
});

it("retries a throw after growing, jittered delays, and tells of it once", async () => {
	const times = [];
	const world = await useHosted((ctx) => {
		if (times.push(world.clock.now()) < 13) throw new Error("é".repeat(40_000));
		return ctx.settled();
	});
	await world.apply("a");
	expect(Buffer.byteLength(world.get("a").events[0].message)).toBe(64 * 1024);
	await world.pass(3_600_000);
	const shares = times.slice(1).map((at, n) => (at - times[n]) / Math.min(1000 * 2 ** n, 300_000));
	expect(shares.filter((share) => share >= 0.75 && share <= 1)).toHaveLength(12);
	expect(new Set(shares).size).toBeGreaterThan(6);
	expect(world.logged).toHaveLength(1);
	expect(world.get("a").error).toBeUndefined();
});

it("aborts at the timeout, and stores nothing of a late answer", async () => {
	const late = async (ctx) => {
		await once(ctx.signal, "abort");
		return ctx.settled({ controllerStatus: "late" });
	};
	const { apply, pass, get } = await useHosted(late, { timeoutMs: 500 });
	await apply("a");
	await pass(500);
	expect(get("a")).toMatchObject({
		error: "reconcile did not return within its timeoutMs of 500.",
		status: { observedGeneration: 0, controllerStatus: {} },
	});
});

it.each([
	[() => undefined, "must return ctx.settled()"],
	[(ctx) => ctx.requeueAfter(Number.NaN), "finite number"],
	[(ctx) => ctx.settled({ status: {} }), "status is not a known field"],
	[(ctx) => ctx.settled({ conditions: [{ type: "A", status: 1, reason: "r" }] }), "0.status must"],
	[(ctx) => ctx.settled({ controllerStatus: "x".repeat(2 ** 20) }), "the limit is 1 MiB"],
	[(ctx) => ctx.workflows.ensure({ workflow: "w" }), "requestKey is required"],
	[(ctx) => ctx.effects.ensure({ key: "k", kind: "k", apply() {} }), "observe is required"],
])("says what is wrong with %s", async (reconcile, message) => {
	const { apply, get } = await useHosted(reconcile);
	await apply("a");
	expect(get("a").error).toContain(message);
});

it("takes a spec of 1 MiB, and no more", async () => {
	const { apply, get } = await useHosted((ctx) => ctx.settled());
	await apply("a", "x".repeat(2 ** 20 - 2));
	await expect(apply("a", "x".repeat(2 ** 20 - 1))).rejects.toThrow("the limit is 1 MiB");
	expect(get("a").metadata.generation).toBe(1);
});

it("keeps a deleted resource until its controller has emptied its finalizers", async () => {
	let isClean = false;
	const { apply, remove, get, pass } = await useHosted((ctx, { metadata }) =>
		ctx.requeueAfter(1000, { finalizers: metadata.deletionTimestamp && isClean ? [] : ["keep"] }),
	);
	await apply("a");
	await apply("b");
	expect(await remove("a")).toBe(false);
	expect(get("a").metadata.deletionTimestamp).toBe("2026-01-01T00:00:00.000Z");
	await expect(apply("a")).rejects.toThrow("is being deleted");
	expect(await remove("b", true)).toBe(true);
	isClean = true;
	await pass(1000);
	expect([get("a"), get("b")]).toEqual([undefined, undefined]);
});

it("asks observe before it applies an effect again, and applies only what is not there", async () => {
	const calls = [];
	const answer = (verb, states) => () => {
		calls.push(verb);
		const state = states.shift();
		if (!state) throw new Error("The line dropped.");
		return { state, externalRef: "ref-1" };
	};
	const effect = {
		...{ key: "k", kind: "post", request: { a: 1 } },
		apply: answer("apply", [undefined, "indeterminate"]),
		observe: answer("observe", ["indeterminate", "not_applied", "applied"]),
	};
	const records = [];
	const { apply, pass } = await useHosted(async (ctx) => {
		records.push(await ctx.effects.ensure(effect));
		return ctx.requeueAfter(1000);
	});
	await apply("a");
	await pass(4000);
	expect(calls).toEqual(["apply", "observe", "observe", "apply", "observe"]);
	expect(records[0]).toEqual({ key: "k", state: "indeterminate", error: "The line dropped." });
	expect(records[4]).toEqual({ key: "k", state: "applied", externalRef: "ref-1" });
});

it("applies an effect once when it is asked for twice at a time, and holds its key to it", async () => {
	let applied = 0;
	const { apply, get } = await useHosted(async (ctx, { spec }) => {
		const effect = {
			...{ key: "k", kind: "post", request: spec },
			apply: () => ({ state: "rejected", error: `no ${++applied}` }),
			observe: () => ({ state: "not_applied" }),
		};
		const both = await Promise.all([ctx.effects.ensure(effect), ctx.effects.ensure(effect)]);
		return ctx.settled({ controllerStatus: both.map(({ error }) => error) });
	});
	await apply("a", { x: 1, y: 2 });
	await apply("a", { y: 2, x: 1 });
	expect(get("a").status.controllerStatus).toEqual(["no 1", "no 1"]);
	await apply("a", { x: 2 });
	expect(get("a").error).toContain('key "k" was already used with another request');
});
