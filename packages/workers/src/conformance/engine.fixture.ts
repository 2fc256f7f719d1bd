import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { WorkflowEngine } from "@piw/engine";
import { onTestFinished } from "vitest";
import { useWorker } from "./harness.fixture.ts";

/** Tasks that each have one conversation. By default, a task sends its key and gives the answer. */
export function agentProgram(settings, { keys = ["a"], width = 16, talk, tools } = {}) {
	return {
		name: "agents",
		kind: "stages",
		async createPlan({ run, checkAgent }) {
			const settingsFor = (task) => (typeof settings === "function" ? settings(task) : settings);
			const { model } = await checkAgent(settingsFor({ attempts: 0 }));
			const having = (status) => [...run.tasks()].filter((task) => task.status === status);
			const on = {
				start: () => [
					{ type: "outline", outline: { width, groups: [], edges: [] } },
					...keys.map((key) => ({ type: "add", task: { key, group: "work", model } })),
				],
				resume: () => having("failed").map(({ key }) => ({ type: "retry", key })),
				idle: () => [
					{
						type: "end",
						status: having("failed").length > 0 ? "failed" : "completed",
						finalOutput: having("completed").map(({ output }) => output),
					},
				],
			};
			return {
				on: ({ type }) => on[type]?.() ?? [],
				async execute(task, attempt) {
					const agent = await attempt.openAgent({ settings: settingsFor(task), tools });
					const say = async (text) => (await agent.send({ text })).text;
					return talk ? talk(say) : say(task.key);
				},
			};
		},
	};
}

/** A real engine on a worker. `recorded` has each turn as the worker gave it. */
export async function useEngine(name, options) {
	const { box, requests, worker } = await useWorker(name, options);
	const engine = new WorkflowEngine({ cwd: box.project, storePath: ":memory:" });
	onTestFinished(() => engine.close());
	const recorded = [];
	function owned(more) {
		const open = (settings, host) =>
			worker.open(settings, {
				...host,
				record: (turn) => recorded.push(turn) && host.record(turn),
			});
		return { worker: { ...worker, open }, ...more };
	}
	const last = () => engine.runs.resolve("last");
	return {
		box,
		requests,
		recorded,
		engine,
		last,
		turns: (key = "a") => engine.runs.turns(last(), key),
		run: async (program, more) => (await engine.run(program, {}, owned(more))).view,
		resume: async (program, more) =>
			(await (await engine.resume(last(), program, owned(more))).done).view,
	};
}

/**
 * The model `claude/m`, at $3 and $15 a million tokens, over Anthropic's wire format. `script` gets
 * each request's body, and gives `{content, usage?, stop?}`.
 */
export async function useClaude(box, script) {
	const bodies = [];
	const server = createServer(async (request, response) => {
		const body = await json(request).catch(() => undefined);
		if (!body) return;
		bodies.push(body);
		const { content, usage = { input_tokens: 50, output_tokens: 9 }, stop } = await script(body);
		const send = (event) =>
			response.write(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
		response.writeHead(200, { "content-type": "text/event-stream" });
		send({ type: "message_start", message: { id: "m", content: [], usage } });
		for (const [index, block] of content.entries()) {
			const { type, id, name, text, thinking, signature, input } = block;
			const deltas = {
				text: [{ type: "text_delta", text }],
				thinking: [
					{ type: "thinking_delta", thinking },
					{ type: "signature_delta", signature },
				],
				tool_use: [{ type: "input_json_delta", partial_json: JSON.stringify(input) }],
			};
			send({ type: "content_block_start", index, content_block: { type, id, name } });
			for (const delta of deltas[type]) send({ type: "content_block_delta", index, delta });
			send({ type: "content_block_stop", index });
		}
		const usual = content.at(-1).type === "tool_use" ? "tool_use" : "end_turn";
		send({ type: "message_delta", delta: { stop_reason: stop ?? usual }, usage });
		send({ type: "message_stop" });
		response.end();
	});
	await once(server.listen(0, "127.0.0.1"), "listening");
	onTestFinished(() => void server.close().closeAllConnections());
	const cost = { input: 3, output: 15, cacheRead: 0.3, cacheWrite: 3.75 };
	const model = { id: "m", reasoning: true, input: ["text", "image"], cost };
	const claude = {
		baseUrl: `http://127.0.0.1:${server.address().port}`,
		api: "anthropic-messages",
		apiKey: "scripted",
		models: [{ ...model, contextWindow: 200_000, maxTokens: 64_000 }],
	};
	await box.write({
		[join(box.agentDir, "models.json")]: { providers: { claude, scripted: box.model.provider } },
	});
	return bodies;
}
