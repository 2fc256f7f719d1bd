import assert from "node:assert/strict";
import { action, defineWorkflow, WorkflowEngine } from "@piw/engine";
import type { Sandbox } from "@piw/testing";
import { nthUpdate } from "./progress.ts";

/** As many as one burst may hold. */
const UPDATES = { size: 100, keys: 4 };

/** Puts completed runs, of 100 updates each, in the project's store. */
export async function fillStore(box: Sandbox, { runs }: { runs: number }): Promise<void> {
	const publish = action({
		async run({ publishUpdate }) {
			const all = Array.from({ length: UPDATES.size }, (_, index) => nthUpdate(index, UPDATES));
			await Promise.all(all.map((update) => publishUpdate(update)));
		},
	});
	const workflow = defineWorkflow({
		name: "stored",
		startAt: "publish",
		nodes: { publish },
		edges: [],
	});
	const { storePath } = (await box.piwJson<{ storePath: string }>(["doctor"])).json;
	const engine = new WorkflowEngine({ cwd: box.project, storePath });
	for (let run = 0; run < runs; run++) {
		assert.equal((await engine.run(workflow)).view.status, "completed");
	}
	await engine.close();
}
