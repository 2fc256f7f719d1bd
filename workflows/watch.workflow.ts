import { action, compute, defineWorkflow, notify } from "@piw/engine";
import { readWatchInput, type WatchInput } from "./watch/input.ts";
import { describeEnd, describeStall, resultOf } from "./watch/messages.ts";
import { type Shift, workShift } from "./watch/shift.ts";
import { chooseTarget, nameOf, type Target } from "./watch/target.ts";

type Outputs = { prepare: Target; follow: Shift };

/** Follows a job's log or polls a command, with no model. It notifies at the end or on a stall. */
export default defineWorkflow<WatchInput>({
	name: "watch",
	input: readWatchInput,
	title: ({ input }) => `Watch ${nameOf(input)}`,
	startAt: "prepare",
	// A watch lasts as long as its job. Shifts keep the steps few.
	maxSteps: Number.MAX_SAFE_INTEGER,
	nodes: {
		prepare: action({ run: ({ input, cwd }) => chooseTarget(input, cwd) }),
		follow: action({
			statusDetail: "watching",
			timeoutMs: null,
			run: (context) => {
				const { prepare, follow } = context.outputs as Partial<Outputs>;
				return workShift(context, prepare as Target, follow?.job);
			},
		}),
		warn: notify({
			message: ({ input, outputs }) => describeStall(input, (outputs as Outputs).follow.job),
		}),
		report: notify({
			kind: "final",
			message: ({ input, outputs }) => describeEnd(input, (outputs as Outputs).follow.job),
		}),
		finish: compute({
			run: ({ input, outputs }) => {
				const { job } = (outputs as Outputs).follow;
				if (job.ending?.status !== "completed") throw new Error(describeEnd(input, job));
				return resultOf(job);
			},
		}),
	},
	edges: [
		{ from: "prepare", to: "follow" },
		{
			from: "follow",
			switch: { on: "$.route", cases: { again: "follow", stalled: "warn", ended: "report" } },
		},
		{ from: "warn", to: "follow" },
		{ from: "report", to: "finish" },
	],
});
