import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { statuses, virtualEngine } from "../engine.fixture.ts";
import { createScriptedWorker, createVirtualClock } from "../index.ts";
import { agents } from "../kernel/plan.fixture.ts";
import { gateFor } from "./gate.ts";

const failure = (kind, retryAfterMs) => ({
	failure: { kind, message: `It said ${kind}`, retryAfterMs },
});

/** `times` holds the moment of each request, counted from the start. */
function provider(script) {
	const times = [];
	const worker = createScriptedWorker((request) => {
		times.push(made.clock.now() - startMs);
		return script(request, made.clock, times.length);
	});
	const made = virtualEngine({ worker });
	const startMs = made.clock.now();
	return { ...made, worker, times };
}

function limitedProvider(limit) {
	const server = { limit, busy: 0, refusals: 0, most: 0 };
	const made = provider(async (_request, clock, count) => {
		if (server.busy >= server.limit) {
			server.refusals++;
			await clock.sleep(20);
			return failure("throttled");
		}
		server.most = Math.max(server.most, ++server.busy);
		await clock.sleep(500 + ((count * 137) % 400));
		server.busy--;
		return "ok";
	});
	return { ...made, server };
}

describe("the provider's gate", () => {
	it("gets 60 tasks at a width of 16 through a limit of 4, with at most 30 refusals", async () => {
		const { engine, finish, server } = limitedProvider(4);
		const { view } = await finish(engine.start(agents(60)));
		expect(view).toMatchObject({ status: "completed", counts: { completed: 60 } });
		expect(view.tasks.every(({ attempts }) => attempts === 1)).toBe(true);
		expect(server.refusals).toBeLessThanOrEqual(30);
	});

	it("widens again once the provider has recovered", async () => {
		const { engine, finish, server } = limitedProvider(2);
		await finish(engine.start(agents(8)));
		server.limit = 99;
		await finish(engine.start(agents(100, { width: 8 })));
		expect(server.most).toBe(8);
	});

	it("does not hold this afternoon's run to this morning's limit", async () => {
		const { clock, engine, finish, server } = limitedProvider(1);
		await finish(engine.start(agents(2)));
		server.limit = 99;
		await clock.advance(600_000);
		await finish(engine.start(agents(16)));
		expect(server.most).toBe(16);
	});

	it("makes all runs on that provider honour Retry-After, and no others", async () => {
		const { clock, engine, finish, times, worker } = provider((_r, _c, count) =>
			count === 1 ? failure("throttled", 30_000) : "ok",
		);
		const first = await engine.start(agents(1));
		await clock.advance(1);
		const second = await engine.start(agents(1));
		await finish(engine.start(agents(1, { task: { model: "other/model" } })));
		await Promise.all([finish(first), second.done]);
		expect(times).toEqual([0, 1, 30_000, 30_000]);
		expect(worker.requests.map(({ turn }) => turn).sort()).toEqual([1, 1, 1, 2]);
	});

	it("does not count a cool-down against a task's timeout", async () => {
		const { engine, finish } = provider((_r, _c, count) =>
			count === 1 ? failure("throttled", 60_000) : "ok",
		);
		expect(
			(await finish(engine.start(agents(1, { task: { timeoutMs: 5_000 } })))).view.status,
		).toBe("completed");
	});

	it.each(["throttled", "transient"])(
		"does not stretch a %s wait when the clock is set back",
		async (kind) => {
			const { clock, engine, times } = provider((_r, _c, count) =>
				count === 1 ? failure(kind) : "ok",
			);
			await engine.start(agents(1));
			await clock.advance(0);
			await clock.jump(-3_600_000);
			await clock.advance(2_000);
			expect(times).toHaveLength(2);
		},
	);

	it.each([
		["refuses for minutes on end", failure("throttled"), 13],
		["asks for an hour's wait", failure("throttled", 3_600_000), 1],
		["is down for an hour", failure("transient", 3_600_000), 1],
	])("pauses the run when the provider %s", async (_what, reply, requests) => {
		const { engine, finish, times } = provider(() => reply);
		expect((await finish(engine.start(agents(1)))).view).toMatchObject({
			status: "paused",
			reason: { code: "throttled" },
		});
		expect(times).toHaveLength(requests);
	});

	it("gives the places of stopped tasks back", async () => {
		const { clock, engine, finish, server } = limitedProvider(1);
		const { runId } = await engine.start(agents(4));
		await clock.advance(1_100);
		await engine.stop(runId);
		server.limit = 99;
		expect((await finish(engine.resume(runId, agents(4)))).view.status).toBe("completed");
	});
});

