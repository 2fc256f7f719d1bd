// A host that embeds the engine, with a model client of its own and no Pi.
import {
	type AgentStepExecutor,
	agent,
	checkpoint,
	compute,
	defineWorkflow,
	type RunResult,
	WorkflowEngine,
} from "@piw/engine/internal";

const reply = defineWorkflow({
	name: "reply",
	startAt: "draft",
	nodes: {
		draft: agent({
			prompt: ({ input }) => `Draft a reply to this support ticket: ${JSON.stringify(input)}`,
			expectedOutput: '{"text": "the reply"}',
		}),
		approve: checkpoint({ summary: "Send this reply?" }),
		// After a checkpoint, `input` is the answer.
		finish: compute({ run: ({ input, outputs }) => ({ approval: input, draft: outputs.draft }) }),
	},
	edges: [
		{ from: "draft", to: "approve" },
		{ from: "approve", to: "finish" },
	],
});

/** Asks any OpenAI-compatible server, and submits its reply as the step's output. */
function chatExecutor(baseUrl: string, model: string): AgentStepExecutor {
	return {
		async runAgentStep({ prompt }, signal) {
			const response = await fetch(`${baseUrl}/chat/completions`, {
				method: "POST",
				headers: { "content-type": "application/json" },
				body: JSON.stringify({
					model,
					messages: [
						{ role: "system", content: "You have no tools. Reply with the expected output alone." },
						{ role: "user", content: prompt },
					],
				}),
				signal,
			});
			if (!response.ok) throw new Error(`The model answered with status ${response.status}.`);
			const body = (await response.json()) as { choices: { message: { content: string } }[] };
			return { output: body.choices[0]?.message.content };
		},
	};
}

export interface Helpdesk {
	/** The runs that an earlier process left unfinished, and that this one has taken over. */
	resumed: Promise<RunResult[]>;
	draft(ticket: string): Promise<RunResult>;
	approve(runId: string, by: string): Promise<RunResult>;
	close(): Promise<void>;
}

export function openHelpdesk(options: {
	storePath: string;
	baseUrl: string;
	model: string;
	log(line: string): void;
}): Helpdesk {
	const engine = new WorkflowEngine({
		storePath: options.storePath,
		executor: chatExecutor(options.baseUrl, options.model),
	});
	engine.subscribe(({ runId, type, nodeId = "" }) => options.log(`${runId} ${type} ${nodeId}`));

	// A run that somebody stopped on purpose stays stopped.
	const resumed = engine.runs
		.list({ statuses: ["interrupted"] })
		.filter((run) => run.reason?.code !== "stopped")
		.map(async (run) => (await engine.resume(run.runId, reply)).done);

	return {
		resumed: Promise.all(resumed),
		draft: (ticket) => engine.run(reply, { ticket }),
		approve: async (runId, by) => (await engine.answer(runId, reply, { by })).done,
		close: () => engine.close(),
	};
}
