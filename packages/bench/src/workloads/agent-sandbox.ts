import { callTool, createSandbox, type Sandbox } from "@piw/testing";
import { FAN_OUT_FILES, fanOutAnswers } from "./fan-out-project.ts";

const FILE = { name: "item.txt", text: "The contents of an item." };

export interface AgentSandbox {
	box: Sandbox;
	/** How many items have read the file and been answered since the last call. */
	takeFinished(): number;
}

/** The fan-out's project, with a model that has each item read a file and then answer, at once. */
export async function createAgentSandbox(size: number): Promise<AgentSandbox> {
	const answerTo = fanOutAnswers(size);
	let finished = 0;
	const box: Sandbox = await createSandbox({
		files: { ...FAN_OUT_FILES, [FILE.name]: FILE.text },
		script({ prompt, toolResults }) {
			if (!prompt.includes("of stage work.")) return answerTo(prompt);
			if (toolResults.length === 0) return callTool("read", { path: FILE.name });
			if (toolResults[0]?.includes(FILE.text)) finished++;
			return answerTo(prompt);
		},
	});
	return {
		box,
		takeFinished() {
			const taken = finished;
			finished = 0;
			return taken;
		},
	};
}
