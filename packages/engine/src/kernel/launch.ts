import type { Claim, RunIdentity, RunRow } from "@piw/store-sqlite/internal";
import { WorkflowError } from "../model/errors.ts";
import type { JsonValue } from "../model/json.ts";
import type { Program } from "../model/plan.ts";
import type { AgentWorker } from "../model/port.ts";
import type { Budget, RunRelation, RunStatus, RunView } from "../model/run-view.ts";
import { addUsage, NO_USAGE, storedUsage } from "../model/usage.ts";
import type { RunNested, RunningAttempt } from "./attempt.ts";
import { BudgetLedger, raised } from "./budget.ts";
import {
	type AgentRules,
	changedRules,
	kernelDocument,
	movedTo,
	type RunSetup,
	readKernelDocument,
	readSetup,
} from "./documents.ts";
import { inherited } from "./endings.ts";
import { followUpWithin, inheritTasks, stepsUpTo } from "./inheritance.ts";
import { bookLostRequests, owedBy } from "./lost-requests.ts";
import type { Services } from "./owned-runs.ts";
import { checkRules, programSetup } from "./plan-context.ts";
import { EarlierResults } from "./reuse.ts";
import { Run } from "./run.ts";
import { followedUp } from "./standing.ts";
import { TaskRecord } from "./task-record.ts";
import { LEASE_MS } from "./writer.ts";

interface Ownership {
	worker?: AgentWorker;
	budget?: Budget;
	/** What changes in the rules of the run's agents. */
	rules?: AgentRules;
	parent?: Parent;
	parked?: boolean;
}

/** Where a nested run belongs. */
interface Parent {
	run: Run;
	attempt: RunningAttempt;
	key: string;
	sharesWidth?: boolean;
}

interface NewRun extends Ownership {
	setup: RunSetup;
	runId?: string;
	title?: string;
	conversationId?: string;
	dryRun?: boolean;
	limit?: number;
	link?: { runId: string; relation: RunRelation };
}

export const RESUMABLE: readonly RunStatus[] = [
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
		runId: options.runId ?? services.ids.runId(createdAt),
		workflow: program.name,
		kind: program.kind,
		title: options.title ?? null,
		conversationId: options.conversationId ?? null,
		parentRunId: link?.runId ?? null,
		relation: link?.relation ?? null,
		nestedKey: parent?.key ?? null,
		dryRun: options.dryRun ? 1 : 0,
		itemLimit: options.limit,
		createdAt,
	};
	const continues = link?.relation === "continuation" ? link.runId : undefined;
	const copies = continues
		? inheritTasks(services.store, continues)
		: stepsUpTo(services.store, program, setup);
	const run: Run = new Run(services, {
		identity,
		origin: { continues, within: parent?.run.writer.claim },
		setup,
		tasks: copies.map(({ task }) => task),
		budget: parent?.run.budget ?? new BudgetLedger(budget, setup.spentBefore ?? NO_USAGE),
		worker: options.worker,
		rules: parent?.run.rules ?? { ...options.rules },
		parent: parent?.attempt,
		within: parent?.run,
		runNested: nestedUnder(services, () => run),
	});
	const { writer } = run;
	for (const { task, chunks, turns } of copies) {
		for (const turn of turns) writer.push("turns", turn);
		writer.touch(task, true);
		for (const chunk of chunks) writer.push("artifacts", { task: task.number, chunk });
	}
	const documents = program.documents ?? {};
	for (const [name, text] of Object.entries(documents)) writer.push("documents", { name, text });
	writer.push("documents", kernelDocument("setup", setup));
	writer.push("documents", kernelDocument("budget", budget));
	await setUp(services, run, program, parent, documents);
	writer.event("run_started", undefined, { workflow: program.name });
	run.planner.tell({ type: "start" });
	return drive(services, run, options);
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
	const { writer } = run;
	try {
		run.desk.load();
		await setUp(services, run, program, options.parent);
		writer.event("run_resumed");
		writer.push("documents", kernelDocument("result", {}));
		if (options.budget) writer.push("documents", kernelDocument("budget", run.budget.cap));
		const lost = bookLostRequests(run, services.clock);
		run.planner.resume(store, claim.id);
		const { code, message = "" } = writer.reason ?? {};
		if (code === "plan_error") throw new WorkflowError("invalid_workflow", message);
		if (lost.tokens > 0) options.parent?.attempt.charge(lost, true);
	} catch (error) {
		await run.refuse(error);
		throw error;
	}
	return drive(services, run, options);
}

async function setUp(
	services: Services,
	run: Run,
	program: Program,
	parent: Parent | undefined,
	documents?: Program["documents"],
): Promise<void> {
	await checkRules(run);
	run.planner.plan = await program.createPlan(programSetup(services, run, documents));
	run.planner.earlier = parent
		? earlierWithin(parent)
		: EarlierResults.of(services.store, run.writer.identity, run.setup);
	services.owned.add(run);
}

