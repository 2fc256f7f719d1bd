import type { BoardActions } from "@piw/views/internal";
import type { Operations } from "../operations/table.ts";
import type { CommandResult, Invocation } from "../syntax/command.ts";

/** The board's keys, as the commands that a person could type. `execute` follows what they start. */
export function boardActions(
	execute: (invocation: Invocation) => Promise<CommandResult>,
	operations: Pick<Operations, "choices" | "choose" | "diff" | "listResources" | "getResource">,
): BoardActions {
	async function command(invocation: Invocation): ReturnType<BoardActions["skip"]> {
		const { text, error, data } = await execute(invocation);
		if (error) throw new Error(error.message);
		return { text, runId: (data as { runId?: string }).runId };
	}
	return {
		steer: (run, task, message) => command({ command: "steer", args: { run, task, message } }),
		skip: (run, task) => command({ command: "skip", args: { run, task } }),
		retry: (run, task, note) => command({ command: "retry", args: { run, task, note } }),
		answer(run, task, value) {
			const answer = typeof value === "string" ? value : JSON.stringify(value);
			return command({ command: "answer", args: { run, answer }, flags: task ? { task } : {} });
		},
		choices: (run) => operations.choices({ run }),
		diff: (run, task) => operations.diff({ run, task }),
		choose: (run, task, take) => operations.choose({ run, task, take }),
		resources: () => operations.listResources(),
		resource: (controller, key) => operations.getResource({ controller, key }),
	};
}
