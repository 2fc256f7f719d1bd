import { action, agent, compute, defineWorkflow, notify } from "@piw/engine";
import { oneLine } from "./lib/one-line.ts";
import { type Check, concludeCheck, describeCheck, lastCheck } from "./monitor/check.ts";
import { MAX_CHECKS, type MonitorInput, readMonitorInput } from "./monitor/input.ts";
import { OBSERVATION_FORMAT, readObservation } from "./monitor/observation.ts";
import { actPrompt, observePrompt } from "./monitor/prompts.ts";

const STEPS_A_CHECK = 4;
const ACTION_TIMEOUT_MS = 60 * 60_000;

/** The model looks at an outside job on a schedule, reports, and acts where the task allows it. */
export default defineWorkflow<MonitorInput>({
	name: "monitor",
	input: readMonitorInput,
	title: ({ input }) => `Monitor: ${oneLine(input.task, 80)}`,
	startAt: "observe",
	maxSteps: MAX_CHECKS * STEPS_A_CHECK,
	nodes: {
		observe: agent({
			statusDetail: "checking",
			prompt: observePrompt,
			expectedOutput: OBSERVATION_FORMAT,
			validate: (output, context) => readObservation(output, lastCheck(context)?.actionsInARow),
		}),
		decide: compute({ run: concludeCheck }),
		report: notify({ message: describeCheck }),
		wait: action({
			statusDetail: "waiting for the next check",
			timeoutMs: null,
			run: async ({ input: { everyMinutes }, outputs, publishUpdate, sleepUntil }) => {
				// The times come from a stored output, so a restart waits only for what is left.
				const lastCheckAt = (outputs.decide as Check).at;
				const nextCheckMs = Date.parse(lastCheckAt) + everyMinutes * 60_000;
				const nextCheckAt = new Date(nextCheckMs).toISOString();
				const schema = "pi-workflows.monitor-schedule.v1";
				const data = { schema, lastCheckAt, nextCheckAt, everyMinutes };
				await publishUpdate({ type: "monitor.schedule", key: "next-check", data });
				await sleepUntil(nextCheckMs, { endOnPause: true });
			},
		}),
		announce: notify({ message: describeCheck }),
		act: agent({
			statusDetail: "acting",
			timeoutMs: ACTION_TIMEOUT_MS,
			prompt: actPrompt,
			expectedOutput: '{"done": true or false, "report": "what you did, and what came of it"}',
		}),
		conclude: notify({ kind: "final", message: describeCheck }),
		finish: compute({
			run: ({ outputs }) => {
				const { number, report, outOfChecks } = outputs.decide as Check;
				return { reason: outOfChecks ? "max_checks" : "stopped", checks: number, report };
			},
		}),
	},
	edges: [
		// One check that hangs must not end a night's monitoring.
		{
			from: "observe",
			switch: { on: "$result.outcome", cases: { ok: "decide", timed_out: "decide" } },
		},
		{
			from: "decide",
			switch: { on: "$.route", cases: { wait: "report", act: "announce", stop: "conclude" } },
		},
		{ from: "report", to: "wait" },
		{ from: "wait", to: "observe" },
		{ from: "announce", to: "act" },
		{
			from: "act",
			switch: { on: "$result.outcome", cases: { ok: "observe", timed_out: "observe" } },
		},
		{ from: "conclude", to: "finish" },
	],
});
