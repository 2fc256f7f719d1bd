import {
	type Attempt,
	hasEnded,
	type JsonValue,
	messageOf,
	type Plan,
	type PlanChange,
	type Program,
	type ProgramSetup,
	REOPENED,
	type Task,
	WorkflowError,
} from "@piw/engine/internal";
import {
	checkCommands,
	lazyWorktrees,
	ProjectFiles,
	Recheck,
	type TaskHost,
} from "@piw/tasks/internal";
import { Agents } from "../calls/agents.ts";
import { type AgentCall, callOf } from "../calls/call.ts";
import { createWork, judgeGate } from "../calls/work.ts";
import type { Script } from "../source/script.ts";
import { endRun, noteBranches } from "./ending.ts";
import { AnswerOrder } from "./order.ts";
import { Pass, type PassParts } from "./pass.ts";
import { PilotNotes } from "./pilot.ts";
import {
	LEAD,
	outlineOf,
	phasesOf,
	type ScriptHost,
	type ScriptInput,
	SNAPSHOT,
	type Snapshot,
	snapshotOf,
} from "./script-run.ts";

/** Finds a missing agent, model, sandbox or repository before anything is spent. */
async function checkNamed(host: TaskHost, agents: Agents, script: Script): Promise<void> {
	const { file, meta, choices, commandAt } = script;
	const at =
		(line: number) =>
		(cause: unknown): never => {
			const code = cause instanceof WorkflowError ? cause.code : "invalid_workflow";
			throw new WorkflowError(code, `${file}:${line}: ${messageOf(cause)}`, { cause });
		};
	const models = meta.phases?.flatMap(({ model }) => (model ? { model, line: 1 } : [])) ?? [];
	// With a phase's model, a call that names none may never need the default.
	const named = choices.map((choice) => ({ ...choice, model: choice.model ?? models[0]?.model }));
	for (const choice of [...models, ...named]) await agents.prepare(choice).catch(at(choice.line));
	if (commandAt !== undefined) await checkCommands(host).catch(at(commandAt));
}

/** One lead task runs the script, and adds a task for each of its calls. */
async function createScriptPlan(setup: ProgramSetup, host: ScriptHost): Promise<Plan> {
	const { run: context } = setup;
	const isNew = context.task(LEAD) === undefined;
	const mayHaveSome = [...context.tasks()].some(({ data }) => {
		const { isolation, agentType } = Object(data);
		return isolation ?? agentType;
	});
	const worktrees = lazyWorktrees(context, host.worktreesDir, mayHaveSome);
	try {
		return {
			...(await preparePlan(setup, host, worktrees.get)),
			close: () =>
				worktrees.close(() => ["completed", "cancelled"].includes(context.summary().status)),
		};
	} catch (error) {
		await Promise.allSettled([worktrees.close(() => isNew)]);
		throw error;
	}
}

