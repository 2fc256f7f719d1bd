import { PROGRESS_SCHEMA, type WorkflowUpdateInput } from "@piw/updates-core";
import { Answer, type AnswerRules, logMended } from "../agents/answer.ts";
import { shorten } from "../agents/coerce.ts";
import { unquoted } from "../agents/extract-json.ts";
import { mendJson } from "../agents/mend-json.ts";
import { messageOf, TaskError } from "../model/errors.ts";
import { isJsonObject, type JsonValue, toJson } from "../model/json.ts";
import {
	type AgentMessage,
	type AgentStep,
	type AgentStepContract,
	type AgentTool,
	type AgentToolResult,
	toolCallKey,
} from "../model/port.ts";
import { PROMPT_ARTIFACT } from "../read/graph-state.ts";
import { mendDecision } from "./decision.ts";
import { agentOf, hasOwnAgent } from "./place.ts";
import type { Step } from "./step.ts";
import type { AgentNode, AssistantAgentNode, SubmittedAgentNode } from "./types.ts";

const MAX_NUDGES = 2;

/** The output in a reply that is nothing but a JSON object: the output itself, or the call to submit it. */
function typedOutput(text: string, { task, attempt }: Step): JsonValue | undefined {
	const read = mendJson(text);
	if (!("value" in read && isJsonObject(read.value))) return undefined;
	const { action, step, attempt: id, output, arguments: wrapped } = read.value;
	if (wrapped === undefined && id === undefined && action !== "submit") return read.value;
	const isOurs = action === "submit" && step === task.group && id === attempt.attemptId;
	return isOurs && output !== undefined ? unquoted(output).value : undefined;
}

export function runSubmittedAgent(node: SubmittedAgentNode, step: Step): Promise<JsonValue> {
	async function readSubmitted(given: JsonValue): Promise<JsonValue> {
		if (!node.validate) return toJson(given, "output");
		const { value, mended } = mendDecision(node.validate, given);
		const output = toJson(await node.validate(value, step.context()), "output");
		logMended(step.attempt, mended);
		return output;
	}
	const missing = `The model submitted no output, even after ${MAX_NUDGES} reminders.`;
	return ask(node, step, {
		readSubmitted,
		async readReply(text) {
			const output = typedOutput(text, step);
			if (output === undefined)
				return { problems: [], error: new TaskError("not_submitted", missing) };
			try {
				return { value: await readSubmitted(output), mended: ["took the output from the reply"] };
			} catch (cause) {
				const why = `The JSON in the reply was refused: ${messageOf(cause)}`;
				return { problems: [why], error: new TaskError("not_submitted", `${missing} ${why}`) };
			}
		},
	});
}

export function runAssistantAgent(node: AssistantAgentNode, step: Step): Promise<JsonValue> {
	const { maxChars = Number.POSITIVE_INFINITY } = node.expectedOutput;
	return ask(node, step, {
		readReply(text) {
			if (text.trim() === "") {
				return {
					problems: [],
					error: new TaskError("empty_reply", "The model's reply had no visible text."),
				};
			}
			const mended = text.length > maxChars ? [`cut to ${maxChars} characters`] : [];
			return { value: shorten(text, maxChars), mended };
		},
	});
}

function expectation({
	expectedOutput,
}: AgentNode): Pick<AgentStepContract, "completion" | "expectedOutput"> {
	if (typeof expectedOutput !== "object") {
		return { completion: "submit", ...(expectedOutput !== undefined && { expectedOutput }) };
	}
	const { maxChars } = expectedOutput;
	return {
		completion: "assistant",
		...(maxChars && { expectedOutput: `at most ${maxChars} characters` }),
	};
}

