import type { AgentStep, AgentStepContract, AgentTurn } from "../agents/port.ts";
import { TaskError } from "../errors.ts";
import { type JsonValue, toJson } from "../json.ts";
import { PROMPT_ARTIFACT } from "./memory.ts";
import type { Step } from "./step.ts";
import { reminderText, stepText } from "./step-message.ts";
import { stepTool } from "./step-tool.ts";
import type { AgentNode, AssistantAgentNode, SubmittedAgentNode } from "./types.ts";

const MAX_NUDGES = 2;

export async function runSubmittedAgent(node: SubmittedAgentNode, step: Step): Promise<JsonValue> {
	const { attempt, task } = step;
	const submitted = Promise.withResolvers<JsonValue>();
	let accepted = false;
	const requireOpen = (): void => {
		if (task.status !== "running" || task.attemptId !== attempt.attemptId) {
			throw new Error("attempt has ended, so its output can no longer be accepted");
		}
	};
	const accept = async (output: JsonValue): Promise<JsonValue> => {
		if (!accepted) {
			requireOpen();
			const valid = toJson(
				node.validate ? await node.validate(output, step.context()) : output,
				"output",
			);
			if (!accepted) requireOpen();
			accepted = true;
			submitted.resolve(valid);
		}
		await attempt.whenSettled();
		return submitted.promise;
	};
	const talk = await openStep(node, step, { accept, isDone: () => accepted });
	const nudge = async (): Promise<void> => {
		await talk("step");
		for (let nudges = 0; nudges < MAX_NUDGES && !accepted; nudges++) await talk("reminder");
		throw new TaskError(
			"not_submitted",
			`The model submitted no output, even after ${MAX_NUDGES} reminders.`,
		);
	};
	// The output is committed when it is accepted, without waiting for the model's turn to end.
	nudge().catch(submitted.reject);
	return submitted.promise;
}

export async function runAssistantAgent(node: AssistantAgentNode, step: Step): Promise<string> {
	const talk = await openStep(node, step);
	const { text } = await talk("step");
	const { maxChars = Number.POSITIVE_INFINITY } = node.expectedOutput;
	if (text.trim() === "")
		throw new TaskError("empty_reply", "The model's reply had no visible text.");
	if (text.length > maxChars) {
		throw new TaskError(
			"reply_too_long",
			`The reply has ${text.length} characters, and maxChars is ${maxChars}.`,
		);
	}
	return text;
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

/** Gives a function that sends the step or a reminder, and resolves when a turn has run its course. */
async function openStep(
	node: AgentNode,
	step: Step,
	submission?: { accept(output: JsonValue): Promise<JsonValue>; isDone(): boolean },
): Promise<(kind: "step" | "reminder") => Promise<AgentTurn>> {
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
	const text = stepText(prompt, contract);
	step.saveArtifact(PROMPT_ARTIFACT, text);
	const agent = await attempt.openAgent({
		settings: { cwd: run.cwd, model: run.model, thinking: run.thinking },
		tools: [stepTool(contract, attempt, submission?.accept)],
		shareAs: "steps",
	});
	const presentation = { runTitle: run.title, statusDetail: node.statusDetail };
	const send = (kind: AgentStep["kind"]): Promise<AgentTurn> =>
		agent.send({
			text: kind === "reminder" ? reminderText(contract) : text,
			step: { kind, contract, presentation },
		});
	return async (kind) => {
		let turn = await send(kind === "step" && attempt.resumed ? "resume" : kind);
		while (turn.failure && !submission?.isDone()) {
			await attempt.hold({
				code: "turn_aborted",
				message: `The turn for ${contract.nodeId} was interrupted.`,
			});
			turn = await send("resume");
		}
		return turn;
	};
}
