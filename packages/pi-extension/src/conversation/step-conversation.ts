import type { SessionEntry } from "@earendil-works/pi-coding-agent";
import {
	type AgentMessage,
	type AgentStep,
	type AgentStepContract,
	type AgentTool,
	type AgentToolResult,
	type AgentTurn,
	type AgentWorker,
	type Conversation,
	type ConversationHost,
	type JsonObject,
	type ResolvedModel,
	type WorkflowEngine,
	WorkflowError,
} from "@piw/engine/internal";
import { textOf } from "../pi/cards.ts";
import { ENTRY_TYPES, type PiSession } from "../pi/modules.ts";
import type { Chat } from "./chat.ts";
import { ABORTED, type CustomMessage, Turn } from "./turn.ts";

/** As many as the engine makes by itself, so that Pi's retries do not multiply its own. */
const MAX_FAILED_REQUESTS = 6;

/** What steps need of their project, which outlives Pi's sessions. */
export interface StepProject {
	readonly engine: WorkflowEngine;
	readonly stepConversations: Set<StepConversation>;
	/** Waits out a reload. Gives nothing when the user has left the conversation. */
	sessionOf(conversationId: string): Promise<{ inPi: PiSession; chat: Chat } | undefined>;
	/** The run that is taking its steps in this conversation. */
	runInChat(conversationId: string): string | undefined;
}

/** Runs a graph workflow's agents in the user's conversation. Each command gets its own. */
export class ConversationWorker implements AgentWorker {
	readonly name = "conversation";
	/** Whether the command's run has agents, and takes them here. */
	isUsed = false;
	readonly #project: StepProject;
	readonly #conversationId: string;

	constructor(project: StepProject, conversationId: string) {
		this.#project = project;
		this.#conversationId = conversationId;
	}

	async check(): Promise<ResolvedModel> {
		const other = this.#project.runInChat(this.#conversationId);
		if (other && !this.isUsed) {
			throw new WorkflowError(
				"agent_unavailable",
				`Run ${other} is taking its steps in this conversation, which has room for one run. Wait for it, stop it (/workflow stop ${other}), or add --detach.`,
			);
		}
		const ctx = (await this.#project.sessionOf(this.#conversationId))?.inPi.ctx;
		const model = ctx?.model;
		if (!model || !ctx.modelRegistry.hasConfiguredAuth(model)) {
			throw new WorkflowError(
				"agent_unavailable",
				"This workflow needs a model, and Pi has no usable one. Choose one with /model, or use /login.",
			);
		}
		this.isUsed = true;
		const { input, output } = model.cost;
		return { model: `${model.provider}/${model.id}`, priced: input > 0 || output > 0 };
	}

	open: AgentWorker["open"] = async (_settings, host) =>
		new StepConversation(this.#project, this.#conversationId, host);
}

/** One run's agent steps, taken in the conversation that started the run. */
export class StepConversation implements Conversation {
	readonly conversationId: string;
	/** Of the latest step. */
	contract: AgentStepContract | undefined;
	readonly #project: StepProject;
	readonly #host: ConversationHost;
	#turn: Turn | undefined;

	constructor(project: StepProject, conversationId: string, host: ConversationHost) {
		this.#project = project;
		this.conversationId = conversationId;
		this.#host = host;
		project.stepConversations.add(this);
	}

	send({ text, step }: AgentMessage): Promise<AgentTurn> {
		this.contract = step?.contract;
		const details = step && { schema: "pi-workflows.agent-step-message.v1", ...step };
		return this.#take(
			{ customType: ENTRY_TYPES.step, content: text, display: true, details },
			step,
		);
	}

	/** An extension can start the agent only with a message, so this adds a short, hidden one. */
	retry(): Promise<AgentTurn> {
		return this.#take(this.#continuation(), undefined, this.#turn?.failures);
	}

	abort(): void {
		this.#turn?.abort();
	}

	async close(): Promise<void> {
		this.#project.stepConversations.delete(this);
	}

	/** Runs the `update` or `submit` action of the `workflow` tool. */
	async call(
		input: JsonObject,
		call: Parameters<AgentTool["execute"]>[1],
	): Promise<AgentToolResult> {
		const turn = this.#turn;
		const result = await (this.#host.tools[0] as AgentTool).execute(input, call);
		// Whatever else is said in this turn is the user's own chat, which no budget may stop.
		if (result.terminate && turn) turn.host = undefined;
		return result;
	}

	#continuation(): CustomMessage {
		const { nodeId, attemptId } = this.contract ?? {};
		const content = `The last request was cut short. Go on with workflow step ${nodeId}, attempt ${attemptId}.`;
		return { customType: ENTRY_TYPES.continuation, content, display: false };
	}

	async #take(message: CustomMessage, step?: AgentStep, failures = 0): Promise<AgentTurn> {
		const turn = new Turn(message, this.#host, this.#continuation());
		turn.failures = failures;
		turn.wantsReply = this.contract?.completion === "assistant";
		this.#turn = turn;
		for (;;) {
			const session = await this.#project.sessionOf(this.conversationId);
			if (!session) {
				// The step waits, on disk, until its conversation is opened again.
				if (turn.host) this.#project.engine.park(this.#host.runId).catch(() => {});
				break;
			}
			const result =
				(step && this.#withoutAsking(session.inPi, step)) ?? (await session.chat.take(turn));
			if (result?.failure?.kind === "transient" && turn.failures >= MAX_FAILED_REQUESTS) {
				return { ...result, failure: { ...result.failure, kind: "fatal" } };
			}
			if (result) return result;
			if (turn.arrived) turn.abort();
		}
		return { text: "", failure: ABORTED };
	}

	#withoutAsking({ pi, ctx }: PiSession, { kind, contract }: AgentStep): AgentTurn | undefined {
		if (contract.completion === "submit" && !pi.getActiveTools().includes("workflow")) {
			const message = "This step needs the workflow tool, which is turned off in this session.";
			return { text: "", failure: { kind: "fatal", message } };
		}
		if (kind !== "resume" || contract.completion !== "assistant") return undefined;
		const { runs } = this.#project.engine;
		const task = runs.view(contract.runId).tasks.find((t) => t.attemptId === contract.attemptId);
		const cutShort = task && runs.task(contract.runId, task.taskId).history.at(-2);
		if (!cutShort || (cutShort.outcome ?? "interrupted") !== "interrupted") return undefined;
		const text = replyTo(ctx.sessionManager.getBranch(), cutShort.attemptId);
		return text ? { text } : undefined;
	}
}

/** The finished reply to an attempt's step, which Pi saved although the run never heard of it. */
function replyTo(entries: readonly SessionEntry[], attemptId: string): string | undefined {
	const asked = entries.findLastIndex(
		(entry) =>
			entry.type === "custom_message" &&
			entry.customType === ENTRY_TYPES.step &&
			(entry.details as AgentStep | undefined)?.contract.attemptId === attemptId,
	);
	if (asked < 0) return undefined;
	for (const entry of entries.slice(asked + 1)) {
		if (entry.type === "custom_message" && entry.customType === ENTRY_TYPES.step) break;
		if (entry.type !== "message") continue;
		const { message } = entry;
		if (message.role === "user") break;
		if (message.role === "assistant" && message.stopReason === "stop")
			return textOf(message.content);
	}
	return undefined;
}
