import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Store } from "@piw/store-sqlite";
import { expect, vi } from "vitest";
import { createVirtualClock, WorkflowEngine } from "../index.ts";

const PAST_THE_LEASE_MS = 31_000;

/**
 * Kills the store that makes the Nth commit, just `before` or `after` it lands. Like a dead
 * process, that store writes nothing more and does not give up its claims.
 */
export function armCrash(nth, when) {
	let count = 0;
	let dead = null;
	const crash = new Error("Simulated crash");
	const spies = ["create", "commit", "claim", "release"].map((method) => {
		const real = Store.prototype[method];
		return vi.spyOn(Store.prototype, method).mockImplementation(async function (...args) {
			if (this === dead) throw crash;
			if (method !== "create" && method !== "commit") return real.apply(this, args);
			const [target, build, ...rest] = args;
			let fatal = false;
			const dyingBuild = () => {
				if (this === dead) throw crash;
				const changes = build();
				fatal = ++count === nth;
				if (fatal) {
					dead = this;
					this.outbox.post = () => Promise.reject(crash);
				}
				if (fatal && when === "before") throw crash;
				return changes;
			};
			const result = await real.call(this, target, dyingBuild, ...rest);
			if (this === dead) throw crash;
			return result;
		});
	});
	return {
		happened: () => dead !== null,
		disarm() {
			for (const spy of spies) spy.mockRestore();
		},
	};
}

/**
 * Runs a scenario undisturbed, and then once for each side of each of its commits, with a crash
 * there. Every outcome must equal the undisturbed one. Resolves to the number of crashes.
 *
 * `prepare({folder, clock})` is called for each try, and gives:
 * - `options`: for the engine;
 * - `drive(engine)`: brings the work to its end from whatever the store holds, which may be nothing;
 * - `outcome(engine)`: what to compare. It may make assertions of its own.
 *
 * The clock is virtual, and only moves past the dead owner's lease unless `drive` moves it.
 */
export async function crashAtEveryCommit(prepare) {
	const expected = (await attempt(prepare, 0, "before")).outcome;
	let crashes = 0;
	for (let nth = 1; ; nth++) {
		for (const when of ["before", "after"]) {
			const { crashed, outcome } = await attempt(prepare, nth, when);
			expect(outcome, `a crash ${when} commit ${nth}`).toEqual(expected);
			if (!crashed) return crashes;
			crashes++;
		}
	}
}

async function attempt(prepare, nth, when) {
	const folder = mkdtempSync(join(tmpdir(), "piw-crash-"));
	const clock = createVirtualClock();
	const { options, drive, outcome } = await prepare({ folder, clock });
	const storePath = join(folder, ".state", "state.sqlite");
	const open = () => new WorkflowEngine({ storePath, clock, cwd: folder, ...options });
	const crash = armCrash(nth, when);
	let engine = open();
	try {
		await drive(engine).catch((error) => {
			if (!crash.happened()) throw error;
		});
		if (crash.happened()) {
			await engine.close();
			await clock.jump(PAST_THE_LEASE_MS);
			engine = open();
			expect(engine.runs.list({ statuses: ["running"] })).toEqual([]);
			await drive(engine);
		}
		return { crashed: crash.happened(), outcome: await outcome(engine) };
	} finally {
		await engine.close();
		crash.disarm();
		rmSync(folder, { recursive: true, force: true });
	}
}

/** Starts, resumes or answers the store's latest run, as its status calls for. */
export function carryOn(engine, workflow, input = {}, options = {}) {
	if (engine.runs.list({ limit: 1 }).length === 0) return engine.start(workflow, input, options);
	const { runId, status } = engine.runs.summary(engine.runs.resolve("last"));
	if (status === "completed") return undefined;
	return status === "waiting"
		? engine.answer(runId, workflow, input)
		: engine.resume(runId, workflow);
}
