import { type AgentWorker, type ResolvedModel, WorkflowError } from "@piw/engine/internal";
import { StepConversation, type StepProject } from "./step-conversation.ts";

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
