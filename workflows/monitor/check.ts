import {
	estimateProgress,
	formatProgressReport,
	type ProgressData,
	type WorkflowNodeContext,
} from "@piw/engine";
import type { MonitorInput } from "./input.ts";
import type { Observation } from "./observation.ts";

/** The estimator reads eight intervals. */
const RECENT_SAMPLES = 9;
const MAX_REPORTED_TRACKS = 8;

const TIMED_OUT: Observation = {
	route: "wait",
	report: "This check ran out of time, so the job's state is unknown.",
};

type Context = WorkflowNodeContext<MonitorInput>;
type History = { key: string; seq: number; samples: { at: string; data: ProgressData }[] };

/** An observation, with all that the monitor carries from one check to the next. */
export interface Check extends Observation {
	number: number;
	at: string;
	actionsInARow: number;
	outOfChecks: boolean;
	tracks: History[];
}

export const lastCheck = ({ outputs }: Context): Check | undefined =>
	outputs.decide as Check | undefined;

export function concludeCheck(context: Context): Check {
	const previous = lastCheck(context);
	const seen = (context.outputs.observe as Observation | undefined) ?? TIMED_OUT;
	const number = (previous?.number ?? 0) + 1;
	const outOfChecks = seen.route !== "stop" && number >= context.input.maxChecks;
	return {
		...(outOfChecks ? { route: "stop", report: seen.report } : seen),
		number,
		at: new Date(context.now()).toISOString(),
		actionsInARow: seen.route === "act" ? (previous?.actionsInARow ?? 0) + 1 : 0,
		outOfChecks,
		tracks: extendHistories(context, previous?.tracks ?? []),
	};
}

/** A node sees only each track's latest update, so the samples for an ETA are kept here. */
function extendHistories({ state }: Context, histories: History[]): History[] {
	return state.updates
		.filter(({ type }) => type === "progress")
		.slice(-MAX_REPORTED_TRACKS)
		.map(({ key, seq, at, data }) => {
			const history = histories.find((track) => track.key === key);
			if (history?.seq === seq) return history;
			const samples = [...(history?.samples ?? []), { at, data: data as ProgressData }];
			// The first sample stays, since elapsed time runs from it.
			if (samples.length > RECENT_SAMPLES + 1) samples.splice(1, 1);
			return { key, seq, samples };
		});
}

export function describeCheck(context: Context): string {
	const { number, route, report, action, outOfChecks, tracks } = lastCheck(context) as Check;
	const now = new Date(context.now());
	const estimates = tracks.map(({ key, samples }) => estimateProgress(key, samples, now));
	const nextCheckMinutes = route === "wait" ? context.input.everyMinutes : undefined;
	const stopped = outOfChecks
		? "Monitoring has stopped, because that was the last check that maxChecks allows."
		: "Monitoring has stopped.";
	return [
		`Check ${number}: ${report}`,
		formatProgressReport(estimates, nextCheckMinutes, now),
		action && `Acting now: ${action}`,
		route === "stop" && stopped,
	]
		.filter(Boolean)
		.join("\n");
}
