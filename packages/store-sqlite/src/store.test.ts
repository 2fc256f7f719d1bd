import { statSync } from "node:fs";
import { describe, expect, it, vi } from "vitest";
import {
	changes,
	createRun,
	event,
	LATER,
	LEASE,
	openRaw,
	openStore,
	scratchPath,
} from "./store.fixture.ts";

const seqs = (store, claim) => store.read.events(claim.id, 0, -1).map(({ seq }) => seq);

describe("a claim", () => {
	it("holds until its lease ends, and then its owner is fenced out", async () => {
		const store = openStore();
		const old = await createRun(store, "r");
		await expect(store.claim("r", LEASE)).rejects.toThrow(`process ${process.pid}`);
		const next = await store.claim("r", LATER);
		await expect(store.commit(old, changes({ events: [event(1)] }))).rejects.toMatchObject({
			code: "claim_lost",
		});
		await store.release(old);
		await store.commit(next, changes({ events: [event(2)] }));
		expect(seqs(store, next)).toEqual([2]);
	});

	it("must prove its revision, and cannot write once released", async () => {
		const store = openStore();
		const claim = await createRun(store, "r");
		const stale = { ...claim };
		await store.commit(claim, changes());
		await expect(store.commit(stale, changes())).rejects.toMatchObject({ code: "claim_lost" });
		await store.commit(claim, changes({ release: true }));
		await expect(store.commit(claim, changes())).rejects.toMatchObject({ code: "claim_lost" });
		expect((await store.claim("r", LEASE)).fence).toBe(2);
	});

	it("is not taken when `accept` refuses, or of a run that does not exist", async () => {
		const store = openStore();
		await createRun(store, "r");
		const refuse = () => {
			throw new Error("No");
		};
		await expect(store.claim("r", LATER, refuse)).rejects.toThrow("No");
		await expect(store.claim("other", LATER)).rejects.toMatchObject({ code: "run_not_found" });
		expect(store.read.run("r").fence).toBe(1);
	});

	it("of a deleted run cannot write into the run that follows it", async () => {
		const store = openStore();
		const old = await createRun(store, "r");
		await store.deleteRuns(["r"], LATER.now);
		await createRun(store, "next");
		await expect(store.commit(old, changes())).rejects.toMatchObject({ code: "claim_lost" });
	});

	it("passes from a waiting run to one continuation only", async () => {
		const store = openStore();
		await createRun(store, "r", changes({ release: true }, "waiting"));
		const results = await Promise.allSettled(
			["a", "b"].map((id) => createRun(store, id, changes(), "r")),
		);
		expect(results).toMatchObject([
			{ status: "fulfilled" },
			{ reason: { code: "already_continued" } },
		]);
		expect(store.read.runs()).toMatchObject([
			{ runId: "a" },
			{ status: "completed", continuedBy: "a" },
		]);
	});
});

describe("group commit", () => {
	it("lands the writes that are ready in one transaction, and undoes a failing one alone", async () => {
		const path = scratchPath();
		const store = openStore(path);
		const claims = await Promise.all(["a", "b", "c"].map((id) => createRun(store, id)));
		const before = store.version();
		const events = [[event(1)], [event(1), event(1)], [event(1)]];
		const results = await Promise.allSettled(
			claims.map((claim, n) => store.commit(claim, changes({ events: events[n] }))),
		);
		expect(results.map(({ status }) => status)).toEqual(["fulfilled", "rejected", "fulfilled"]);
		expect(store.version() - before).toBe(1);
		const other = openStore(path);
		expect(claims.map((claim) => seqs(other, claim))).toEqual([[1], [], [1]]);

		await expect(store.commit(claims[1], changes({ events: events[1] }))).rejects.toThrow();
		await store.commit(claims[1], changes({ events: [event(7)] }));
		expect(seqs(other, claims[1])).toEqual([7]);
	});

	it("waits for another writer with the event loop free, and builds its changes once", async () => {
		const path = scratchPath();
		const store = openStore(path);
		const claim = await createRun(store, "r");
		const raw = openRaw(path).exec("BEGIN IMMEDIATE");
		const build = vi.fn(changes({ events: [event(1)] }));
		const committed = store.commit(claim, build);
		for (let turn = 0; turn < 20; turn++) await new Promise((resolve) => setTimeout(resolve, 2));
		expect([build.mock.calls.length, seqs(store, claim)]).toEqual([0, []]);
		raw.exec("COMMIT");
		await committed;
		expect([build.mock.calls.length, seqs(store, claim)]).toEqual([1, [1]]);
	});

	it("rejects what is still waiting when the store closes", async () => {
		const store = openStore();
		const created = createRun(store, "r");
		store.close();
		await expect(created).rejects.toMatchObject({ code: "closed" });
		expect(() => store.read.runs()).toThrow("is closed");
	});
});

