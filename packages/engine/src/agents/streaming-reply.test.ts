import { readdirSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, it } from "vitest";
import { never, openEngine, scratchStore, until, virtualEngine } from "../engine.fixture.ts";
import { createScriptedWorker } from "../index.ts";
import { agents } from "../kernel/plan.fixture.ts";

it("hands a streaming reply to another engine only while that asks, and stores it once", async () => {
	const storePath = scratchStore();
	const folder = `${storePath}-drafts`;
	const reply = Promise.withResolvers();
	const worker = createScriptedWorker(() => reply.promise);
	const [owner, reader] = [openEngine({ storePath, worker }), openEngine({ storePath })];
	const { runId, done } = await owner.start(agents(1));
	await until(() => worker.requests.length > 0);
	const { stream } = worker.requests[0];
	const task = reader.runs.task(runId, "t0");
	writeFileSync(join(folder, "9-9-9"), "left by a dead owner");
	stream("Half");
	await until(() => readdirSync(folder).length === 0);
	expect(owner.runs.draft(runId, task)).toBe("Half");

	await until(() => reader.runs.draft(runId, task) === "Half");
	stream(" a loaf");
	await until(() => reader.runs.draft(runId, task) === "Half a loaf");
	utimesSync(join(folder, "1-1-1.watched"), 0, 0);
	await until(() => readdirSync(folder).length === 0);

	reply.resolve("Half a loaf.");
	await done;
	expect(owner.runs.draft(runId, task)).toBe("");
	expect(reader.runs.turns(runId, "t0").map(({ text }) => text)).toEqual(["t0", "Half a loaf."]);
	expect(reader.runs.task(runId, "t0").artifacts).toEqual({});
});

it("commits a sign of life now and then, and nothing for the text itself", async () => {
	const worker = createScriptedWorker(never);
	const { engine, clock } = virtualEngine({ worker });
	const { runId } = await engine.start(agents(1));
	await until(() => worker.requests.length > 0);
	const activity = () => engine.runs.task(runId, "t0").activity;
	worker.requests[0].stream("a");
	await until(() => activity()?.text === "writing");
	const [{ at }, version] = [activity(), engine.runs.version()];
	worker.requests[0].stream("b");
	await sleep(1_100);
	expect(engine.runs.version()).toBe(version);

	await clock.advance(15_000);
	worker.requests[0].stream("c");
	await until(() => activity().heardAt !== at);
	expect([activity().at, Date.parse(activity().heardAt)]).toEqual([at, Date.parse(at) + 15_000]);
});

it("shows the conversation of a worker that stores none, and never goes on from it", async () => {
	const histories = [];
	const worker = {
		name: "plain",
		check: async () => ({ model: "plain/model", priced: true }),
		open: async (_settings, host) => ({
			async send() {
				histories.push(host.history);
				for (const text of ["Looking.", "Found."]) {
					const permit = await host.admit();
					host.onText(text);
					permit.finish({ usage: { tokens: 5, costUsd: 0.1 } });
				}
				return histories.length === 1
					? { failure: { kind: "auth", message: "No key." } }
					: { text: "Found." };
			},
			abort() {},
			async close() {},
		}),
	};
	const engine = openEngine({ worker });
	const { runId } = await engine.run(agents(1));
	await (await engine.resume(runId, agents(1))).done;
	const attempt = [
		{ role: "user", text: "t0", opening: true },
		{ role: "assistant", text: "Looking.", usage: { costUsd: 0.1 } },
		{ role: "assistant", text: "Found.", usage: { costUsd: 0.1 } },
	];
	expect(engine.runs.turns(runId, "t0")).toMatchObject([...attempt.slice(0, 2), ...attempt]);
	expect(histories).toEqual([[], []]);
});
