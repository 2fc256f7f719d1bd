import type { RunIdentity, RunRow, Store } from "@piw/store-sqlite/internal";
import type { Clock } from "../model/clock.ts";
import { WorkflowError } from "../model/errors.ts";
import { randomIds } from "../model/ids.ts";
import type { Plan, PlanContext, RehearsedTask } from "../model/plan.ts";
import { planDocumentNames, type RunSetup, readSetup } from "./documents.ts";
import { Inbox } from "./inbox.ts";
import { Planner } from "./planner.ts";
import { EarlierResults, isForced } from "./reuse.ts";
import { Scheduler } from "./scheduler.ts";
import { TaskRecord } from "./task-record.ts";
import { TaskTable } from "./task-table.ts";
import { Transitions } from "./transitions.ts";
import type { Recorder } from "./writer.ts";

/** How a rerun differs from the run that it follows. */
export interface RehearsedRerun
	extends Partial<Pick<RunSetup, "input" | "model" | "thinking" | "force" | "keep">> {
	documents: Readonly<Record<string, string>>;
	limit?: number;
}

/** The part of a plan's context that says what the run is, and lists its tasks. */
export function runFacts(identity: RunIdentity, setup: RunSetup, tasks: TaskTable) {
	return {
		runId: identity.runId,
		parentRunId: identity.parentRunId ?? undefined,
		title: identity.title ?? undefined,
		conversationId: identity.conversationId ?? undefined,
		dryRun: identity.dryRun === 1,
		limit: identity.itemLimit ?? undefined,
		createdAt: identity.createdAt,
		isFollowUp: setup.followUp !== undefined,
		input: setup.input,
		cwd: setup.cwd,
		startedIn: setup.startedIn,
		model: setup.model,
		thinking: setup.thinking,
		task: (key) => tasks.get(key),
		tasks: () => tasks.all(),
	} satisfies Partial<PlanContext>;
}

const DISCARD: Recorder = { push() {}, touch() {}, event() {} };

/** Plays a resume or a rerun as far as stored results go. No task starts, and nothing is written. */
export async function rehearse(
	{ store, clock }: { store: Store; clock: Clock },
	row: RunRow,
	createPlan: (run: PlanContext) => Promise<Plan>,
	rerun?: RehearsedRerun,
	/** Of a run that is under way, which may be a nested one. */
	earlier?: EarlierResults,
): Promise<RehearsedTask[]> {
	const stored = readSetup(store, row.id);
	const {
		input,
		model = stored.model,
		thinking = stored.thinking,
		force = [],
		keep,
	} = rerun ?? stored;
	const setup = { cwd: stored.cwd, input: input ?? stored.input, model, thinking };
	const identity = rerun
		? {
				...row,
				runId: `rerun of ${row.runId}`,
				relation: "rerun",
				parentRunId: row.runId,
				dryRun: 0,
				itemLimit: rerun.limit,
			}
		: row;
	const rows = rerun ? [] : store.read.tasks(row.id, { values: true });
	const tasks = new TaskTable(rows.map(TaskRecord.fromRow));
	const transitions = new Transitions(tasks, DISCARD, { clock, ids: randomIds }, (task) =>
		planner.onSettled(task),
	);
	let failure: string | undefined;
	const scheduler = new Scheduler();
	const inbox = new Inbox({
		store,
		transitions,
		scheduler,
		recorder: DISCARD,
		run: () => (rerun ? undefined : row.id),
		setup: rerun ? {} : stored,
		isStepwise: row.kind === "graph",
	});
	inbox.read({ isLive: false });
	const planner: Planner = new Planner(transitions, scheduler, DISCARD, clock, {
		inbox,
		onEnd({ reason }) {
			if (reason?.code === "plan_error") failure ??= reason.message;
		},
		onTimer() {},
	});
	planner.earlier = earlier?.afresh() ?? EarlierResults.of(store, identity, { force, keep });
	const refuse = (): never => {
		throw new Error("A preview has no run of its own.");
	};
	planner.plan = await createPlan({
		...runFacts(identity, setup, tasks),
		clock,
		earlierTasks: () => planner.earlier?.tasks() ?? [],
		rehearse: (again) => rehearse({ store, clock }, row, again, rerun, earlier),
		isOwner: () => false,
		isPausing: () => false,
		document: (name) => (rerun ? rerun.documents[name] : store.read.document(row.id, name)),
		documentNames: (prefix) =>
			rerun
				? Object.keys(rerun.documents).filter((name) => name.startsWith(prefix))
				: planDocumentNames(store, row.id, prefix),
		updates: refuse,
		artifacts: refuse,
		turns: refuse,
		summary: refuse,
		saveDocument: refuse,
	});
	if (rerun) planner.tell({ type: "start" });
	else planner.resume(store, row.id);
	await planner.checksEnded();
	await planner.plan.rehearse?.((changes) => {
		planner.carryOut(changes);
		return planner.checksEnded();
	});
	planner.halt();
	if (failure) throw new WorkflowError("invalid_workflow", failure);
	return Array.from(tasks.all(), (task) => ({
		task,
		runs: task.queued,
		inputHash: task.nextHash,
		staleBecause: task.staleBecause,
		isForced: isForced(force, task),
		last: rows[task.number - 1] ?? planner.earlier?.latest(task.key),
	}));
}
