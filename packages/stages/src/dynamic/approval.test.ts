import { existsSync } from "node:fs";
import { createVirtualClock, WorkflowEngine } from "@piw/engine";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { stageProgram, storedStageProgram } from "../program.ts";
import { single } from "../project.fixture.ts";
import { setUpController } from "./controller.fixture.ts";

const BODY = `fs.writeFileSync(ctx.task + "/ran", ""); await ask("a"); return {};`;
const dynamic = { permissions: { approval: "ask" }, budget: { maxAgents: 7 } };

async function resumeWith(flow, runId, confirm) {
	const program = storedStageProgram("flow", { confirm, runsDir: ".pi/workflows" });
	return (await (await flow.engine.resume(runId, program)).done).view;
}

describe("approval", () => {
	it("blocks without a person, then asks once and records the scope", async () => {
		const script = { d: () => Promise.reject(new Error("Down.")) };
		const flow = setUpController(BODY, { dynamic, script });
		const { runId, status, reason } = await flow.run();
		expect([status, reason.code]).toEqual(["blocked", "dynamic_ui_unavailable"]);
		expect((await resumeWith(flow, runId, async () => false)).reason.code).toBe(
			"dynamic_approval_rejected",
		);
		expect(flow.asked()).toEqual([]);

		const confirm = vi.fn(async () => true);
		expect((await resumeWith(flow, runId, confirm)).status).toBe("failed");
		expect(confirm.mock.calls[0][0].message).toMatch(
			/editor: read, edit, write, bash.*maxAgents 7/s,
		);
		script.d = {};
		const view = await flow.resume(runId);
		expect(view.status).toBe("completed");
		const digest = expect.stringMatching(/^[0-9a-f]{64}$/);
		expect(
			flow.lines(view, "dynamic/events.jsonl").filter(({ type }) => type === "approval.granted"),
		).toMatchObject([
			{ requestHash: digest, data: { scope: { taskDigest: digest, bundleFingerprint: digest } } },
		]);
	});

	it("is stored with the first commit, so a run that starts parked needs nobody later", async () => {
		const flow = setUpController(BODY, { dynamic, host: { confirm: async () => true } });
		const { runId, status } = await flow.run({ parked: true });
		expect(status).toBe("interrupted");
		expect((await resumeWith(flow, runId, undefined)).status).toBe("completed");
	});

	it("withdraws a question that nobody answers", async () => {
		const flow = setUpController(BODY, { dynamic, before: [single("first")] });
		const clock = createVirtualClock();
		const engine = new WorkflowEngine({
			storePath: ":memory:",
			cwd: flow.cwd,
			worker: flow.worker,
			clock,
		});
		onTestFinished(() => engine.close());
		const asked = Promise.withResolvers();
		const confirm = (_question, signal) => new Promise(() => asked.resolve(signal));
		const { done } = await engine.start(stageProgram(await flow.load(), { confirm }), {
			task: flow.cwd,
		});
		const signal = await asked.promise;
		await clock.advance(5 * 60_000);
		expect((await done).view).toMatchObject({
			status: "blocked",
			reason: { code: "dynamic_approval_timeout" },
		});
		expect([signal.aborted, flow.asked()]).toEqual([true, ["first.main"]]);
	});

	it.each([
		["TimeoutError", "dynamic_approval_timeout"],
		["NotSupportedError", "dynamic_ui_unavailable"],
	])("takes a host's %s as %s", async (name, code) => {
		const confirm = () => Promise.reject(new DOMException("No answer.", name));
		const flow = setUpController(BODY, { dynamic, host: { confirm } });
		expect((await flow.run()).reason.code).toBe(code);
		expect(existsSync(flow.path("ran"))).toBe(false);
	});

	it("is needed before an on-request agent may write", async () => {
		const flow = setUpController(`await ask("a"); await ask("b", { agent: "editor" });`, {
			top: { defaults: { approvalMode: "on-request" } },
		});
		expect((await flow.run()).reason.code).toBe("dynamic_ui_unavailable");
		expect(flow.asked()).toEqual(["d.a"]);
	});
});
