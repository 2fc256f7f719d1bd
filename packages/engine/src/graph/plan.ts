import { WorkflowError } from "../model/errors.ts";
import type { JsonObject, JsonValue } from "../model/json.ts";
import type { Attempt, Plan, PlanChange, PlanContext, PlanEvent, Program } from "../model/plan.ts";
import type { ResolvedModel } from "../model/port.ts";
import type { WorkflowNodeResult } from "../model/run-state.ts";
import type { RunReason } from "../model/run-view.ts";
import type { Task } from "../model/task.ts";
import { GraphMemory, isPresentation } from "../read/graph-state.ts";
import { CALLBACK_TIMEOUT_MS, presentationMessage, presentationTask } from "./callbacks.ts";
import { type Graph, outlineOf, type Stop } from "./compile.ts";
import { executeStop } from "./execute.ts";
import type { OpenDecision } from "./human-decision.ts";
import { agentOf, type GraphWorktrees, hasOwnAgent } from "./place.ts";
import { Step } from "./step.ts";
import type { AnyWorkflow, WorkflowEdge } from "./types.ts";

const DEFAULT_MAX_STEPS = 100;
const DEFAULT_TIMEOUT_MS = 15 * 60_000;

/** For a continuation: the inherited task whose output the answer replaces, if any. */
export interface Answered {
	replace?: { key: string; output: JsonValue };
}

interface Lent {
	answered?: Answered;
	worktrees?: GraphWorktrees;
}

interface Prepared extends Pick<Lent, "answered"> {
	/** Of each agent node. */
	models: ReadonlyMap<string, string>;
	worktree?: Awaited<ReturnType<GraphWorktrees>>;
}

type Ending = Extract<PlanChange, { type: "end" }>;

/** Keeps what a workflow's functions need, until the function that it gives is called. */
type Hold = () => () => Promise<void>;

const HOLDS = new WeakMap<object, Hold>();

/** For a workflow whose functions run elsewhere. Each run takes `hold` from its first step until it stops. */
export function holdDuringRuns(workflow: AnyWorkflow, hold: Hold): void {
	HOLDS.set(workflow, hold);
}

export function graphProgram(graph: Graph, { answered, worktrees }: Lent = {}): Program {
	const { name, worktree: wanted } = graph.workflow;
	return {
		name,
		kind: "graph",
		async createPlan({ run, checkAgent }) {
			const models = new Map<string, string>();
			let usual: ResolvedModel | undefined;
			for (const stop of graph.stops.values()) {
				if (!("node" in stop) || stop.node.nodeType !== "agent") continue;
				const isOwn = hasOwnAgent(stop.node);
				const resolved =
					(!isOwn && usual) || (await checkAgent({ cwd: run.cwd, ...agentOf(run, stop.node) }));
				if (!isOwn) usual = resolved;
				models.set(stop.id, resolved.model);
			}
			if (wanted && !worktrees) {
				const message = `Workflow "${name}" needs a worktree, so run it through piw, Pi or @piw/host.`;
				throw new WorkflowError("invalid_workflow", message);
			}
			const worktree = wanted ? await worktrees?.(run, Object(wanted).setup) : undefined;
			return new GraphPlan(graph, run, { models, answered, worktree });
		},
	};
}

/** Runs one node at a time. Each visit is a task, keyed `node#visit`. */
class GraphPlan implements Plan {
	readonly #graph: Graph;
	readonly #run: PlanContext;
	readonly #models: Prepared["models"];
	readonly #worktree: Prepared["worktree"];
	readonly #answered: Answered | undefined;
	readonly #memory: GraphMemory;
	readonly #visits = new Map<string, number>();
	#step: Step | undefined;
	/** How the run ends, once its presentation is ready. */
	#ending: Ending | undefined;
	/** True while an answer is being written into the inherited tasks. */
	#answering = false;
	#release: ReturnType<Hold> | undefined;

	constructor(graph: Graph, run: PlanContext, { models, answered, worktree }: Prepared) {
		this.#graph = graph;
		this.#run = run;
		this.#models = models;
		this.#worktree = worktree;
		this.#answered = answered;
		this.#memory = new GraphMemory(run.input);
	}

