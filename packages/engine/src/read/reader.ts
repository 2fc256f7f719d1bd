import { isClaimed, type RunRow, type Store, type TaskRow } from "@piw/store-sqlite/internal";
import type { WorkflowUpdateRecord } from "@piw/updates-core";
import { foldArtifacts } from "../kernel/artifacts.ts";
import {
	type AgentRules,
	planDocumentNames,
	type RunSetup,
	readKernelDocument,
	readSetup,
} from "../kernel/documents.ts";
import { type RehearsedRerun, rehearse } from "../kernel/rehearsal.ts";
import { stallReason } from "../kernel/writer.ts";
import type { Clock } from "../model/clock.ts";
import { WorkflowError } from "../model/errors.ts";
import type { JsonValue } from "../model/json.ts";
import type { Notice } from "../model/notice.ts";
import type { Plan, PlanContext, RehearsedTask } from "../model/plan.ts";
import type { WorkflowRunState } from "../model/run-state.ts";
import type {
	Forecast,
	RunReason,
	RunStatus,
	RunSummary,
	RunView,
	TaskDetail,
	TaskResult,
	TraceEvent,
} from "../model/run-view.ts";
import type { Question } from "../model/steering.ts";
import { toSummary } from "../model/summary.ts";
import { hasEnded } from "../model/task.ts";
import { toTime, toTraceEvent, toUpdateRecord } from "../model/trace.ts";
import type { TranscriptTurn } from "../model/turn.ts";
import {
	Forecaster,
	type PlannedWork,
	type PreviewForecastOptions,
} from "./forecast/forecaster.ts";
import { storedState } from "./graph-state.ts";
import { noticesSince } from "./notices.ts";
import { readPilot } from "./pilot.ts";
import { showSteering, unheardBy, withAsking } from "./steering.ts";
import { assembleView, toHistory, toTaskView } from "./view.ts";

export interface RunListOptions {
	limit?: number;
	conversationId?: string;
	statuses?: readonly RunStatus[];
	/** Only runs that changed at or after this time, in milliseconds since the epoch. */
	since?: number;
}

/** What an engine knows of a run that it drives, beyond what is stored. */
interface OwnRun {
	failed: boolean;
	stalled: RunReason | undefined;
}

/** Reads any process's runs. No method creates or changes anything. */
export class RunReader {
	readonly #store: () => Store;
	readonly #clock: Clock;
	readonly #forecaster = new Forecaster();
	readonly #own: (runId: string) => OwnRun | undefined;

	constructor(store: () => Store, clock: Clock, own: (runId: string) => OwnRun | undefined) {
		this.#store = store;
		this.#clock = clock;
		this.#own = own;
	}

	/** An owner that cannot commit cannot renew its lease either, yet it still has the run. */
	#summarize(row: RunRow): RunSummary {
		if (row.status !== "running") return toSummary(row);
		const own = this.#own(row.runId);
		const cause = !own && this.#store().stalls.find(row);
		const stalled = cause ? stallReason(cause) : own?.stalled;
		const hasOwner = own?.failed === false || !!cause || isClaimed(row, this.#clock.now());
		const summary = toSummary(row, () => hasOwner);
		return stalled && hasOwner ? { ...summary, pausing: stalled } : summary;
	}

	/** The run id for an id, an unambiguous prefix or `last`. */
	resolve(ref: string): string {
		const { read } = this.#store();
		const exact = ref === "last" ? read.lastRun() : read.run(ref);
		const [match, ...others] = exact ? [exact] : ref ? read.runsWithPrefix(ref, 6) : [];
		if (!match) throw notFound(ref);
		if (others.length === 0) return match.runId;
		const ids = [match, ...others].slice(0, 5).map((row) => row.runId);
		throw new WorkflowError(
			"ambiguous_run",
			`"${ref}" matches several runs, such as ${ids.join(", ")}.`,
		);
	}

