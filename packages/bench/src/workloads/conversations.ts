import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { join } from "node:path";
import type { AgentWorker } from "@piw/engine/internal";
import { loadStageWorkflow, stageProgram } from "@piw/stages";
import { createWorker } from "@piw/workers";
import type { Workload } from "../harness/workload.ts";
import { FAN_OUT_SPEC } from "./fan-out-project.ts";
import { timeRun } from "./timed-run.ts";

export interface ConversationOptions {
	/** A sandbox's project and environment. */
	project: string;
	env: Record<string, string>;
	storesTurns: boolean;
}

/** The same worker, with nothing recorded and no commit before a request. */
function forgetful(worker: AgentWorker): AgentWorker {
	return {
		...worker,
		async open(settings, { record: _record, interjections: _interjections, ...host }) {
			const conversation = await worker.open(settings, { ...host, admit: () => host.admit() });
			return { ...conversation, resume: undefined };
		},
	};
}

/** The fan-out on real Pi, in this process. The model runs in another. */
export const conversations: Workload<ConversationOptions> = async (dir, options) => {
	const { project, env, storesTurns } = options;
	Object.assign(process.env, env);
	const real = createWorker("session", { projectDir: project });
	await real.check({ cwd: project });
	const program = stageProgram(await loadStageWorkflow(FAN_OUT_SPEC, { cwd: project }), {});
	const worker = storesTurns ? real : forgetful(real);
	const before = process.cpuUsage();
	const { synchronous, view } = await timeRun(
		dir,
		{ worker },
		program,
		{ task: "Fan out." },
		{ cwd: project },
	);
	const { user, system } = process.cpuUsage(before);
	assert.equal(view.counts.failed, 0);
	const storeBytes = statSync(join(dir, "state/state.sqlite")).size;
	return { ms: (user + system) / 1000, synchronous, storeBytes };
};