	on(event: PlanEvent): PlanChange[] {
		switch (event.type) {
			case "start":
				return [
					{ type: "outline", outline: outlineOf(this.#graph, this.#models) },
					// A follow-up begins with the steps that it keeps.
					...(this.#answered ? this.#start() : this.#replay()),
				];
			case "resume":
				return this.#replay();
			case "settled":
				return this.#answering ? this.#replay() : this.#settled(event.task);
			default:
				return [];
		}
	}

	execute(task: Task, attempt: Attempt): Promise<JsonValue> {
		this.#release ??= HOLDS.get(this.#graph.workflow)?.();
		if (this.#ending) return this.#present(task, attempt, this.#ending);
		const step = new Step(this.#graph, this.#run, this.#memory.current, task, attempt);
		const stop = this.#stop(task.group);
		this.#step = step;
		if (!this.#worktree) return executeStop(stop, step);
		// Preparing the worktree is not the node's own time.
		attempt.setTimeout(null);
		return this.#worktree.run(attempt, async (place) => {
			step.place = place;
			if (stop.kind === "shell" || stop.kind === "action")
				await place.beforeTool?.({ name: "bash" });
			attempt.signal.throwIfAborted();
			attempt.setTimeout(task.timeoutMs ?? null);
			return executeStop(stop, step);
		});
	}

	async close(): Promise<void> {
		await this.#release?.();
		await this.#worktree?.close();
	}

	committed(): void {
		this.#step?.noticePause();
	}

	async #present(task: Task, attempt: Attempt, { finalOutput }: Ending): Promise<null> {
		const step = new Step(this.#graph, this.#run, this.#memory.frames[0], task, attempt);
		this.#step = step;
		step.notification = await presentationMessage(step, finalOutput);
		return null;
	}

	#stop(id: string): Stop {
		const stop = this.#graph.stops.get(id);
		if (!stop) throw new Error(`The run has visited "${id}", which the workflow no longer has.`);
		return stop;
	}

	#start(): PlanChange[] {
		if (!this.#answered) return [this.#visit(this.#graph.workflow.startAt)];
		const { replace } = this.#answered;
		if (!replace) return this.#replay();
		const { key, group, structural } = this.#run.task(replace.key) as Task;
		this.#answering = true;
		return [
			{ type: "supersede", key },
			{ type: "adopt", task: { key, group, structural }, output: replace.output },
		];
	}

	/** Rebuilds the memory from the stored tasks, and goes on from the last of them. */
	#replay(): PlanChange[] {
		this.#answering = false;
		const all = [...this.#run.tasks()];
		const tasks = all.filter((task) => !isPresentation(task));
		const last = tasks.pop();
		const stored = (task: Task) => () => this.#run.artifacts(task.key);
		for (const task of tasks) {
			this.#countVisit(task.group);
			this.#memory.record(task, this.#stop(task.group).kind, stored(task));
		}
		if (!last) return this.#start();
		this.#countVisit(last.group);
		if (last.status === "pending") return [];
		// A routed failure is never last, since its successor was added in the same commit.
		if (last.status !== "completed") return [{ type: "retry", key: last.key }];
		const stop = this.#stop(last.group);
		const result = this.#memory.record(last, stop.kind, stored(last));
		const presenting = all.find((task) => isPresentation(task) && task.status === "pending");
		if (!presenting) return [this.#follow(stop, result)];
		const finalOutput = last.output as JsonValue;
		this.#ending =
			presenting.data === "waiting"
				? waitAt(stop, finalOutput)
				: { type: "end", status: "completed", finalOutput };
		return [];
	}

	#settled(task: Task): PlanChange[] {
		const step = this.#step;
		const notify: PlanChange[] = step?.notification
			? [{ type: "notify", key: task.key, ...step.notification }]
			: [];
		if (this.#ending) return [...notify, this.#ending];
		const stop = this.#stop(task.group);
		const result = this.#memory.record(task, stop.kind, () => step?.artifacts ?? {});
		if (result.outcome !== "ok") return [this.#follow(stop, result)];
		if (stop.kind === "checkpoint")
			return [this.#end(stop, waitAt(stop, task.output as JsonValue))];
		return [...notify, this.#follow(stop, result)];
	}

	#follow(stop: Stop, result: WorkflowNodeResult): PlanChange {
		const next = route(stop.edge, result);
		if ("to" in next) return this.#visit(next.to);
		const finalOutput = next.status === "completed" ? (result.output as JsonValue) : undefined;
		const reason = next.status === "completed" && this.#passedOver();
		if (reason) return { type: "end", status: "failed", reason, finalOutput };
		return this.#end(stop, { type: "end", ...next, finalOutput });
	}

	/** A run that went on past a skipped step, with no route for that, is not whole. */
	#passedOver(): RunReason | undefined {
		const skipped = [...this.#run.tasks()].filter(
			({ status, group }) => status === "skipped" && !isOnResult(this.#stop(group).edge),
		);
		const message = `Skipped on request: ${skipped.map(({ key }) => key).join(", ")}.`;
		return skipped.length > 0 ? { code: "task_skipped", message } : undefined;
	}

	#end(last: Stop, ending: Ending): PlanChange {
		const { status } = ending;
		const isPresented =
			this.#run.conversationId !== undefined && this.#graph.workflow.presentationPrompt;
		if (!isPresented || (status !== "completed" && status !== "waiting")) return ending;
		this.#ending = ending;
		const earlier = [...this.#run.tasks()].filter(isPresentation).length;
		return { type: "add", task: presentationTask(earlier + 1, last.id, status) };
	}

	#countVisit(id: string): number {
		const visit = (this.#visits.get(id) ?? 0) + 1;
		this.#visits.set(id, visit);
		return visit;
	}

	#visit(id: string): PlanChange {
		const stop = this.#stop(id);
		const node = "node" in stop ? stop.node : undefined;
		const overflow = node && this.#overflow(id);
		if (overflow) return overflow;
		const { timeoutMs = DEFAULT_TIMEOUT_MS } = node ?? {};
		const task = {
			key: `${id}#${this.#countVisit(id)}`,
			group: id,
			structural: node ? undefined : true,
			model: this.#models.get(id),
			timeoutMs: typeof timeoutMs === "function" ? CALLBACK_TIMEOUT_MS : (timeoutMs ?? undefined),
			keepsAttemptId: stop.kind === "assistant" || undefined,
		};
		return { type: "add", task };
	}

	#overflow(id: string): PlanChange | undefined {
		for (const { prefix, steps } of this.#memory.frames) {
			const mount = prefix ? this.#stop(prefix.slice(0, -1)) : undefined;
			const { name, maxSteps = DEFAULT_MAX_STEPS } =
				mount?.kind === "include" ? mount.child : this.#graph.workflow;
			if (steps.length < maxSteps) continue;
			const message = `Workflow "${name}" used all of its maxSteps (${maxSteps}) before ${id}.`;
			return { type: "end", status: "failed", reason: { code: "max_steps", message } };
		}
		return undefined;
	}
}

function waitAt(stop: Stop, output: JsonValue): Ending {
	const node = "node" in stop && stop.node.nodeType === "checkpoint" ? stop.node : undefined;
	const waitingOn: JsonObject = { nodeId: stop.id, summary: node?.summary ?? "checkpoint" };
	if (node?.humanDecision) {
		const { defaultResponse: _, ...decision } = output as unknown as OpenDecision;
		Object.assign(waitingOn, { summary: decision.title, decision });
	}
	const reason = {
		code: node?.humanDecision ? "human_decision" : "checkpoint",
		message: `Waiting for an answer at ${stop.id}: ${waitingOn.summary}`,
	};
	return { type: "end", status: "waiting", reason, finalOutput: output, waitingOn };
}

type Route = { to: string } | { status: "completed" | "failed" | "timed_out"; reason?: RunReason };

function isOnResult(edge: WorkflowEdge | undefined): boolean {
	return edge !== undefined && "switch" in edge && edge.switch.on.startsWith("$result.");
}

/** Where a node's result leads: to another node, or to the end of the run. */
function route(edge: WorkflowEdge | undefined, result: WorkflowNodeResult): Route {
	const onResult = isOnResult(edge);
	const goesOn =
		result.outcome === "ok" || (result.outcome === "skipped" && !(edge && "switch" in edge));
	if (!goesOn && !onResult) return unhandled(result);
	if (!edge) return { status: "completed" };
	if ("to" in edge) return edge;
	const { on, cases } = edge.switch;
	let value: unknown = onResult ? result : result.output;
	for (const field of on.split(".").slice(1)) {
		value =
			typeof value === "object" && value !== null && Object.hasOwn(value, field)
				? (value as Record<string, unknown>)[field]
				: undefined;
	}
	const scalar =
		typeof value === "string" || typeof value === "number" || typeof value === "boolean";
	if (scalar && Object.hasOwn(cases, String(value))) return { to: cases[String(value)] as string };
	if (result.outcome !== "ok") return unhandled(result);
	const problem = scalar
		? `is ${JSON.stringify(String(value).slice(0, 80))}, and the cases are ${Object.keys(cases).join(", ")}`
		: "must be a string, a number or a boolean";
	return {
		status: "failed",
		reason: { code: "no_route", message: `No route from ${result.nodeId}: ${on} ${problem}.` },
	};
}

function unhandled({ nodeId, outcome, error }: WorkflowNodeResult): Route {
	if (outcome === "skipped") {
		const message = `${nodeId} was skipped, and the next step depends on its result.`;
		return { status: "failed", reason: { code: "task_skipped", message } };
	}
	return outcome === "timed_out"
		? { status: "timed_out", reason: { code: "node_timed_out", message: String(error) } }
		: { status: "failed", reason: { code: "node_failed", message: `${nodeId} failed: ${error}` } };
}