async function ask(
	node: AgentNode,
	step: Step,
	readers: Pick<AnswerRules<JsonValue>, "readReply" | "readSubmitted">,
): Promise<JsonValue> {
	const { run, attempt } = step;
	const prompt = await node.prompt(step.context());
	if (typeof prompt !== "string" || prompt.trim() === "") {
		throw new TypeError("prompt must return text that is not blank");
	}
	const contract: AgentStepContract = {
		runId: run.runId,
		workflowName: step.graph.workflow.name,
		nodeId: step.task.group,
		attemptId: attempt.attemptId,
		...expectation(node),
	};
	// A conversation that goes on knows the step by the id that it was first told.
	const told = { ...contract, attemptId: attempt.firstAttemptId };
	const text = stepText(prompt, told);
	step.saveArtifact(PROMPT_ARTIFACT, text);
	const presentation = { runTitle: run.title, statusDetail: node.statusDetail };
	const message = (kind: AgentStep["kind"], problems: readonly string[] = []): AgentMessage => ({
		text: kind === "reminder" ? reminderText(told, problems) : text,
		step: { kind, contract, presentation },
	});
	const answer = new Answer(attempt, {
		...readers,
		repairs: readers.readSubmitted && {
			max: MAX_NUDGES,
			message: (problems) => message("reminder", problems),
		},
		async afterAbort() {
			await attempt.hold({
				code: "turn_aborted",
				message: `The turn for ${contract.nodeId} was interrupted.`,
			});
			return message("resume");
		},
	});
	const agent = await attempt.openAgent({
		settings: { ...step.place.settings, ...agentOf(run, node) },
		beforeTool: step.place.beforeTool,
		tools: [stepTool(contract, step, answer)],
		shareAs: hasOwnAgent(node) ? `node:${step.task.group}` : "steps",
	});
	return answer.obtain(agent, message(attempt.resumed ? "resume" : "step"));
}

function call(action: string, { nodeId, attemptId }: AgentStepContract, rest: string): string {
	return `{"action":"${action}","step":${JSON.stringify(nodeId)},"attempt":${JSON.stringify(attemptId)},${rest}}`;
}

function howToFinish(contract: AgentStepContract): string[] {
	const expected = contract.expectedOutput ? [`Expected output: ${contract.expectedOutput}`] : [];
	if (contract.completion === "assistant") {
		return [
			"Finish with an ordinary reply, which becomes the step's result. Do not submit.",
			...expected,
		];
	}
	return [
		"Finish with one call to the workflow tool:",
		call("submit", contract, '"output":<your result>'),
		...expected,
	];
}

function stepText(prompt: string, contract: AgentStepContract): string {
	const data = {
		schema: PROGRESS_SCHEMA,
		status: "running",
		completed: 1,
		total: 4,
		unit: "items",
	};
	return [
		prompt,
		"",
		"---",
		`Workflow: ${contract.workflowName}. Step: ${contract.nodeId}. Attempt: ${contract.attemptId}.`,
		"You may report observed progress with the workflow tool, which leaves the step open:",
		call(
			"update",
			contract,
			`"update":${JSON.stringify({ type: "progress", key: "overall", data })}`,
		),
		...howToFinish(contract),
	].join("\n");
}

function reminderText(contract: AgentStepContract, problems: readonly string[]): string {
	const head = `The workflow step ${contract.nodeId} is still open.`;
	return [head, ...problems, ...howToFinish(contract)].join("\n");
}

const FIELDS = {
	update: ["action", "step", "attempt", "update"],
	submit: ["action", "step", "attempt", "output"],
};

const completion = (nodeId: string): string => `Step ${nodeId} is complete.`;

/** The `workflow` tool of one agent step. */
function stepTool(
	contract: AgentStepContract,
	{ run, task, attempt }: Step,
	answer: Answer<JsonValue>,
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
		repeatable: true,
		recall({ action, step }) {
			const visit = [...run.tasks()].findLast((one) => one.group === step && one !== task);
			return action === "submit" && visit?.status === "completed"
				? completion(visit.group)
				: undefined;
		},
		async execute(input, { callId }): Promise<AgentToolResult> {
			const { action } = input;
			if (action !== "update" && action !== "submit")
				throw new Error("action must be update or submit");
			// Some providers send every parameter, with null for those that the model left out.
			const given = Object.keys(input).filter((field) => input[field] !== null);
			if (given.some((field) => !FIELDS[action].includes(field))) {
				throw new Error(`${action} takes only the fields ${FIELDS[action].join(", ")}`);
			}
			if (input.step !== contract.nodeId) {
				throw new Error(`step must be the active step, "${contract.nodeId}"`);
			}
			if (input.attempt !== contract.attemptId && input.attempt !== attempt.firstAttemptId) {
				throw new Error(`attempt must be the active attempt, "${contract.attemptId}"`);
			}
			if (action === "update") {
				const update = input.update && unquoted(input.update).value;
				const receipt = await attempt.publishUpdate(update as WorkflowUpdateInput, {
					idempotencyKey: toolCallKey(callId, update),
				});
				return { text: JSON.stringify(receipt), details: receipt };
			}
			if (input.output === undefined && contract.completion === "submit")
				throw new Error("output is required");
			const details = await answer.submit(input.output ?? null);
			return { text: completion(contract.nodeId), details, terminate: true };
		},
	};
}
