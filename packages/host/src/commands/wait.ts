import type { RunView } from "@piw/engine";
import { selectRun } from "../operations/runs.ts";
import { FAIL_ON, RUN, readDelayMs } from "../syntax/flags.ts";
import type { Command } from "./command.ts";
import { following } from "./outcome.ts";

export const wait: Command = {
	name: "wait",
	summary: "Wait until a run stops",
	arguments: [RUN, { name: "timeout-ms", optional: true }],
	flags: [FAIL_ON],
	async run(context) {
		const { project, caller, args } = context;
		const given = args["timeout-ms"];
		const timeoutMs = given === "0" ? 0 : readDelayMs(given, "The timeout");
		const runId = selectRun(context);
		const timeout = timeoutMs === undefined ? undefined : AbortSignal.timeout(timeoutMs);
		const signal = AbortSignal.any([timeout, caller.signal].filter((each) => each !== undefined));
		const stopped = project.engine.wait(runId, { signal }).catch((error): RunView => {
			if (!signal.aborted) throw error;
			if (timeout?.aborted) context.log(`Gave up waiting after ${timeoutMs} ms. The run goes on.`);
			return project.engine.runs.view(runId);
		});
		return following(
			context,
			runId,
			stopped.then((view) => ({ view })),
			"wait",
		);
	},
};