it("shows a snapshot one moment, and moves its version when another connection commits", async () => {
	const path = scratchPath();
	const store = openStore(path);
	await createRun(store, "r");
	const before = store.externalVersion();
	const statuses = store.read.snapshot(() => {
		const first = store.read.run("r").status;
		openRaw(path).exec("UPDATE runs SET status = 'failed'");
		return [first, store.read.run("r").status];
	});
	expect([...statuses, store.read.run("r").status]).toEqual(["running", "running", "failed"]);
	expect(store.externalVersion()).not.toBe(before);
});

it("stores a large text once, and drops it with the last run that uses it", async () => {
	const path = scratchPath();
	const store = openStore(path);
	const text = "é😀\0".repeat(5_000);
	const build = changes({
		release: true,
		journal: [text, "small"],
		documents: [{ name: "d", text }],
		events: [event(1)],
	});
	const [, b] = await Promise.all([createRun(store, "a", build), createRun(store, "b", build)]);
	const raw = openRaw(path);
	const count = (table) => raw.prepare(`SELECT count(*) FROM ${table}`).pluck().get();
	expect(count("blobs")).toBe(1);
	await store.deleteRuns(["a"], 0);
	expect([store.read.document(b.id, "d"), store.read.journal(b.id)]).toEqual([
		text,
		[text, "small"],
	]);
	await store.deleteRuns(["b"], 0);
	const tables = raw
		.prepare("SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%'")
		.pluck()
		.all();
	expect(tables.filter((table) => count(table) > 0)).toEqual([]);
});

it("gives a deleted run's space back, unless another run is under way", async () => {
	const path = scratchPath();
	const store = openStore(path);
	const bytes = () => statSync(path).size + statSync(`${path}-wal`).size;
	// The tables take room of their own, which grows with the schema.
	const empty = bytes();
	const large = (letter) => ({ documents: [{ name: "d", text: letter.repeat(1e6) }] });
	for (const id of ["a", "b", "c"]) {
		await createRun(store, id, changes({ ...large(id), release: true }));
	}
	const owned = await createRun(store, "owned");
	await store.deleteRuns(["a"], 0);
	expect(bytes()).toBeGreaterThan(3e6);

	await store.release(owned);
	await store.deleteRuns(["b"], 0);
	expect(bytes() - empty).toBeLessThan(1.05e6);
	expect(store.read.document(store.read.run("c").id, "d")).toBe("c".repeat(1e6));
	expect(store.checkIntegrity()).toEqual([]);
});

it("deletes no run if one of them is owned", async () => {
	const store = openStore();
	await createRun(store, "free", changes({ release: true }));
	await createRun(store, "owned");
	await expect(store.deleteRuns(["free", "owned"], 0)).rejects.toMatchObject({ code: "claimed" });
	expect(store.read.runs()).toHaveLength(2);
});

it("keeps requests until the owner has handled them, or is replaced", async () => {
	const store = openStore();
	const claim = await createRun(store, "r");
	await store.request("r", "pause");
	await store.request("r", "stop");
	await store.commit(
		claim,
		changes({ handledRequest: store.read.controlRequests(claim.id)[0].id }),
	);
	expect(store.read.controlRequests(claim.id)).toMatchObject([{ action: "stop" }]);
	await store.claim("r", LATER);
	expect(store.read.controlRequests(claim.id)).toEqual([]);
});

it("gives a conversation each message once, in order", async () => {
	const store = openStore();
	const message = (key, message) => ({ key, message, kind: "progress", createdAt: 0 });
	await createRun(store, "r", changes({ outbox: [message("b", "first"), message("a", "second")] }));
	await store.outbox.markDelivered([{ runId: "r", key: "b" }], 5);
	await store.outbox.post("r", message("b", "again"));
	await store.outbox.markDelivered([{ runId: "r", key: "b" }], 9);
	expect([store.outbox.pending("c"), store.outbox.pending("other")]).toMatchObject([
		[{ message: "second" }],
		[],
	]);
	expect(store.outbox.forRun("r")).toMatchObject([
		{ message: "first", deliveredAt: 5 },
		{ deliveredAt: null },
	]);
});