describe("a model's failure", () => {
	it.each(["quota", "auth"])("of kind %s pauses the run once and fails no task", async (kind) => {
		let broken = true;
		const { engine, finish, times } = provider(() => (broken ? failure(kind) : "ok"));
		const plan = agents(20, { width: 4 });
		const { runId, view } = await finish(engine.start(plan));
		expect(view).toMatchObject({
			status: "paused",
			reason: { code: kind, message: `scripted/model: It said ${kind}` },
			counts: { failed: 0 },
		});
		expect(times.length).toBeLessThanOrEqual(4);
		expect(engine.runs.events(runId).filter(({ type }) => type === "run_paused")).toHaveLength(1);
		broken = false;
		expect((await finish(engine.resume(runId, plan))).view.counts.completed).toBe(20);
	});

	it("is retried by a resume that comes while other tasks still run", async () => {
		const { clock, engine, finish } = provider((_request, clock, count) =>
			count === 2 ? failure("quota") : clock.sleep(1_000).then(() => "ok"),
		);
		const { runId } = await engine.start(agents(2));
		await clock.advance(10);
		const { view } = await finish(engine.resume(runId, agents(2)));
		expect([view.status, statuses(view)]).toEqual([
			"completed",
			{ t0: "completed", t1: "completed" },
		]);
	});

	it("is retried five times with back-off if transient, and never if fatal", async () => {
		const transient = provider(() => failure("transient"));
		const { runId, view } = await transient.finish(transient.engine.start(agents(1)));
		expect(view.tasks).toMatchObject([
			{ status: "failed", statusDetail: "model_failure", attempts: 1 },
		]);
		expect(transient.times).toEqual([0, 1_000, 3_000, 7_000, 15_000, 31_000]);
		expect(transient.engine.runs.task(runId, "t0").artifacts["stderr.log"]).toContain(
			"It said transient",
		);

		const fatal = provider(() => failure("fatal"));
		await fatal.finish(fatal.engine.start(agents(1)));
		expect(fatal.times).toEqual([0]);
	});
});

it("closes every conversation before the run is done, even one that opens after a stop", async () => {
	const scripted = createScriptedWorker(() => "ok");
	let open = 0;
	const worker = {
		...scripted,
		async open(settings, host) {
			open++;
			await clock.sleep(100);
			const conversation = await scripted.open(settings, host);
			conversation.close = async () => void open--;
			return conversation;
		},
	};
	const { clock, engine, finish } = virtualEngine({ worker });
	await finish(engine.start(agents(3)));
	expect(open).toBe(0);
	await engine.stop((await engine.start(agents(3))).runId);
	await clock.advance(100);
	expect([open, scripted.requests.length]).toEqual([0, 3]);
});

describe("the gates of several processes", () => {
	function useGates() {
		const dir = mkdtempSync(join(tmpdir(), "piw-gate-"));
		onTestFinished(() => rmSync(dir, { recursive: true }));
		const clock = createVirtualClock();
		const inProcess = (model = "acme/large") => gateFor({ ...clock }, model, dir);
		return { dir, clock, inProcess };
	}
	const entries = (gate) => Array.from({ length: 9 }, () => gate.tryEnter()).filter(Boolean).length;

	it("wait and narrow together after one is refused, and leave other providers alone", async () => {
		const { clock, inProcess } = useGates();
		const [one, two] = [inProcess(), inProcess("acme/small")];
		for (const gate of [one, one, one, two]) gate.tryEnter();
		one.leave(failure("throttled", 5_000).failure);
		expect([two, inProcess(), inProcess("other/large")].map(entries)).toEqual([0, 0, 9]);
		await clock.advance(5_000);
		expect([two, inProcess()].map(entries)).toEqual([1, 2]);
	});

	it.each(["", '{"at":', "null", '{"at":9e15,"waitMs":1,"width":1}', '{"at":0,"waitMs":9e15}'])(
		"are not held up by a file that says %j",
		(text) => {
			const { dir, inProcess } = useGates();
			inProcess().refused(failure("throttled").failure);
			writeFileSync(join(dir, readdirSync(dir)[0]), text);
			expect(entries(inProcess())).toBe(9);
		},
	);
});
