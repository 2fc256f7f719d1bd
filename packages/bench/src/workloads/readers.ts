import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { callTool, createSandbox, type ModelRequest, type Sandbox, waitFor } from "@piw/testing";

/** Each turn reads the next 40 lines, about 2 KB. */
const LINES_PER_TURN = 40;

export const READERS_SCRIPT = "readers.js";

export interface Readers {
	box: Sandbox;
	/** Fails unless every agent has read all that it should since the last call. */
	checkFinished(): void;
	/** The request with which the latest agent began. */
	firstRequest(): ModelRequest["body"] | undefined;
}

/**
 * A project with a script of agents that each make `reads` tool calls, and a model that answers at
 * once. Any other conversation gets its reply when the agents have finished, which keeps Pi open.
 */
export async function createReaders(agents: number, reads: number): Promise<Readers> {
	const lines = Array.from(
		{ length: reads * LINES_PER_TURN },
		(_, n) => `export const value${n} = compute("item ${n}", ${n * 7});`,
	);
	const script = `export const meta = { name: "readers", description: "Reads a file in parts." };
const answers = await parallel(Array.from({ length: ${agents} }, (_, n) => () => agent("Read long.ts, number " + n + ".")));
return answers.length;`;
	let finished = 0;
	let first: ModelRequest["body"] | undefined;
	const box: Sandbox = await createSandbox({
		files: { [READERS_SCRIPT]: script, "long.ts": lines.join("\n") },
		script({ prompt, toolResults, body }) {
			// The server would otherwise keep every request.
			box.model.requests.length = 0;
			if (!prompt.includes("Read long.ts"))
				return waitFor(() => finished === agents).then(() => sleep(500, "They have finished."));
			const step = toolResults.length;
			if (step === 0) first = body;
			else assert.ok(toolResults.at(-1)?.includes(`value${step * LINES_PER_TURN - 1} `));
			if (step < reads) {
				const offset = step * LINES_PER_TURN + 1;
				return callTool("read", { path: "long.ts", offset, limit: LINES_PER_TURN });
			}
			finished++;
			return "Done.";
		},
	});
	await box.run(["sh", "-c", "git init -q && git add . && git commit -qm Start"]);
	return {
		box,
		checkFinished() {
			assert.equal(finished, agents);
			finished = 0;
		},
		firstRequest: () => first,
	};
}
