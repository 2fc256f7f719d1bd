import { createScriptedWorker } from "@piw/engine";
import { expect, it } from "vitest";
import { spec, useHost } from "./host.fixture.ts";

const script = `export const meta = { name: "s", description: "" };
return [await agent("one"), await agent("two")];`;

const ASKS = `import { checkpoint, compute, defineWorkflow } from "@piw/engine";
export default defineWorkflow({ name: "asks", startAt: "ask", edges: [{ from: "ask", to: "end" }],
	nodes: { ask: checkpoint({ summary: "Go?" }), end: compute({ run: ({ input }) => input }) } });`;

it("resumes, on its own worker, what an earlier host left unfinished", async () => {
	const { open, project, agentDir } = await useHost();
	const reached = Promise.withResolvers();
	const slow = createScriptedWorker(({ text }) =>
		text.startsWith("one") ? "1" : new Promise(reached.resolve),
	);
	const first = open(project, agentDir, { worker: slow }).host;
	const { runId } = await first.start({ script });
	await reached.promise;
	await first.close();

	const worker = createScriptedWorker(() => "2");
	const { host } = open(project, agentDir, { worker });
	expect(host.dueRuns()).toMatchObject([{ runId }]);
	expect((await (await host.resume(runId)).done).finalOutput).toEqual(["1", "2"]);
	expect((await (await host.rerun(runId)).done).finalOutput).toEqual(["1", "2"]);
	expect(worker.requests).toHaveLength(1);
});

it("answers a checkpoint, asks consent for a model, and refuses an unknown option", async () => {
	const { host } = await useHost({ "workflows/asks.workflow.ts": ASKS });
	await expect(host.start({ workflow: "asks" }, { by: "model" })).rejects.toMatchObject({
		code: "consent_required",
	});
	for (const [terms, message] of [
		[{ budgetUsd: 1 }, "budgetUsd is not a known field"],
		[{ budget: 2 }, "budget must be an object"],
		[{ budget: { USD: 2 } }, "budget.USD is not a known field"],
		[{ budget: { usd: null } }, "budget.usd must be"],
		[{ thinking: "lots" }, "thinking must be"],
		[{ dryRun: "false" }, "dryRun must be true or false"],
	]) {
		await expect(host.start({ workflow: "asks", ...terms })).rejects.toThrow(message);
	}
	const { runId, done } = await host.start({ workflow: "asks", script: undefined });
	expect((await done).status).toBe("waiting");
	expect((await (await host.answer(runId, { value: "yes" })).done).finalOutput).toBe("yes");
});

it("counts a nested run's output in a script's budget, and the same when it is reused", async () => {
	const { open, project, agentDir } = await useHost({
		"workflows/one.json": spec([{ id: "a", type: "single", prompt: "Go." }]),
	});
	const worker = createScriptedWorker(() => ({
		text: '<control>{"digest": "ok"}</control><analysis>Done.</analysis><refs>[]</refs>',
		usage: { tokens: 9, outputTokens: 4, costUsd: 0 },
	}));
	const { host } = open(project, agentDir, { worker });
	const body = 'await workflow("one", "Go."); return budget.spent();';
	const first = await (await host.start({ script: script.replace(/return.*/, body) })).done;
	const again = await (await host.rerun(first.runId)).done;
	expect([first.finalOutput, again.finalOutput, worker.requests.length]).toEqual([4, 4, 1]);
});
