import type { WorkflowUpdateInput, WorkflowUpdateReceipt } from "@piw/updates-core";
import { messageOf } from "../model/errors.ts";
import type { JsonObject } from "../model/json.ts";
import type { AgentStepContract, AgentTool, AgentTurn, AgentWorker } from "../model/port.ts";

export interface AgentStepRequest {
	contract: AgentStepContract;
	prompt: string;
	/** Offers an output. If the node refuses it, the step stays open for another. */
	accept(output: unknown): Promise<{ ok: true; value: unknown } | { ok: false; error: string }>;
	publishUpdate(
		update: WorkflowUpdateInput,
		idempotencyKey?: string,
	): Promise<WorkflowUpdateReceipt>;
}

/** The simplest way to give a graph workflow a model: one call for each agent step. */
export interface AgentStepExecutor {
	runAgentStep(request: AgentStepRequest, signal: AbortSignal): Promise<{ output: unknown }>;
}

export function executorWorker(executor: AgentStepExecutor): AgentWorker {
	return {
		name: "executor",
		async check({ model, tools }) {
			if (tools?.length)
				throw new Error("An executor cannot give a node its own tools. Use a worker.");
			return { model: model ?? "executor", priced: false, metered: false };
		},
		async open(_settings, host) {
			let turn = new AbortController();
			const fatal = (message: string): AgentTurn => ({
				text: "",
				failure: { kind: "fatal", message },
			});
			return {
				async send({ text, step }) {
					const [tool] = host.tools;
					if (!step || !tool) return fatal("An executor runs graph steps only. Use a worker.");
					turn = new AbortController();
					return runStep(
						executor,
						tool,
						{ contract: step.contract, prompt: text },
						turn.signal,
					).catch((error: unknown) => fatal(messageOf(error)));
				},
				retry: async () => fatal("An executor's step cannot be retried."),
				abort: () => turn.abort(),
				close: async () => {},
			};
		},
	};
}

// The turn ends as soon as an output is accepted or the step is aborted, so an executor that
// lingers cannot hold up the next step.
function runStep(
	executor: AgentStepExecutor,
	tool: AgentTool,
	{ contract, prompt }: Pick<AgentStepRequest, "contract" | "prompt">,
	signal: AbortSignal,
): Promise<AgentTurn> {
	const { promise, resolve, reject } = Promise.withResolvers<AgentTurn>();
	signal.addEventListener("abort", () =>
		resolve({ text: "", failure: { kind: "aborted", message: "Aborted" } }),
	);
	const call = (fields: object, callId = "") =>
		tool.execute({ step: contract.nodeId, attempt: contract.attemptId, ...fields } as JsonObject, {
			callId,
		});
	let accepted = false;
	const submit = async (output: unknown): Promise<unknown> => {
		const { details } = await call({ action: "submit", output });
		accepted = true;
		resolve({ text: "" });
		return details;
	};
	const request: AgentStepRequest = {
		contract,
		prompt,
		accept: (output) =>
			submit(output).then(
				(value) => ({ ok: true, value }),
				(error: unknown) => ({ ok: false, error: messageOf(error) }),
			),
		publishUpdate: async (update, idempotencyKey) =>
			(await call({ action: "update", update }, idempotencyKey)).details as WorkflowUpdateReceipt,
	};
	const run = async (): Promise<void> => {
		const { output } = await executor.runAgentStep(request, signal);
		if (contract.completion === "assistant")
			resolve({ text: typeof output === "string" ? output : "" });
		else if (!accepted) await submit(output ?? null);
	};
	run().catch(reject);
	return promise;
}
