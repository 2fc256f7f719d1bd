import { rmSync } from "node:fs";
import { dirname } from "node:path";
import { expect, it } from "vitest";
import { scratchStore } from "../engine.fixture.ts";
import { createScriptedWorker, createVirtualClock, WorkflowEngine } from "../index.ts";
import { armCrash, carryOn } from "./crash.fixture.ts";
import {
	randomGraph,
	randomPlan,
	repeatWatch,
	resultsOf,
	SOAK,
	seeded,
} from "./workloads.fixture.ts";

const DISTURBANCES = 10;

/** One store, and a line of owners. Each has its own clock, so that one can be left frozen. */
class World {
	storePath = scratchStore();
	owners = [];
	watch = repeatWatch();

	constructor(random, modelFails) {
		this.random = random;
		this.worker = createScriptedWorker(({ text, step }) => {
			const kind = modelFails && ["throttled", "transient", "quota"][random(20)];
			if (kind) return { failure: { kind, message: kind } };
			return { text, submit: step && text.split("\n")[0], usage: { tokens: 1, costUsd: 0.01 } };
		});
		this.replaceOwner();
	}

	get owner() {
		return this.owners.at(-1);
	}

	/** The new owner's clock is past any lease. */
	replaceOwner() {
		const clock = createVirtualClock((this.owner?.clock.now() ?? 0) + 60_000);
		const engine = new WorkflowEngine({ storePath: this.storePath, clock, worker: this.worker });
		const owner = { clock, engine, events: [] };
		engine.subscribe((event) => owner.events.push(event));
		this.owners.push(owner);
	}

	work = (task) => {
		this.watch.saw(this.owner.engine.runs, task);
		return this.owner.clock.sleep(this.random(40));
	};

	/** Only the runs of a live owner read as running, and every other says why it does not. */
	checkStatus(live) {
		const { runs } = this.owner.engine;
		for (const { runId } of runs.list()) {
			const { status, reason, counts, tasks } = runs.view(runId);
			const count = (wanted) =>
				tasks.filter((task) => !task.structural && task.status === wanted).length;
			if (!live) expect(status).not.toBe("running");
			expect(status, reason?.message).not.toBe("failed");
			expect(reason === undefined).toBe(status === "running" || status === "completed");
			expect([counts.running, counts.completed]).toEqual([count("running"), count("completed")]);
		}
	}

	async disturb(workflow, { runId, done }) {
		const { clock, engine, events } = this.owner;
		let stopped = false;
		const settled = done
			.catch(() => {})
			.then(() => {
				stopped = true;
			});
		const tolerate = (error) => expect(error.code).toBe("wrong_status");
		await clock.advance(this.random(60));
		this.checkStatus(!stopped);
		if (stopped) return;
		const choice = this.random(6);
		if (choice === 0) await engine.stop(runId).catch(tolerate);
		if (choice === 1 || choice === 2) await engine.pause(runId).catch(tolerate);
		if (choice === 2) {
			await clock.advance(this.random(20));
			const resumed = stopped ? undefined : await engine.resume(runId, workflow).catch(tolerate);
			if (resumed) await clock.runUntil(resumed.done);
		}
		if (choice === 3) {
			await engine.close();
			this.replaceOwner();
		}
		if (choice === 4) {
			const crash = armCrash(1 + this.random(3), this.random(2) ? "before" : "after");
			await clock.runUntil(settled).finally(crash.disarm);
			this.replaceOwner();
		}
		if (choice === 5) {
			this.replaceOwner();
			this.checkStatus(false);
			await this.owner.engine.stop(runId);
			const written = events.length;
			await clock.advance(100);
			await engine.close();
			expect(events.slice(written)).toEqual([]);
		}
		await clock.runUntil(settled);
		this.checkStatus(false);
	}

	async run(workflow, disturbances) {
		try {
			for (let round = 0; ; round++) {
				expect(round).toBeLessThan(200);
				const handle = await carryOn(this.owner.engine, workflow, {}, { conversationId: "c" });
				if (!handle) break;
				if (round < disturbances) await this.disturb(workflow, handle);
				else await this.owner.clock.runUntil(handle.done);
			}
			const { runs } = this.owner.engine;
			const stored = new Map(runs.list().map(({ runId }) => [runId, runs.events(runId)]));
			const heard = this.owners.flatMap(({ events }) => events);
			expect(heard.map(({ runId, seq }) => stored.get(runId)[seq - 1])).toEqual(heard);
			expect(this.watch.faults).toEqual([]);
			this.checkStatus(false);
			return resultsOf(this.owner.engine);
		} finally {
			for (const { engine } of this.owners) await engine.close();
			rmSync(dirname(this.storePath), { recursive: true, force: true });
		}
	}
}

const seeds = Array.from({ length: SOAK ? 500 : 10 }, (_, index) => index + 1);

it.for(seeds)("loses nothing, repeats nothing and tells the truth under seed %i", async (seed) => {
	const live = (disturbances) => {
		const world = new World(seeded(seed + 1_000), disturbances > 0);
		const shape = seeded(seed);
		const workload = seed % 2 ? randomGraph : randomPlan;
		return world.run(workload(shape, 3 + shape(10), world.work), disturbances);
	};
	expect(await live(DISTURBANCES)).toEqual(await live(0));
});
