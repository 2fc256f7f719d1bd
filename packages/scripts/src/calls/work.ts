import {
	type Attempt,
	type JsonValue,
	type PlanChange,
	type Program,
	type Task,
	type TaskDefinition,
	TaskError,
} from "@piw/engine/internal";
import {
	askAtCheckpoint,
	type CommandResult,
	commandFailed,
	DEFAULT_MAX_RUNTIME_MS,
	hashOf,
	type PreparedCommand,
	prepareCommand,
	type TaskHost,
	type Workplace,
	workIn,
} from "@piw/tasks/internal";
import type { Agents } from "./agents.ts";
import { briefFor, promptOf } from "./brief.ts";
import {
	type AgentCall,
	basisOf,
	type Call,
	type CallOutput,
	type CheckpointCall,
	type CommandCall,
	callOf,
	upstreamOf,
	type WorkflowCall,
} from "./call.ts";

/**
 * Makes a nested run's program, or nothing in a dry run of a kind that has none. `version` differs
 * if a stored run could not go on with it.
 */
export type Nest = (
	call: WorkflowCall,
	run: { signal: AbortSignal; dryRun: boolean },
) => Promise<{ program: Program; input: JsonValue; version: string } | undefined>;

/** How the tasks of one kind of call are done. */
export interface Work<T extends Call = Call> {
	/** Await it before the others. It rejects if the call could not run. */
	prepare(call: T): Promise<Pick<TaskDefinition, "model" | "timeoutMs">>;
	ready?(key: string, call: T): PlanChange[];
	run(task: Task, attempt: Attempt, call: T): Promise<CallOutput>;
}

function agentWork({ recheck }: TaskHost, agents: Agents): Work<AgentCall> {
	return {
		prepare: async (call) => (await agents.prepare(call)).definition,
		ready(key, call) {
			const { identity, placement } = agents.get(call);
			const inputHash = identity(hashOf([promptOf(call), ...basisOf(call)])).join(".");
			const check = recheck.from(() => ({ placement, upstream: upstreamOf(call) }));
			// A label is often an item's position, which moves when the list changes. With a hint, it
			// may be all that tells two calls apart.
			return [{ type: "hash", key, inputHash, anyKey: !call.hint, check }];
		},
		async run(task, attempt, call) {
			const from = { upstream: upstreamOf(call), conversation: call.conversation, diff: call.diff };
			let replaces: string[] = [];
			const brief = (place: Workplace) => {
				replaces = (place.worktree?.combined ?? []).flatMap(({ key, status, branch }) =>
					status === "conflict" && call.own?.includes(key) ? branch : [],
				);
				return briefFor(task.key, call, place);
			};
			const [value, changes] = await agents.get(call).run(task, attempt, from, brief);
			return { value, ...changes, ...(replaces.length > 0 && { replaces }) };
		},
	};
}

function commandWork(host: TaskHost): Work<CommandCall> {
	const prepared = new Map<string, PreparedCommand>();
	const placementOf = ({ isolation }: CommandCall) =>
		isolation ? { worktree: { fromUpstream: false } } : {};
	function commandFor(key: string, call: CommandCall): PreparedCommand {
		const { label, phase, isolation, from, timeoutMs, ...rest } = call;
		const { after, changes, judges, succeeds, ...options } = rest;
		const spec = { allowFailure: true, ...options, ...placementOf(call), maxRuntimeMs: 0 };
		const command = prepared.get(key) ?? prepareCommand(host, spec);
		prepared.set(key, command);
		return command;
	}
	return {
		prepare: async ({ timeoutMs = DEFAULT_MAX_RUNTIME_MS }) => ({ timeoutMs }),
		ready(key, call) {
			const command = commandFor(key, call);
			const check = command.check(() => ({
				placement: placementOf(call),
				upstream: upstreamOf(call),
			}));
			return [{ type: "hash", key, inputHash: command.identity.join("."), check }];
		},
		run: (task, attempt, call) =>
			commandFor(task.key, call).run(task, attempt, { upstream: upstreamOf(call) }),
	};
}

function checkpointWork({ context }: TaskHost): Work<CheckpointCall> {
	return {
		prepare: async () => ({}),
		// Its key holds the question, and all the work that came before it.
		ready: (key) => [{ type: "hash", key, inputHash: "answered" }],
		run: async (_task, attempt, call) => ({
			value: await askAtCheckpoint(context, attempt, call.question, call),
		}),
	};
}

/** A gate's task completes whatever its exit code, so that a rerun can reuse it, and is then failed. */
export function judgeGate(task: Task): PlanChange[] {
	const { key, status, output } = task;
	const { judges, command } = callOf<CommandCall>(task);
	const result =
		judges && status === "completed" && ((output as CallOutput).control as CommandResult);
	if (!result || result.ok) return [];
	const { message } = commandFailed(command, result);
	return [{ type: "revise", key, status: "failed", detail: "gate_failed", message }];
}

/** The task is never reused. On a rerun, the nested run reuses its own tasks. */
function workflowWork(host: TaskHost, nest: Nest): Work<WorkflowCall> {
	const { context } = host;
	return {
		prepare: async () => ({}),
		async run(task, attempt, call) {
			const nested = await nest(call, { signal: attempt.signal, dryRun: context.dryRun });
			if (!nested) return { value: null };
			const { program, input, version } = nested;
			const pin = `called/${task.taskId}.version`;
			if (context.document(pin) === undefined) await context.saveDocument(pin, version);
			if (context.document(pin) !== version) {
				const message = `${call.label} has changed since it began. Undo the change, or rerun.`;
				throw new TaskError("workflow_changed", message);
			}
			const where = { owner: task.taskId, placement: {}, canWrite: true, upstream: upstreamOf({}) };
			const [{ runId, status, reason, finalOutput = null }, changes] = await workIn(
				host,
				attempt,
				where,
				() => attempt.runNested(task.key, program, input, { sharesWidth: true }),
			);
			if (status === "completed")
				return { value: finalOutput, control: { schema: "nested-workflow-v1", runId }, ...changes };
			const message = `Nested run ${runId}: ${status}. ${reason?.message ?? ""}`;
			throw status === "blocked"
				? new TaskError(reason?.code ?? status, message, { status })
				: new TaskError("nested_workflow_failed", message);
		},
	};
}

/** Gives the `Work` for any call of a run. */
export function createWork(host: TaskHost, agents: Agents, nest: Nest): (call: Call) => Work {
	const kinds: Record<string, Work> = {
		prompt: agentWork(host, agents),
		command: commandWork(host),
		question: checkpointWork(host),
		workflow: workflowWork(host, nest),
	};
	const fields = Object.keys(kinds);
	return (call) => kinds[fields.find((field) => field in call) as string] as Work;
}
