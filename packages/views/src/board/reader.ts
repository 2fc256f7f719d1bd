import type { RunSummary, RunView, TraceEvent } from "@piw/engine/internal";
import { type GroupSummary, summarizeGroups } from "../run/groups.ts";
import type { RunSource } from "../run/source.ts";

const MAX_RUNS = 10_000;
const EVENT_PAGE = 5000;

/** Reads the source once per change, however many keys are pressed and frames drawn. */
export interface Reader {
	source: RunSource;
	runs(): RunSummary[];
	view(runId: string): RunView;
	groups(runId: string): GroupSummary[];
	trace(runId: string): TraceEvent[];
	/** Keeps any other result until the next refresh. */
	remember<T>(key: string, read: (source: RunSource) => T): T;
	/** Rises each time that the results are forgotten. */
	epoch(): number;
	/** Forgets what may have changed, or with `force`, everything. */
	refresh(force: boolean): void;
}

export function createReader(source: RunSource): Reader {
	const results = new Map<string, unknown>();
	let version: unknown;
	// A running run changes with no commit: its forecast ages, and its owner may die.
	let live = false;
	let epoch = 0;
	let trace: { runId: string; events: TraceEvent[] } | undefined;

	const remember = <T>(key: string, read: (source: RunSource) => T): T => {
		if (results.size === 0) version = source.version();
		if (!results.has(key)) results.set(key, read(source));
		return results.get(key) as T;
	};
	const watch = <T extends RunSummary>(run: T): T => {
		live ||= run.status === "running";
		return run;
	};
	const view = (runId: string): RunView =>
		remember(`view ${runId}`, () => watch(source.view(runId)));

	return {
		source,
		remember,
		view,
		runs: () => remember("runs", () => source.list({ limit: MAX_RUNS }).map(watch)),
		groups: (runId) => remember(`groups ${runId}`, () => summarizeGroups(view(runId))),
		trace: (runId) =>
			remember(`trace ${runId}`, () => {
				if (trace?.runId !== runId) trace = { runId, events: [] };
				const { events } = trace;
				for (;;) {
					const page = source.events(runId, { after: events.at(-1)?.seq ?? 0, limit: EVENT_PAGE });
					events.push(...page);
					if (page.length < EVENT_PAGE) return events;
				}
			}),
		epoch: () => remember("epoch", () => ++epoch),
		refresh(force) {
			if (!force && !live && source.version() === version) return;
			results.clear();
			live = false;
		},
	};
}
