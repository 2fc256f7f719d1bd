import { describe, expect, it } from "vitest";
import {
	chain,
	eventTypes,
	never,
	openEngine,
	progress,
	scratchStore,
	virtualEngine,
} from "../engine.fixture.ts";
import { action, agent, compute, createScriptedWorker } from "../index.ts";

const SECRET = "hunter2";
const note = (key = "k", data = { secret: SECRET }) => ({ type: "note", key, data });

/** Starts an action that never ends, and hands its context out. */
async function openAction(options = {}, node = {}) {
	const { clock, engine } = virtualEngine(options);
	let context = null;
	const run = (given) => {
		context = given;
		return never();
	};
	const workflow = chain({ work: action({ timeoutMs: null, ...node, run }) });
	const { runId, done } = await engine.start(workflow);
	const published = (reader = engine) =>
		eventTypes(reader, runId).filter((type) => type === "update_published").length;
	const refuses = async (publish, code, rule) => {
		const before = published();
		const error = await publish().catch((error) => error);
		expect(error).toMatchObject({ code, message: expect.stringMatching(rule) });
		expect(error.message).not.toContain(SECRET);
		await clock.advance(0);
		expect(published()).toBe(before);
	};
	return {
		clock,
		engine,
		runId,
		done,
		workflow,
		context,
		published,
		refuses,
		current: () => context,
	};
}

describe("a rejected update names its field and rule, echoes nothing and leaves no event", () => {
	const cyclic = { secret: SECRET };
	cyclic.self = cyclic;
	const bad = (fields) => ({
		...progress(1),
		data: { ...progress(1).data, label: SECRET, ...fields },
	});

	it.each([
		["a type in capitals", { ...note(), type: `X${SECRET}` }, /^update\.type must/],
		["a type that is too long", { ...note(), type: "a".repeat(65) }, /^update\.type must/],
		["a key with a space", note(`a ${SECRET}`), /^update\.key must/],
		["an empty key", note(""), /^update\.key must/],
		["a field that the runtime owns", { ...note(), seq: 1 }, /seq/],
		["null data", note("k", null), /^data must/],
		["an array as data", note("k", [SECRET]), /^data must/],
		["a Date in the data", note("k", { secret: SECRET, at: new Date() }), /^data\.at must/],
		["NaN in the data", note("k", { secret: SECRET, n: Number.NaN }), /^data\.n must/],
		["cyclic data", note("k", cyclic), /^data\.self/],
		["a total below completed", bad({ completed: 5, total: 4 }), /^data\.total must be at least/],
		["an unknown status", bad({ status: SECRET }), /^data\.status must/],
		[
			"a time that is not RFC 3339",
			bad({ sourceUpdatedAt: SECRET }),
			/^data\.sourceUpdatedAt must/,
		],
		["an unknown progress field", bad({ extra: SECRET }), /extra/],
	])("for %s", async (_what, update, rule) => {
		const { context, refuses } = await openAction();
		await refuses(() => context.publishUpdate(update), "invalid_update", rule);
	});

	it("for data of one byte more than 64 KiB", async () => {
		const { context, refuses } = await openAction();
		const sized = (bytes) => note("k", { s: `é${SECRET}`.padEnd(bytes - 9, "x") });
		await context.publishUpdate(sized(65_536));
		await refuses(() => context.publishUpdate(sized(65_537)), "update_too_large", /^data must/);
	});

	it("for a 1,025th key, while the others can still be replaced", async () => {
		const { clock, context, refuses } = await openAction();
		for (let batch = 0; batch < 16; batch++) {
			await Promise.all(
				Array.from({ length: 64 }, (_, n) => context.publishUpdate(note(`k${batch}-${n}`))),
			);
			await clock.advance(5_000);
		}
		await refuses(() => context.publishUpdate(note("more")), "too_many_keys", /key.*1,?024/);
		await context.publishUpdate(note("k0-0"));
	});

	it("for the 101st of a burst, and then for more than 20 a second", async () => {
		const { clock, context, refuses } = await openAction();
		const burst = (length) =>
			Promise.all(Array.from({ length }, () => context.publishUpdate(note())));
		await refuses(() => context.publishUpdate(note("")), "invalid_update", /key/);
		await burst(100);
		await refuses(() => burst(1), "rate_limited", /rate must stay within 20 a second/);
		await clock.advance(1_000);
		await burst(20);
		await refuses(() => burst(1), "rate_limited", /rate/);
	});

	it("for an attempt that is unknown", async () => {
		const { engine, runId, refuses } = await openAction();
		await refuses(
			() => engine.publishUpdate(runId, "other", note()),
			"inactive_attempt",
			/^attempt must/,
		);
	});

	it("after a timeout", async () => {
		const { clock, context, refuses } = await openAction({}, { timeoutMs: 10 });
		await clock.advance(10);
		await refuses(() => context.publishUpdate(note()), "inactive_attempt", /^attempt must/);
	});

	it.each(["cancel", "stop", "park"])("after %s", async (control) => {
		const { engine, runId, context, refuses } = await openAction();
		await engine[control](runId);
		await refuses(() => context.publishUpdate(note()), "inactive_attempt", /^attempt must/);
	});

	it("from an engine that does not own the run", async () => {
		const storePath = scratchStore();
		const { clock, runId, context, refuses } = await openAction({ storePath });
		const publish = () =>
			openEngine({ storePath, clock }).publishUpdate(runId, context.state.currentAttemptId, note());
		await refuses(publish, "inactive_attempt", /running here/);
	});

	it("from an owner that was replaced", async () => {
		const storePath = scratchStore();
		const { clock, runId, done, workflow, context, refuses } = await openAction({ storePath });
		const later = virtualEngine({ storePath });
		await later.clock.jump(31_000);
		await later.engine.resume(runId, workflow);
		await refuses(() => context.publishUpdate(note()), "claim_lost", /no longer owns/);
		await expect(clock.runUntil(done)).rejects.toMatchObject({ code: "claim_lost" });
		expect(context.signal.aborted).toBe(true);
	});
});