/** A follow-up that retries the task around a nested run has all of that run done afresh. */
function earlierWithin({ run, attempt: { task }, key }: Parent): EarlierResults | undefined {
	const [request] = followedUp(run.setup);
	const isRetried = request?.action === "retry" && request.task === task.key;
	return isRetried ? undefined : run.planner.earlier?.within(task, key);
}

async function drive({ closing }: Services, run: Run, { parent, parked }: Ownership): Promise<Run> {
	if (parent) follow(parent, run);
	if (parked || closing) run.control("park");
	await run.writer.commit();
	return run;
}

export function wrongStatus(runId: string, status: string, verb: string): WorkflowError {
	return new WorkflowError("wrong_status", `Cannot ${verb} run ${runId}: its status is ${status}.`);
}

export async function claimRun(
	services: Services,
	runId: string,
	verb: string,
	from: readonly RunStatus[],
	options: Ownership,
): Promise<{ run: Run; claim: Claim }> {
	const { store, clock } = services;
	const now = Math.floor(clock.now());
	const { parent } = options;
	const lease = { now, until: now + LEASE_MS, within: parent?.run.writer.claim };
	const claim = await store.claim(runId, lease, ({ status }) => {
		if (!from.includes(status as RunStatus)) throw wrongStatus(runId, status, verb);
	});
	try {
		return { run: loadRun(services, claim, options), claim };
	} catch (error) {
		await store.release(claim);
		throw error;
	}
}

function loadRun(services: Services, claim: Claim, options: Ownership): Run {
	const { store } = services;
	const { parent } = options;
	const row = store.read.run(claim.runId) as RunRow;
	const setup = movedTo(readSetup(store, row.id), parent?.run.setup.cwd);
	const cap = raised(readKernelDocument(store, row.id, "budget"), options.budget);
	const spent = addUsage(storedUsage(row), setup.spentBefore ?? NO_USAGE);
	const run: Run = new Run(services, {
		identity: row,
		origin: { claim, row },
		setup,
		tasks: store.read.tasks(row.id, { values: true }).map(TaskRecord.fromRow),
		budget: parent?.run.budget ?? new BudgetLedger(cap, addUsage(spent, owedBy(store, row))),
		worker: options.worker,
		rules:
			parent?.run.rules ?? changedRules(readKernelDocument(store, row.id, "agents"), options.rules),
		parent: parent?.attempt,
		within: parent?.run,
		runNested: nestedUnder(services, () => run),
	});
	return run;
}

function nestedUnder(services: Services, run: () => Run): RunNested {
	return (attempt, key, program, input, options) =>
		runNested(services, { ...options, run: run(), attempt, key }, program, input);
}

/** Drives a child run to its next stop on behalf of a parent's attempt. */
async function runNested(
	services: Services,
	parent: Parent,
	program: Program,
	input: JsonValue,
): Promise<RunView> {
	const { run, attempt, key } = parent;
	if (run.nested.has(key)) throw new Error(`The nested run "${key}" is already under way.`);
	run.nested.set(key, undefined);
	let wake = (): void => {};
	const awake = run.waits.suspend(attempt, (done) => {
		wake = done;
	});
	awake.catch(() => {});
	try {
		const view = services.runs.view(
			await run.outlast(driveChild(services, parent, program, input)),
		);
		// A pause of the child is a pause of the family: the parent's task goes on with it later.
		if ((view.status === "paused" || view.status === "interrupted") && view.reason) {
			attempt.interrupt(view.reason);
		}
		return view;
	} finally {
		run.nested.delete(key);
		run.writer.commit();
		wake();
		await awake;
	}
}

async function driveChild(
	services: Services,
	parent: Parent,
	program: Program,
	input: JsonValue,
): Promise<string> {
	const { run, attempt, key } = parent;
	const { setup, worker, writer } = run;
	const { cwd, startedIn, model, thinking } = setup;
	const stored = services.store.read.nestedRun(run.runId, key);
	if (stored && (stored.status === "completed" || stored.status === "cancelled"))
		return stored.runId;
	const child = stored
		? await resumeRun(services, stored.runId, program, { worker, parent })
		: await startRun(services, program, {
				setup: {
					input,
					cwd,
					startedIn,
					model,
					thinking,
					...followUpWithin(services.store, setup, key),
				},
				conversationId: writer.identity.conversationId ?? undefined,
				dryRun: writer.identity.dryRun === 1,
				limit: writer.identity.itemLimit ?? undefined,
				link: { runId: run.runId, relation: "nested" },
				worker,
				parent,
			});
	await child.done;
	return child.resumedTooLate && !attempt.ended
		? driveChild(services, parent, program, input)
		: child.runId;
}

/** Binds a child to its parent's fate, including whatever befell the parent during set-up. */
function follow({ run, attempt, key, sharesWidth }: Parent, child: Run): void {
	if (sharesWidth) child.shareWidthOf(run);
	const park = (): void => child.end(inherited(run.writer));
	run.nested.set(key, child);
	if (attempt.ended) park();
	else if (run.pauseReason) child.windDown({ status: "paused", reason: run.pauseReason });
	attempt.onEnd.push(park);
}
