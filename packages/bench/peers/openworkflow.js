import assert from "node:assert/strict";
import { join } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { OpenWorkflow } from "openworkflow";
import { BackendSqlite } from "openworkflow/sqlite";

// The run is queued before the worker starts, and its end is read straight from the back end.
// So neither the worker's polling nor that of `handle.result()` adds any wait to the time.
async function timeRun(dir, size, body) {
	const backend = BackendSqlite.connect(join(dir, "openworkflow.sqlite"));
	backend.db.exec("PRAGMA synchronous = FULL");
	const client = new OpenWorkflow({ backend });
	const returned = Promise.withResolvers();
	const workflow = client.defineWorkflow({ name: "bench" }, ({ step }) =>
		body(step).finally(returned.resolve),
	);
	const worker = client.newWorker();

	const began = performance.now();
	const handle = await workflow.run();
	await worker.start();
	await returned.promise;
	let run;
	do {
		await nextTurn();
		run = await backend.getWorkflowRun({ workflowRunId: handle.workflowRun.id });
	} while (run.status === "running");
	const ms = performance.now() - began;

	await worker.stop();
	assert.equal(run.output, size, run.error?.message);
	const stored = "SELECT count(*) AS steps FROM step_attempts WHERE status = 'completed'";
	assert.equal(backend.db.prepare(stored).get().steps, size);
	const { synchronous } = backend.db.prepare("PRAGMA synchronous").get();
	await backend.stop();
	return { ms, synchronous };
}

export const series = (dir, { size }) =>
	timeRun(dir, size, async (step) => {
		let count = 0;
		while (count < size) count = await step.run({ name: `step-${count}` }, () => count + 1);
		return count;
	});

export const fanOut = (dir, { size }) =>
	timeRun(dir, size, async (step) => {
		const results = await Promise.all(
			Array.from({ length: size }, (_, index) => step.run({ name: `item-${index}` }, () => 1)),
		);
		return results.reduce((sum, result) => sum + result);
	});
