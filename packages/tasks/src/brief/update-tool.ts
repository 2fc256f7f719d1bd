import {
	type AgentTool,
	type Attempt,
	type JsonObject,
	messageOf,
	type PublishOptions,
	type Task,
	toolCallKey,
} from "@piw/engine/internal";
import type { WorkflowUpdateInput, WorkflowUpdateReceipt } from "@piw/updates-core";

const DESCRIPTION =
	'Reports observed progress on long work, and does not end your task. Example: {"type":"progress","key":"files","data":{"schema":"pi-workflows.progress.v1","status":"running","completed":3,"total":40,"unit":"files"}}';

const PARAMETERS: JsonObject = {
	type: "object",
	required: ["action", "update"],
	properties: {
		action: { type: "string", enum: ["update"] },
		update: {
			type: "object",
			required: ["type", "key", "data"],
			properties: {
				type: { type: "string" },
				key: { type: "string" },
				data: { type: "object", additionalProperties: true },
			},
		},
	},
};

/** Publishes under the task's own prefix, so that tasks which use one key do not collide. */
export function publishFor(
	task: Task,
	attempt: Pick<Attempt, "publishUpdate">,
	update: WorkflowUpdateInput,
	options?: PublishOptions,
): Promise<WorkflowUpdateReceipt> {
	// Anything else goes through as it is, for the engine to refuse in its own words.
	const hasKey = typeof update?.key === "string" && update.key !== "";
	return attempt.publishUpdate(
		hasKey ? { ...update, key: `${task.taskId}/${update.key}` } : update,
		options,
	);
}

export function createUpdateTool(task: Task, attempt: Attempt): AgentTool {
	return {
		name: "workflow",
		description: DESCRIPTION,
		parameters: PARAMETERS,
		repeatable: true,
		async execute({ action, update }, { callId }) {
			if (action !== "update") {
				return {
					text: 'The only action is "update". Give your result as your final message.',
					isError: true,
				};
			}
			try {
				const idempotencyKey = toolCallKey(callId, update ?? null);
				const receipt = await publishFor(task, attempt, update as WorkflowUpdateInput, {
					idempotencyKey,
				});
				return { text: "Update recorded.", details: { ...receipt } };
			} catch (error) {
				return {
					text: `Update not recorded: ${messageOf(error)} Go on with your task.`,
					isError: true,
				};
			}
		},
	};
}
