import {
	type Attempt,
	type JsonValue,
	messageOf,
	type Plan,
	type PlanChange,
	type ProgramSetup,
	type Task,
	WorkflowError,
} from "@piw/engine/internal";
import { hashOf, lazyWorktrees, ProjectFiles, Recheck, type Upstream } from "@piw/tasks/internal";
import { Agents } from "../calls/agents.ts";
import { briefFor, type Call, callOf, promptOf } from "../calls/call.ts";
import type { Script } from "../source/script.ts";
import { endRun } from "./ending.ts";
import { AnswerOrder } from "./order.ts";
import { Pass } from "./pass.ts";
import {
	LEAD,
	outlineOf,
	phasesOf,
	type ScriptHost,
	type ScriptInput,
	snapshotOf,
} from "./script-run.ts";

function upstreamOf({ after }: Call): Upstream {
	return { changes: [], inPlace: after === undefined ? [] : [after] };
}

/** Finds a missing agent, model or repository before anything is spent. */
async function checkNamed(agents: Agents, { file, meta, choices }: Script): Promise<void> {
	const models = meta.phases?.flatMap(({ model }) => (model ? { model, line: 1 } : [])) ?? [];
	// With a phase's model, a call that names none may never need the default.
	const named = choices.map((choice) => ({ ...choice, model: choice.model ?? models[0]?.model }));
	for (const choice of [...models, ...named]) {
		await agents.prepare(choice).catch((cause) => {
			const code = cause instanceof WorkflowError ? cause.code : "invalid_workflow";
			throw new WorkflowError(code, `${file}:${choice.line}: ${messageOf(cause)}`, { cause });
		});
	}
}

/** One lead task runs the script, and adds a task for each of its calls. */
export async function createScriptPlan(
	{ run: context, checkAgent, search }: ProgramSetup,
	host: ScriptHost,
): Promise<Plan> {
	const snapshot = snapshotOf(context);
	const { script, follows } = snapshot;
	const stored = [...context.tasks()].filter(({ key }) => key !== LEAD);
	const isNew = context.task(LEAD) === undefined;
	const mayHaveSome = stored.some((task) => callOf(task).isolation ?? callOf(task).agentType);
	const worktrees = lazyWorktrees(context, host.worktreesDir, mayHaveSome);
	const files = new ProjectFiles(context, [script.file]);
	const place = { context, files, search, worktrees: worktrees.get, mayIsolate: true };
	const recheck = new Recheck(place);
	const { current = {} } = context.input as ScriptInput;
	const agents = new Agents({ ...place, recheck, checkAgent, current }, host.agents);
	try {
		if (isNew) await checkNamed(agents, script);
		for (const task of stored) {
			if (task.status !== "completed" && task.status !== "superseded")
				await agents.prepare(callOf(task));
		}
	} catch (error) {
		await Promise.allSettled([worktrees.close(() => isNew)]);
		throw error;
	}

	const phases = new Set([...phasesOf(script), ...stored.map(({ group }) => group)]);
	let journal: JsonValue[] = [];
	let order: AnswerOrder | undefined;
	/** Calls that were cut short start again beside the script, and may do so before it. */
	const startedEarly: string[] = [];
	let signalled: PlanChange[] = [];

	// A run that was only cut short replays its failures, since paid work may rest on those nulls.
	function resume(): PlanChange[] {
		const outline: PlanChange = { type: "outline", outline: outlineOf(phases) };
		if (context.task(LEAD)?.status === "pending") return [outline];
		// Each comes back when the script makes that call again, which it may not.
		const unfinished = stored.filter(({ status }) => status !== "completed");
		return [
			outline,
			...unfinished.map(({ key }) => ({ type: "supersede", key }) as const),
			{ type: "retry", key: LEAD },
		];
	}

	function ready(task: Task): PlanChange {
		const call = callOf(task);
		const { identity, placement } = agents.get(call);
		return {
			type: "hash",
			key: task.key,
			inputHash: identity(hashOf(promptOf(call))).join("."),
			check: recheck.from(() => ({ placement, upstream: upstreamOf(call) })),
		};
	}

	function runScript(attempt: Attempt): Promise<JsonValue> {
		order = new AnswerOrder(journal, follows ? journalOf(follows) : []);
		for (const key of startedEarly) order.started(key);
		function apply(changes: PlanChange[]): void {
			attempt.signal.throwIfAborted();
			signalled = changes;
			// A commit that fails ends the attempt.
			attempt.signalPlan(null).catch(() => {});
		}
		return new Pass({ context, host, agents, order, phases, attempt, apply }).run(snapshot);
	}

	function journalOf(runId: string): JsonValue[] {
		try {
			return host.runs.journal(runId);
		} catch (error) {
			if (Object(error).code === "run_not_found") return [];
			throw error;
		}
	}

	async function runCall(task: Task, attempt: Attempt): Promise<JsonValue> {
		if (order) order.started(task.key);
		else startedEarly.push(task.key);
		const call = callOf(task);
		const [value, changes] = await agents
			.get(call)
			.run(task, attempt, { upstream: upstreamOf(call) }, () => briefFor(task.key, call));
		return { value, ...changes };
	}

	return {
		on(event) {
			switch (event.type) {
				case "start":
					return [
						{ type: "outline", outline: outlineOf(phases) },
						{ type: "add", task: { key: LEAD, group: LEAD, structural: true } },
					];
				case "resume":
					journal = event.journal;
					return resume();
				case "ready":
					return event.task.key === LEAD ? [] : [ready(event.task)];
				case "signal":
					return signalled.splice(0);
				case "settled":
					if (event.task.key !== LEAD) return [];
					return endRun(context, { name: script.meta.name, phases, lead: event.task }, host.onLog);
				default:
					return [];
			}
		},
		execute: (task, attempt) => (task.key === LEAD ? runScript(attempt) : runCall(task, attempt)),
		close: () =>
			worktrees.close(() => ["completed", "cancelled"].includes(context.summary().status)),
	};
}