describe("an accepted update", () => {
	it("is on disk, as it was at the call, when its receipt arrives", async () => {
		const storePath = scratchStore();
		const { runId, context } = await openAction({ storePath });
		const data = { n: 1 };
		const published = context.publishUpdate(note("k", data));
		data.n = 2;
		const { updateId, seq, at } = await published;
		expect(openEngine({ storePath }).runs.events(runId).at(-1)).toMatchObject({
			seq,
			at,
			scope: "node",
			type: "update_published",
			nodeId: "work",
			attemptId: context.state.currentAttemptId,
			payload: { updateId, type: "note", key: "k", data: { n: 1 } },
		});
	});

	it("replaces its key's record without merging, and stays in the history", async () => {
		const { engine, runId, context } = await openAction();
		for (const update of [note("a", { x: 1 }), note("b", {}), note("a", { y: 2 })])
			await context.publishUpdate(update);
		const { updates, outputs } = engine.runs.state(runId);
		expect(updates.map(({ key, data }) => [key, data])).toEqual([
			["b", {}],
			["a", { y: 2 }],
		]);
		expect([context.state.updates, outputs]).toEqual([updates, {}]);
		expect(engine.runs.updateHistory(runId, "note", "a").map(({ data }) => data)).toEqual([
			{ x: 1 },
			{ y: 2 },
		]);
	});

	it("keeps feeding one estimate across a resume, under the new attempt's id", async () => {
		const { clock, engine, runId, workflow, context, current } = await openAction();
		await context.publishUpdate(progress(10));
		await engine.park(runId);
		await clock.advance(10_000);
		await engine.resume(runId, workflow);
		await current().publishUpdate(progress(20));
		expect(engine.runs.view(runId).progress).toMatchObject([{ remainingMedianMs: 80_000 }]);
		expect(
			new Set(engine.runs.updateHistory(runId, "progress", "overall").map((u) => u.attemptId)).size,
		).toBe(2);
	});

	it("gives its first receipt to a repeat, before, during and after the attempt's end", async () => {
		const { engine, runId, context, published } = await openAction();
		const attemptId = context.state.currentAttemptId;
		const publish = () =>
			engine.publishUpdate(runId, attemptId, note(), { idempotencyKey: "once" });
		const receipts = [...(await Promise.all([publish(), publish()])), await publish()];
		await engine.stop(runId);
		expect([...receipts, await publish()]).toEqual(Array(4).fill(receipts[0]));
		expect(published()).toBe(1);
	});
});

describe("publishers", () => {
	it("answers an agent's repeated tool call once, and its wrong ones with errors", async () => {
		const results = [];
		const worker = createScriptedWorker(async ({ step, callTool }) => {
			const call = {
				action: "update",
				step: "ask",
				attempt: step.contract.attemptId,
				update: note(),
			};
			for (const [fields, id] of [
				[{}, "call_1"],
				[{}, "call_1"],
				[{ update: note("other") }, "call_1"],
				[{ step: SECRET }],
				[{ attempt: SECRET }],
				[{ output: SECRET }],
				[{ update: note("") }],
			]) {
				results.push(await callTool("workflow", { ...call, ...fields }, id));
			}
			return { submit: 1 };
		});
		const engine = openEngine({ worker });
		const { runId } = await engine.run(chain({ ask: agent({ prompt: () => "Go" }) }));
		expect(results[1]).toEqual(results[0]);
		expect(
			results.slice(3).map(({ isError, text }) => isError && text.split(" ", 2).join(" ")),
		).toEqual(["step must", "attempt must", "update takes", "update.key must"]);
		expect(JSON.stringify(results)).not.toContain(SECRET);
		expect(eventTypes(engine, runId).filter((type) => type === "update_published")).toHaveLength(2);
	});

	it("fails an action on a rejection only if it awaits it and does not catch it", async () => {
		const { view } = await openEngine().run(
			chain({
				pure: compute({ run: (c) => "publishUpdate" in c }),
				ignores: action({ run: (c) => void c.publishUpdate(note("")) }),
				catches: action({ run: (c) => c.publishUpdate(note("")).catch(() => "caught") }),
				throws: action({ run: (c) => (c.outputs.pure ? null : c.publishUpdate(note(""))) }),
			}),
		);
		expect(view.reason.message).toMatch(/^throws failed: update\.key must/);
	});
});
