import { readFileSync, realpathSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { Store, StoreError } from "@piw/store-sqlite";
import { describe, expect, it, vi } from "vitest";
import {
	chain,
	never,
	openEngine,
	progress,
	scratchStore,
	virtualEngine,
} from "../engine.fixture.ts";
import { action, compute } from "../index.ts";
import { add, manualWork, program } from "../kernel/plan.fixture.ts";
import { SOAK, seeded } from "./workloads.fixture.ts";

const storePackage = realpathSync(
	join(import.meta.dirname, "../../node_modules/@piw/store-sqlite"),
);
const Database = createRequire(join(storePackage, "package.json"))("better-sqlite3");
const HOUR_MS = 3_600_000;

describe("a full disk", () => {
	const PAID = "paid ".repeat(50_000);

	/** SQLite's page limit makes it fail just as it does when the disk has no room. */
	async function fillDisk() {
		const storePath = scratchStore();
		const made = virtualEngine({ storePath });
		const work = manualWork();
		const plan = program({
			width: 2,
			start: () => ["a", "b", "c"].map((key) => add(key)),
			execute: work.execute,
		});
		const spy = vi.spyOn(Database.prototype, "prepare");
		const handle = await made.engine.start(plan);
		const db = spy.mock.contexts.at(-1);
		spy.mockRestore();
		db.pragma("max_page_count = 1");
		work.finish("a", PAID);
		await made.clock.advance(0);
		return {
			...made,
			...handle,
			storePath,
			work,
			plan,
			freeSpace: () => db.pragma("max_page_count = 1000000"),
		};
	}

	it("says so, starts nothing, and saves the results in order once there is room", async () => {
		const { clock, engine, runId, done, work, freeSpace } = await fillDisk();
		work.finish("b");
		await clock.advance(120_000);
		expect(engine.runs.view(runId)).toMatchObject({
			status: "running",
			pausing: { code: "disk_full" },
		});
		expect(work.started).toEqual(["a", "b"]);
		freeSpace();
		await clock.advance(1_000);
		expect(engine.runs.view(runId).pausing).toBeUndefined();
		work.finish("c");
		expect((await done).view.finalOutput).toEqual({ a: PAID, b: "b", c: "c" });
		expect(engine.runs.events(runId).map(({ seq }) => seq)).toEqual([1, 2, 3, 4, 5, 6, 7, 8]);
	});

	it("gives up after five minutes with a clear message, and leaves the run resumable", async () => {
		const { clock, engine, runId, done, work, plan, freeSpace } = await fillDisk();
		await expect(clock.runUntil(done)).rejects.toMatchObject({
			code: "disk_full",
			message: expect.stringContaining("free some space"),
		});
		expect(work.attempt("b").signal.aborted).toBe(true);
		expect([engine.runs.summary(runId).status, engine.checkIntegrity()]).toEqual([
			"interrupted",
			[],
		]);
		freeSpace();
		await engine.resume(runId, plan);
		expect(work.started).toEqual(["a", "b", "a", "b"]);
	});

	it("does not keep an engine from closing", async () => {
		const { clock, engine, done } = await fillDisk();
		const closed = engine.close();
		await clock.advance(1_000);
		await closed;
		await expect(done).rejects.toMatchObject({ code: "disk_full" });
	});
});

it("keeps a result while another process holds the store's lock for minutes", async () => {
	const { engine, finish } = virtualEngine();
	const work = manualWork();
	const handle = await engine.start(program({ start: () => [add("a")], execute: work.execute }));
	const busy = new StoreError("busy", "The store is held by another process.");
	const spy = vi
		.spyOn(Store.prototype, "commit")
		.mockRejectedValueOnce(busy)
		.mockRejectedValueOnce(busy);
	work.finish("a");
	const { view } = await finish(handle).finally(() => spy.mockRestore());
	expect(view).toMatchObject({ status: "completed", tasks: [{ attempts: 1 }] });
});

describe("a store that cannot be trusted", () => {
	const workflow = chain({ a: compute({ run: () => "x".repeat(20_000) }) });

	async function storedRun() {
		const storePath = scratchStore();
		const engine = openEngine({ storePath });
		const { runId } = await engine.run(workflow);
		await engine.close();
		return { storePath, runId, bytes: readFileSync(storePath) };
	}

	it("is called damaged, or still works, whichever page is overwritten", async () => {
		const { runId, bytes } = await storedRun();
		const outcomes = new Set();
		for (let page = 0; page * 4_096 < bytes.length; page += SOAK ? 1 : 4) {
			const { storePath } = await storedRun();
			writeFileSync(storePath, Buffer.from(bytes).fill(0xa5, page * 4_096, (page + 1) * 4_096));
			const engine = openEngine({ storePath });
			const use = async () => {
				engine.runs.view(runId);
				return (await engine.run(workflow)).view.status;
			};
			outcomes.add(await use().catch((error) => error.code ?? error));
		}
		expect(outcomes).toEqual(new Set(["completed", "damaged"]));
	});

	it("is refused, untouched, when a newer release wrote it", async () => {
		const { storePath } = await storedRun();
		const db = new Database(storePath);
		db.pragma("user_version = 999");
		db.close();
		const before = readFileSync(storePath);
		await expect(openEngine({ storePath }).run(workflow)).rejects.toThrow("Update piw");
		expect(readFileSync(storePath).equals(before)).toBe(true);
	});
});

describe("a clock that jumps", () => {
	it("neither fires a timeout early nor holds it back", async () => {
		const random = seeded(5);
		const { clock, engine } = virtualEngine();
		const jumps = SOAK ? 2_000 : 20;
		let context = null;
		const run = (given) => {
			context = given;
			return never();
		};
		const { runId, done } = await engine.start(
			chain({ a: action({ timeoutMs: jumps * 100, run }) }),
		);
		for (let jump = 0; jump < jumps; jump++) {
			await clock.jump((random(49) - 24) * HOUR_MS);
			await context.publishUpdate(progress(jump, jumps));
			const {
				status,
				progress: [{ remainingMedianMs = 0 }],
			} = engine.runs.view(runId);
			expect([status, remainingMedianMs >= 0]).toEqual(["running", true]);
			await clock.advance(100);
		}
		expect((await done).view.status).toBe("timed_out");
	});

	it("lets an owner that slept past its lease carry on, if nobody took its place", async () => {
		const storePath = scratchStore();
		const { clock, engine } = virtualEngine({ storePath });
		const work = manualWork();
		const plan = program({ start: () => [add("a", { timeoutMs: 60_000 })], execute: work.execute });
		const { runId, done } = await engine.start(plan);
		const { runs } = openEngine({ storePath, clock });
		const woken = clock.jump(8 * HOUR_MS);
		expect(runs.summary(runId).status).toBe("interrupted");
		await expect(engine.resume(runId, plan)).rejects.toMatchObject({ code: "claimed" });
		await woken;
		await expect.poll(() => runs.summary(runId).status).toBe("running");
		work.finish("a");
		expect((await done).view).toMatchObject({ status: "completed", tasks: [{ attempts: 1 }] });
	});
});
