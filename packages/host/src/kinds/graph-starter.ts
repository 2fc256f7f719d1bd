import { noEffect } from "../project/errors.ts";
import { LOCAL } from "../project/local-files.ts";
import type { Kind } from "./kind.ts";

const workflow = (
	name: string,
): string => `import { agent, compute, defineWorkflow, notify } from "@piw/engine";

interface Input {
	task: string;
}

interface Answer {
	summary: string;
}

function readInput(raw: unknown): Input {
	const { task } = Object(raw);
	if (typeof task !== "string") throw new Error("Say what to do, after the workflow's name.");
	return { task };
}

// The model sees what this throws, and tries again.
function readAnswer(output: unknown): Answer {
	const { summary } = Object(output);
	if (typeof summary !== "string") throw new Error("summary must be a string.");
	return { summary };
}

/** Gives a task to an agent, and reports its summary. */
export default defineWorkflow<Input>({
	name: "${name}",
	input: readInput,
	startAt: "work",
	nodes: {
		work: agent({
			prompt: ({ input }) => \`\${input.task}\\n\\nThen sum up the result in one sentence.\`,
			expectedOutput: '{"summary": "one sentence"}',
			validate: readAnswer,
		}),
		report: notify({
			kind: "final",
			message: ({ outputs }) => readAnswer(outputs.work).summary,
		}),
		// The last node's output is the run's result.
		finish: compute({ run: ({ outputs }) => outputs.work }),
	},
	edges: [
		{ from: "work", to: "report" },
		{ from: "report", to: "finish" },
	],
});
`;

const test = (name: string): string => `import assert from "node:assert/strict";
import { test } from "node:test";
import { load } from "./${LOCAL}/load.mjs";

const { createScriptedWorker, WorkflowEngine } = await load("@piw/engine");
const { default: workflow } = await load(new URL("./${name}.workflow.ts", import.meta.url));

test("${name} reports the agent's summary", async (t) => {
	// A function stands in for the model, and the store is in memory.
	const worker = createScriptedWorker(() => ({ submit: { summary: "All is well." } }));
	const engine = new WorkflowEngine({ storePath: ":memory:", worker });
	t.after(() => engine.close());

	const { runId, view } = await engine.run(workflow, { task: "Check the build." });

	assert.equal(view.status, "completed", view.reason?.message ?? "");
	assert.match(worker.requests[0]?.text ?? "", /Check the build/);
	assert.equal(engine.outbox.forRun(runId)[0]?.message, "All is well.");
	assert.deepEqual(view.finalOutput, { summary: "All is well." });
});
`;

export const starter: Kind["starter"] = async (name, { scaffold, commandPrefix }) => {
	if (scaffold !== undefined) throw noEffect("scaffold", "with --graph");
	return {
		// The test is `.mts`, so that Node takes it for a module whatever the project's package.json says.
		files: { [`${name}.workflow.ts`]: workflow(name), [`${name}.test.mts`]: test(name) },
		isTyped: true,
		nextSteps: [
			["To test it", `node --test workflows/${name}.test.mts`],
			["To check its types", "tsc -p workflows"],
			["To run it", `${commandPrefix} run ${name} "what it should do"`],
		],
	};
};