/** The plan, on worktrees that its caller closes. */
export async function preparePlan(
	setup: ProgramSetup,
	host: ScriptHost,
	worktrees: TaskHost["worktrees"],
): Promise<Plan> {
	const { run: context, ...lent } = setup;
	const snapshot = snapshotOf(context);
	const { script, follows } = snapshot;
	const stored = [...context.tasks()].filter(({ key }) => key !== LEAD);
	// One that was given as text has no file, and its name may be that of a folder of the project.
	const own = /\.js$/i.test(script.file) ? [script.file] : [];
	const files = new ProjectFiles(context, own, setup.root);
	const place = { ...lent, context, files, worktrees, machines: host.machines, mayIsolate: true };
	const recheck = new Recheck(place, (run) => preparePlan({ ...setup, run }, host, worktrees));
	const { current = {} } = context.input as ScriptInput;
	const taskHost = { ...place, recheck, current };
	const agents = new Agents(taskHost, host.agents);
	const workFor = createWork(taskHost, agents, host.nest);
	if (!context.task(LEAD)) await checkNamed(taskHost, agents, script);
	for (const call of stored.filter(({ status }) => !hasEnded(status)).map(callOf)) {
		await workFor(call).prepare(call);
	}

	const phases = new Set([...phasesOf(script), ...stored.map(({ group }) => group)]);
	let journal: JsonValue[] = [];
	let order: AnswerOrder | undefined;
	let pilot: PilotNotes | undefined;
	/** Calls that were cut short start again beside the script, and may do so before it. */
	const startedEarly: string[] = [];
	let signalled: PlanChange[] = [];

	// A run that was only cut short replays its failures, since paid work may rest on those nulls.
	function resume(): PlanChange[] {
		const outline: PlanChange = { type: "outline", outline: outlineOf(phases, host) };
		if (context.task(LEAD)?.status === "pending") {
			const reopened = stored.filter(({ statusDetail }) => statusDetail === REOPENED);
			return [outline, ...reopened.map(({ key }) => ({ type: "supersede", key }) as const)];
		}
		// A failure that another call took up stays, since that call's work rests on it.
		const takenUp = new Set(
			stored.flatMap((task) =>
				task.status === "superseded" || task.statusDetail === "no_conversation"
					? []
					: (callOf<AgentCall>(task).follows ?? []),
			),
		);
		// Each comes back when the script makes that call again, which it may not.
		const unfinished = stored.filter(
			({ key, status }) => status !== "completed" && status !== "superseded" && !takenUp.has(key),
		);
		return [
			outline,
			...unfinished.map(({ key }) => ({ type: "supersede", key, forget: true }) as const),
			{ type: "retry", key: LEAD },
		];
	}

	function startPass(own: (order: AnswerOrder) => Pick<PassParts, "attempt" | "apply">) {
		order = new AnswerOrder(journal, follows ? journalOf(follows) : []);
		for (const key of startedEarly) order.started(key);
		if (context.limit) pilot = new PilotNotes();
		return new Pass({ context, host, agents, workFor, order, pilot, phases, ...own(order) }).run(
			snapshot,
		);
	}

	function runScript(attempt: Attempt): Promise<JsonValue> {
		return startPass((order) => ({
			attempt,
			apply(changes, awaited) {
				attempt.signal.throwIfAborted();
				signalled = changes;
				// A commit that fails ends the attempt.
				if (changes.length > 0) attempt.signalPlan(null).catch(() => {});
				// While the attempt waits it holds no slot, and does not keep the run from pausing.
				for (const key of awaited) {
					attempt.waitFor([key]).then(
						() => order.arrived(key),
						() => {},
					);
				}
			},
		})).finally(() => attempt.ended || noteBranches(context, host.runs));
	}

	const rehearse: Plan["rehearse"] = async (carryOut) => {
		const pass = startPass((order) => ({
			async apply(changes, awaited) {
				await carryOut(changes);
				for (const key of awaited) {
					if (hasEnded((context.task(key) as Task).status)) order.arrived(key);
					else order.started(key);
				}
			},
		}));
		// However it stops, the calls so far are all that can be known.
		await pass.catch(() => {});
		await carryOut([{ type: "supersede", key: LEAD }]);
	};

	function journalOf(runId: string): JsonValue[] {
		try {
			return host.runs.journal(runId);
		} catch (error) {
			if (Object(error).code === "run_not_found") return [];
			throw error;
		}
	}

	function runCall(task: Task, attempt: Attempt): Promise<JsonValue> {
		if (order) order.started(task.key);
		else startedEarly.push(task.key);
		return workFor(callOf(task)).run(task, attempt, callOf(task)) as Promise<JsonValue>;
	}

	return {
		on(event) {
			switch (event.type) {
				case "start":
					return [
						{ type: "outline", outline: outlineOf(phases, host) },
						{ type: "add", task: { key: LEAD, group: LEAD, structural: true } },
					];
				case "resume":
					journal = event.journal;
					return resume();
				case "ready": {
					const [{ key }, call] = [event.task, callOf(event.task)];
					return key === LEAD ? [] : (workFor(call).ready?.(key, call) ?? []);
				}
				case "signal":
					return signalled.splice(0);
				case "settled":
					if (event.task.key !== LEAD) return judgeGate(event.task);
					return endRun(context, {
						width: host.width,
						name: script.meta.name,
						phases,
						lead: event.task,
						pilot: pilot?.record(),
					});
				default:
					return [];
			}
		},
		execute: (task, attempt) => (task.key === LEAD ? runScript(attempt) : runCall(task, attempt)),
		rehearse,
	};
}

/** A program for `engine.resume`. It needs none of the script's files. */
export function storedScriptProgram(name: string, host: ScriptHost): Program {
	return { name, kind: "script", createPlan: (setup) => createScriptPlan(setup, host) };
}

/** A program for `engine.start`, whose input is a `ScriptInput`. */
export function scriptProgram(snapshot: Snapshot, host: ScriptHost): Program {
	const documents = { [SNAPSHOT]: JSON.stringify(snapshot) };
	return { ...storedScriptProgram(snapshot.script.meta.name, host), documents };
}
