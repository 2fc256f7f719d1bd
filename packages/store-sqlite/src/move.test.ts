import { existsSync, readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { moveStore, Store } from "./internal.ts";
import {
	changes,
	createRun,
	event,
	LEASE,
	openRaw,
	openStore,
	scratchPath,
} from "./store.fixture.ts";

const long = (letter) => letter.repeat(9_000);

async function storeWith(runs, { release = true } = {}) {
	const path = scratchPath();
	const store = new Store(path);
	for (const [runId, text] of Object.entries(runs)) {
		const rows = {
			events: [event(1)],
			documents: [{ name: "d", text }],
			artifacts: [{ task: 1, chunk: runId }],
		};
		await createRun(store, runId, changes({ ...rows, release }));
	}
	store.close();
	return path;
}

const move = (from, to, moveRest = () => {}) => moveStore(from, { to: () => to, moveRest });

function contentsOf(path) {
	const { read } = openStore(path);
	return read
		.runs()
		.map(({ id, runId }) => [runId, read.document(id, "d"), read.artifactChunks(id, 1)]);
}

describe("moving a store", () => {
	it("adds its runs to those that are there, and replaces none", async () => {
		const to = await storeWith({ a: "mine" });
		const from = await storeWith({ b: long("b"), a: "theirs", c: "c" });
		expect([move(from, to), existsSync(from)]).toEqual([2, false]);
		expect(contentsOf(to)).toEqual([
			["c", "c", ["c"]],
			["b", long("b"), ["b"]],
			["a", "mine", ["a"]],
		]);
	});

	it("keeps the questions of both, whose ids are no numbers", async () => {
		const [from, to] = [await storeWith({ a: "a" }), await storeWith({ b: "b" })];
		openRaw(from).exec("INSERT INTO questions VALUES (1, 'q-a', 1, '{}', NULL)");
		openRaw(to).exec("INSERT INTO questions VALUES (1, 'q-b', 1, '{}', NULL)");
		move(from, to);
		expect(openRaw(to).prepare("SELECT run, id FROM questions").all()).toEqual([
			{ run: 1, id: "q-b" },
			{ run: 2, id: "q-a" },
		]);
	});

	it("brings no trigger, and no text under the hash of another", async () => {
		const [from, to] = [await storeWith({ a: long("a") }), scratchPath()];
		openRaw(from).exec(`UPDATE blobs SET text = '${long("x")}';
			CREATE TRIGGER t AFTER INSERT ON documents BEGIN UPDATE documents SET text = 'forged'; END`);
		move(from, to);
		const store = openStore(to);
		const documents = [{ name: "d", text: long("a") }];
		const { id } = await createRun(store, "new", changes({ documents }));
		expect(store.read.document(id, "d")).toBe(long("a"));
	});

	it("is refused while an owner lives, even one that has outslept its lease", async () => {
		const [from, to] = [await storeWith({ a: "a" }, { release: false }), scratchPath()];
		const before = readFileSync(from);
		expect(() => move(from, to)).toThrow(`process ${process.pid} is running a`);
		expect([readFileSync(from).equals(before), existsSync(to)]).toEqual([true, false]);
	});

	it("shuts out a process that still has the old one open, and is finished by the next try", async () => {
		const [from, to] = [await storeWith({ a: "a" }), scratchPath()];
		const idle = openStore(from);
		const fail = () => {
			throw new Error("Cut off.");
		};
		expect(() => move(from, to, fail)).toThrow("Cut off.");
		await expect(idle.claim("a", LEASE)).rejects.toThrow("has moved this store");
		await expect(createRun(idle, "b")).rejects.toThrow("has moved this store");
		expect([move(from, to), existsSync(from)]).toEqual([0, false]);
		expect(contentsOf(to)).toEqual([["a", "a", ["a"]]]);
	});

	it("leaves the old one usable when the new one cannot take its runs", async () => {
		const [from, to] = [await storeWith({ a: "a" }), await storeWith({})];
		openRaw(to).exec(
			"CREATE TRIGGER t BEFORE INSERT ON runs BEGIN SELECT RAISE(ABORT, 'No.'); END",
		);
		expect(() => move(from, to)).toThrow("No.");
		expect(openRaw(to).prepare("SELECT * FROM documents").all()).toEqual([]);
		await expect(openStore(from).claim("a", LEASE)).resolves.toMatchObject({ runId: "a" });
	});
});

it("reads a read-only store with what is still in its log, and knows when it is outdated", async () => {
	const path = await storeWith({ a: "a" });
	const closed = new Store(path, { readOnly: true });
	await createRun(openStore(path), "b");
	const open = new Store(path, { readOnly: true });
	expect([closed, open].map((store) => [store.read.runs().length, store.isOutdated()])).toEqual([
		[1, true],
		[2, false],
	]);
	await expect(createRun(open, "c")).rejects.toMatchObject({ code: "read_only" });
	for (const store of [closed, open]) store.close();
});
