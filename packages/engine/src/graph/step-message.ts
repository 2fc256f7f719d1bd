import { PROGRESS_SCHEMA } from "@piw/updates-core";
import type { AgentStepContract } from "../agents/port.ts";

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

export function stepText(prompt: string, contract: AgentStepContract): string {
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

export function reminderText(contract: AgentStepContract): string {
	return [`The workflow step ${contract.nodeId} is still open.`, ...howToFinish(contract)].join(
		"\n",
	);
}