	/** Newest first. */
	list({ limit, conversationId, statuses, since }: RunListOptions = {}): RunSummary[] {
		return this.#store()
			.read.runs({ conversationId, updatedSince: since, limit: statuses ? undefined : limit })
			.map((row) => withAsking(this.#store(), row, this.#summarize(row)))
			.filter(({ status }) => !statuses || statuses.includes(status))
			.slice(0, limit);
	}

	summary(runId: string): RunSummary {
		return this.#read(runId, (_store, row) => this.#summarize(row));
	}

	view(runId: string): RunView {
		return this.#read(runId, (store, row) => {
			const now = this.#clock.now();
			const view = assembleView(store, row, this.#summarize(row), now);
			const forecast = this.#forecaster.ofRun(store, row, view, now);
			const pilot = readPilot(store, row);
			return { ...view, ...(forecast && { forecast }), ...(pilot && { pilot }) };
		});
	}

	/**
	 * The time and cost of the work that a resume or a rerun of this run would do. `work` says what
	 * becomes of each group, as in `{group: "plan", action: "reuse"}`.
	 */
	forecast(
		runId: string,
		work: readonly PlannedWork[],
		options: PreviewForecastOptions = {},
	): Forecast {
		return this.#read(runId, (store, row) => {
			const stored = readKernelDocument(store, row.id, "outline");
			const outline = options.outline ?? stored ?? { width: 1, groups: [], edges: [] };
			return this.#forecaster.ofWork(store, row, work, { ...options, outline });
		});
	}

	/** What a resume or a rerun of this run would do with each task, under the given plan. */
	async rehearse(
		runId: string,
		createPlan: (run: PlanContext) => Promise<Plan>,
		rerun?: RehearsedRerun,
	): Promise<RehearsedTask[]> {
		const row = this.#read(runId, (_store, row) => row);
		return rehearse({ store: this.#store(), clock: this.#clock }, row, createPlan, rerun);
	}

	/** Those of the view, at far less cost. */
	questions(runId: string): Question[] {
		return this.#read(runId, (store, row) => showSteering(store, row, this.#summarize(row), []));
	}

	state(runId: string): WorkflowRunState {
		return this.#read(runId, (store, row) => storedState(store, row, this.#summarize(row)));
	}

	setup(runId: string): RunSetup {
		return this.#read(runId, (store, row) => readSetup(store, row.id));
	}

	/** What holds for all of the run's agents now. */
	rules(runId: string): AgentRules {
		return this.#read(runId, (store, row) => readKernelDocument(store, row.id, "agents") ?? {});
	}

	/** The tasks of the run's view, each with its data and its output. */
	results(runId: string): TaskResult[] {
		return this.#read(runId, ({ read }, run) => {
			const summary = this.#summarize(run);
			return read
				.tasks(run.id, { values: true })
				.flatMap((row) => (row.status === "superseded" ? [] : toTaskResult(row, summary)));
		});
	}

	/** By `taskId`, which is quick, or by key. */
	task(runId: string, ref: string): TaskDetail {
		return this.#read(runId, ({ read }, run) => {
			const row = findTask(read, run, ref);
			const summary = this.#summarize(run);
			const task = toTaskResult(row, summary);
			showSteering(this.#store(), run, summary, [task]);
			const turns = (): TranscriptTurn[] => this.turns(runId, task.taskId);
			const unheard = hasEnded(task.status) ? [] : unheardBy(this.#store(), run, task, turns);
			return {
				...task,
				...(unheard.length > 0 && { unheard }),
				history: toHistory(row, read.earlierAttempts(run.id, row.number)),
				artifacts: foldArtifacts(read.artifactChunks(run.id, row.number)),
			};
		});
	}

	/**
	 * A task's conversations, over all its attempts, starting after the turn whose id is `after`.
	 * A result that a rerun reused has the turns that produced it.
	 */
	turns(runId: string, ref: string, { after }: { after?: number } = {}): TranscriptTurn[] {
		return this.#read(runId, ({ read }, run) => {
			let task: TaskRow | undefined = findTask(read, run, ref);
			let from: RunRow | undefined = run;
			const { key, inputHash, number } = task;
			while (from?.relation === "rerun" && (!task || task.reused || task.inputHash !== inputHash)) {
				from = read.run(from.parentRunId ?? "");
				// A task mostly keeps its number, and finding it by key reads the whole run.
				task = from && read.task(from.id, number);
				if (from && task?.key !== key) task = read.task(from.id, key);
			}
			if (!from || !task) return [];
			return read
				.turns(from.id, { task: task.number, after })
				.flatMap(({ id, attempt, at, turn }) =>
					// A system prompt is long, and need not be parsed to be left out.
					turn.startsWith('{"role":"system"')
						? []
						: { id, attempt, at: toTime(at), ...JSON.parse(turn) },
				);
		});
	}

	/**
	 * The reply that a task's attempt is streaming, or its end if it is very long. Call it again and
	 * again to follow the text: another process's comes a moment after the first call.
	 */
	draft(runId: string, { taskId, attempts }: Pick<TaskDetail, "taskId" | "attempts">): string {
		return this.#read(runId, ({ drafts }, { id }) =>
			drafts.watch({ run: id, task: Number(taskId.slice(5)), attempt: attempts }),
		);
	}

	/** In order, starting after the sequence number `after`. */
	events(
		runId: string,
		{ after = 0, limit = -1 }: { after?: number; limit?: number } = {},
	): TraceEvent[] {
		return this.#read(runId, ({ read }, { id }) =>
			read.events(id, after, limit).map((row) => {
				const update = row.type === "update_published" ? read.update(id, row.seq) : undefined;
				return toTraceEvent(runId, row, update);
			}),
		);
	}

	/** A key's latest updates, oldest first. */
	updateHistory(runId: string, type: string, key: string, limit = 200): WorkflowUpdateRecord[] {
		return this.#read(runId, ({ read }, { id }) =>
			read.updateHistory(id, type, key, limit).map((row) => toUpdateRecord(runId, row)),
		);
	}

	document(runId: string, name: string): string | undefined {
		return this.#read(runId, ({ read }, { id }) => read.document(id, name));
	}

	documentNames(runId: string, prefix = ""): string[] {
		return this.#read(runId, (store, { id }) => planDocumentNames(store, id, prefix));
	}

	journal(runId: string): JsonValue[] {
		return this.#read(runId, ({ read }, { id }) =>
			read.journal(id).map((entry) => JSON.parse(entry)),
		);
	}

	/** The stops and questions of all runs since a time, in milliseconds since the epoch. */
	notices(since: number): Notice[] {
		const store = this.#store();
		return store.read.snapshot(() => noticesSince(store, since));
	}

	/** Changes whenever any process commits. An owner's death is no commit, so it does not show. */
	version(): number {
		return this.#store().version();
	}

	#read<T>(runId: string, read: (store: Store, row: RunRow) => T): T {
		const store = this.#store();
		return store.read.snapshot(() => {
			const row = store.read.run(runId);
			if (!row) throw notFound(runId);
			return read(store, row);
		});
	}
}

function toTaskResult(row: TaskRow, run: RunSummary): TaskResult {
	return {
		...toTaskView(row, run),
		...(row.output !== null && { output: JSON.parse(row.output) }),
		...(row.inputHash !== null && { inputHash: row.inputHash }),
		...(row.data !== null && { data: JSON.parse(row.data) }),
	};
}

function findTask(read: Store["read"], run: RunRow, ref: string): TaskRow {
	const row = read.task(run.id, /^task-\d+$/.test(ref) ? Number(ref.slice(5)) : ref);
	if (!row) throw new WorkflowError("task_not_found", `Run ${run.runId} has no task "${ref}".`);
	return row;
}

function notFound(ref: string): WorkflowError {
	return new WorkflowError(
		"run_not_found",
		ref === "last" ? "There are no runs yet." : `There is no run "${ref}".`,
	);
}
