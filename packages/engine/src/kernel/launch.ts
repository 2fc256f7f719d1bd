import type { Claim, RunIdentity, RunRow, Store } from "@piw/store-sqlite";
import type { AgentWorker } from "../agents/port.ts";
import { WorkflowError } from "../errors.ts";
import type { Budget, RunRelation, RunStatus } from "../view/run-view.ts";
import type { RunningAttempt } from "./attempt.ts";
import { BudgetLedger } from "./budget.ts";
import { applyControl, CONTROLS, type ControlAction } from "./control.ts";
import { kernelDocument, type RunSetup, readKernelDocument, readSetup } from "./documents.ts";
import type { Plan, PlanEvent, Program } from "./plan.ts";
import { programSetup } from "./plan-context.ts";
import { Run } from "./run.ts";
import type { Services } from "./services.ts";
import { addUsage, NO_USAGE, TaskRecord } from "./task-record.ts";
import { resetTask } from "./transitions.ts";
import { LEASE_MS } from "./writer.ts";

interface Ownership {
	worker?: AgentWorker;
	budget?: Budget;
	parent?: { attempt: RunningAttempt; key: string; adopt(child: Run): void };
}

export interface NewRun extends Ownership {
	setup: RunSetup;
	title?: string;
	conversationId?: string;
	dryRun?: boolean;
	link?: { runId: string; relation: RunRelation };
	parked?: boolean;
}

const RESUMABLE: readonly RunStatus[] = [
	"running",
	"paused",
	"blocked",
	"interrupted",
	"failed",
	"timed_out",
];

/** Resolves after the run's first commit. If it rejects, no run exists. */
export async function startRun(
	services: Services,
	program: Program,
	options: NewRun,
): Promise<Run> {
	const { setup, link, parent, budget = {} } = options;
	const createdAt = Math.floor(services.clock.now());
	const identity: RunIdentity = {
		runId: services.ids.runId(createdAt),
		workflow: program.name,
		kind: program.kind,
		title: options.title ?? null,
		conversationId: options.conversationId ?? null,
		parentRunId: link?.runId ?? null,
		relation: link?.relation ?? null,
		nestedKey: parent?.key ?? null,
		dryRun: options.dryRun ? 1 : 0,
		createdAt,
	};
	const continues = link?.relation === "continuation" ? link.runId : undefined;
	const inherited = continues ? inheritTasks(services.store, continues) : [];
	const run = new Run({
		services,
		identity,
		origin: { continues, within: parent?.attempt.run.writer.claim },
		setup,
		tasks: inherited.map(({ task }) => task),
		budget: parent?.attempt.run.budget ?? new BudgetLedger(budget, setup.spentBefore ?? NO_USAGE),
		worker: options.worker,
		parent: parent?.attempt,
	});
	const { writer } = run;
	for (const { task, chunks } of inherited) {
		writer.touch(task, true);
		for (const chunk of chunks) writer.push("artifacts", { task: task.number, chunk });
	}
	const documents = program.documents ?? {};
	for (const [name, text] of Object.entries(documents)) writer.push("documents", { name, text });
	writer.push("documents", kernelDocument("setup", setup));
	writer.push("documents", kernelDocument("budget", budget));
	run.attach(await program.createPlan(programSetup(run, documents)));
	writer.event("run_started", undefined, { workflow: program.name });
	return drive(run, { type: "start" }, options);
}

/** Claims a stored run and goes on with it. If it rejects, the run is as it was. */
export async function resumeRun(
	services: Services,
	runId: string,
	program: Program,
	options: Ownership,
): Promise<Run> {
	const { store } = services;
	const { run, claim } = await claimRun(services, runId, "resume", RESUMABLE, options);
	try {
		run.attach(await program.createPlan(programSetup(run, {})));
	} catch (error) {
		await store.release(claim);
		throw error;
	}
	const { writer } = run;
	writer.event("run_resumed");
	writer.push("documents", kernelDocument("result", {}));
	if (options.budget) writer.push("documents", kernelDocument("budget", run.budget.cap));
	const outline = readKernelDocument(store, claim.id, "outline");
	if (outline) run.scheduler.setOutline(outline);
	for (const task of run.tasks.all()) {
		if (task.status === "running" || task.status === "interrupted") resetTask(run, task);
	}
	run.tasks.recheckAll();
	for (const { key, at } of store.read.timers(claim.id)) run.planner.armTimer(key, at);
	const journal = store.read.journal(claim.id).map((entry) => JSON.parse(entry));
	return drive(run, { type: "resume", journal }, options);
}

/** Pauses, stops or cancels a run that nobody owns. */
export async function controlStoredRun(
	services: Services,
	runId: string,
	action: ControlAction,
): Promise<void> {
	const { from, ending } = CONTROLS[action];
	const { run } = await claimRun(services, runId, action, from, {});
	run.attach(NO_PLAN);
	run.end(ending);
	await run.done;
}

const NO_PLAN: Plan = {
	on: () => [],
	execute: () => Promise.reject(new Error("A run that is being stopped starts no task.")),
};

async function drive(
	run: Run,
	first: PlanEvent,
	options: Ownership & { parked?: boolean },
): Promise<Run> {
	run.planner.tell(first);
	run.planner.drain();
	options.parent?.adopt(run);
	if (options.parked || run.services.owned.closing) applyControl(run, "park");
	await run.writer.commit();
	return run;
}

export function wrongStatus(runId: string, status: string, verb: string): WorkflowError {
	return new WorkflowError("wrong_status", `Cannot ${verb} run ${runId}: its status is ${status}.`);
}

async function claimRun(
	services: Services,
	runId: string,
	verb: string,
	from: readonly RunStatus[],
	options: Ownership,
): Promise<{ run: Run; claim: Claim }> {
	const { store, clock } = services;
	const now = Math.floor(clock.now());
	const parent = options.parent?.attempt;
	const lease = { now, until: now + LEASE_MS, within: parent?.run.writer.claim };
	const claim = await store.claim(runId, lease, ({ status }) => {
		if (!from.includes(status as RunStatus)) throw wrongStatus(runId, status, verb);
	});
	const row = store.read.run(runId) as RunRow;
	const setup = readSetup(store, row.id);
	const cap = raised(readKernelDocument(store, row.id, "budget"), options.budget);
	const run = new Run({
		services,
		identity: row,
		origin: { claim, row },
		setup,
		tasks: store.read.tasks(row.id, { values: true }).map(TaskRecord.fromRow),
		budget:
			parent?.run.budget ?? new BudgetLedger(cap, addUsage(row, setup.spentBefore ?? NO_USAGE)),
		worker: options.worker,
		parent,
	});
	return { run, claim };
}

/** A cap that is given replaces the stored one of its kind, and the other kind stays. */
export function raised(stored: Budget | undefined, given: Budget | undefined): Budget {
	return { usd: given?.usd ?? stored?.usd, tokens: given?.tokens ?? stored?.tokens };
}

/** A continuation begins with copies of its parent's tasks, which cost it nothing. */
function inheritTasks(store: Store, runId: string): { task: TaskRecord; chunks: string[] }[] {
	const { id } = store.read.run(runId) as RunRow;
	return store.read.tasks(id, { values: true }).map((row) => ({
		task: TaskRecord.fromRow({ ...row, ...NO_USAGE, reused: 1 }),
		chunks: store.read.artifactChunks(id, row.number),
	}));
}
