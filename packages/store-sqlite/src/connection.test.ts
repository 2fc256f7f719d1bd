import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, it } from "vitest";
import { Connection, migrate } from "./connection.ts";
import { MIGRATIONS } from "./migrations.ts";
import { changes, createRun, LEASE, openRaw, openStore, scratchPath } from "./store.fixture.ts";

const modeOf = (path) => (statSync(path).mode & 0o777).toString(8);
const NEXT = [...MIGRATIONS, "ALTER TABLE runs ADD COLUMN note TEXT DEFAULT 'new'"];

async function storeWithRun() {
	const path = scratchPath();
	const store = openStore(path);
	await createRun(store, "r");
	store.close();
	return path;
}

describe("a new store", () => {
	it("is private, hidden from git, and synced in full through a write-ahead log", () => {
		const path = scratchPath();
		const { db } = new Connection(path);
		const folder = dirname(path);
		expect(modeOf(folder)).toBe("700");
		expect(readdirSync(folder).map((name) => modeOf(join(folder, name)))).toEqual(
			Array(4).fill("600"),
		);
		expect(readFileSync(join(folder, ".gitignore"), "utf8")).toBe("*\n");
		expect(db.prepare("SELECT * FROM pragma_journal_mode, pragma_synchronous").all()).toEqual([
			{ journal_mode: "wal", synchronous: 2 },
		]);
		db.close();
	});

	it("leaves alone a folder that holds other things", () => {
		const folder = dirname(dirname(scratchPath()));
		writeFileSync(join(folder, "notes.txt"), "");
		openStore(join(folder, "state.sqlite"));
		expect([existsSync(join(folder, ".gitignore")), modeOf(join(folder, "state.sqlite"))]).toEqual([
			false,
			"600",
		]);
	});
});

describe("a migration", () => {
	it("runs once, and keeps the runs", async () => {
		const path = await storeWithRun();
		const db = openRaw(path);
		migrate(db, path, NEXT);
		migrate(db, path, NEXT);
		expect(db.prepare("SELECT run_id, note FROM runs").all()).toEqual([
			{ run_id: "r", note: "new" },
		]);
	});

	it("takes format 1 to format 2, where an unfinished task has no turns yet", async () => {
		const path = scratchPath();
		mkdirSync(dirname(path));
		const db = openRaw(path);
		migrate(db, path, MIGRATIONS.slice(0, 1));
		db.exec(`INSERT INTO runs (run_id, workflow, kind, dry_run, created_at, status, cost_usd)
				VALUES ('r', 'w', 'graph', 0, 0, 'running', 2);
			INSERT INTO tasks (run, number, key, group_id, structural, status, reused, attempts, tokens,
				cost_usd, data) VALUES (1, 1, 'a', 'g', 0, 'running', 0, 1, 9, 2, '"kept"')`);
		const store = openStore(path);
		expect(store.read.run("r")).toMatchObject({ costUsd: 2, hasEstimates: 0 });
		expect(store.read.task(1, "a")).toMatchObject({ data: '"kept"', thread: null, inFlight: null });

		const turn = {
			task: 1,
			attempt: 2,
			conversation: "#1",
			at: 0,
			turn: "é".repeat(9_000),
			data: "1",
		};
		await store.commit(await store.claim("r", LEASE), changes({ turns: [turn], release: true }));
		expect(store.read.turns(1, { task: 1, data: true })).toMatchObject([turn]);
		await store.deleteRuns(["r"], 0);
		expect(db.prepare("SELECT id FROM turns UNION SELECT hash FROM blobs").all()).toEqual([]);
	});

	it("that fails leaves the old format whole", async () => {
		const path = await storeWithRun();
		const db = openRaw(path);
		expect(() => migrate(db, path, [...NEXT, "NONSENSE"])).toThrow();
		expect(db.prepare("SELECT * FROM runs").get()).not.toHaveProperty("note");
		expect(openStore(path).read.runs()).toHaveLength(1);
	});
});

it.each([
	[
		"newer_schema",
		(path) => {
			const db = openRaw(path);
			migrate(db, path, NEXT);
			db.close();
		},
	],
	["not_a_store", (path) => openRaw(path).exec("CREATE TABLE notes (text)").close()],
	["damaged", (path) => writeFileSync(path, "Not a database. ".repeat(100))],
])("refuses a file as %s, and leaves it byte for byte", (code, write) => {
	const path = scratchPath();
	mkdirSync(dirname(path));
	write(path);
	const before = readFileSync(path);
	expect(() => openStore(path)).toThrow(
		expect.objectContaining({ code, message: expect.stringContaining(path) }),
	);
	expect([readFileSync(path).equals(before), readdirSync(dirname(path))]).toEqual([
		true,
		["state.sqlite"],
	]);
});

it.each(["DELETE FROM blobs", "UPDATE blobs SET text = text || 'x'"])(
	"says that a store is damaged after %s",
	async (damage) => {
		const path = scratchPath();
		const store = openStore(path);
		const text = "\ufeff\ud800 half a pair\r\n".repeat(1_000);
		const { id } = await createRun(store, "r", changes({ documents: [{ name: "d", text }] }));
		expect(store.read.document(id, "d")).toBe(text.toWellFormed());
		openRaw(path).exec(damage);
		expect(() => store.read.document(id, "d")).toThrow(
			expect.objectContaining({ code: "damaged" }),
		);
	},
);
