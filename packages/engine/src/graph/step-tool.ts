import type { WorkflowUpdateInput } from "@piw/updates-core";
import { toolCallKey } from "../agents/call-key.ts";
import type { AgentStepContract, AgentTool, AgentToolResult } from "../agents/port.ts";
import type { JsonValue } from "../json.ts";
import type { Attempt } from "../kernel/attempt-context.ts";
import { findJson } from "./extract-json.ts";

const FIELDS = {
	update: ["action", "step", "attempt", "update"],
	submit: ["action", "step", "attempt", "output"],
};

/** Models often send an object as a string of JSON. */
function unquoted(value: JsonValue | undefined): JsonValue | undefined {
	return typeof value === "string" ? (findJson(value) ?? { value }).value : value;
}

/** The `workflow` tool of one agent step. Without `accept`, the step ends with a reply instead. */
export function stepTool(
	contract: AgentStepContract,
	attempt: Attempt,
	accept?: (output: JsonValue) => Promise<JsonValue>,
): AgentTool {
	return {
		name: "workflow",
		description: "Report progress on the current workflow step (update), or finish it (submit).",
		parameters: {
			type: "object",
			properties: {
				action: { type: "string", enum: ["update", "submit"] },
				step: { type: "string" },
				attempt: { type: "string" },
				update: { type: "object", description: "{type, key, data}" },
				output: { description: "The step's result" },
			},
			required: ["action", "step", "attempt"],
		},
		async execute(input, { callId }): Promise<AgentToolResult> {
			const { action } = input;
			if (action !== "update" && action !== "submit")
				throw new Error("action must be update or submit");
			if (Object.keys(input).some((field) => !FIELDS[action].includes(field))) {
				throw new Error(`${action} takes only the fields ${FIELDS[action].join(", ")}`);
			}
			if (input.step !== contract.nodeId) {
				throw new Error(`step must be the active step, "${contract.nodeId}"`);
			}
			if (input.attempt !== contract.attemptId) {
				throw new Error(`attempt must be the active attempt, "${contract.attemptId}"`);
			}
			if (action === "update") {
				const update = unquoted(input.update);
				const receipt = await attempt.publishUpdate(update as WorkflowUpdateInput, {
					idempotencyKey: toolCallKey(callId, update),
				});
				return { text: JSON.stringify(receipt), details: receipt };
			}
			if (!accept) throw new Error("This step takes no submit. Finish it with an ordinary reply.");
			if (input.output === undefined) throw new Error("output is required");
			const details = await accept(unquoted(input.output) as JsonValue);
			return { text: `Step ${contract.nodeId} is complete.`, details, terminate: true };
		},
	};
}
