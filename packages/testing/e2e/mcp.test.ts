import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { expect, it, onTestFinished } from "vitest";
import { callTool, createGate, isAlive, useSandbox, waitFor } from "../src/index.ts";
import { example } from "./examples.fixture.ts";
import { putOnPath } from "./recipe.fixture.ts";

/** Starts the server as the recipe's configuration does. */
async function connect(box, elicit?) {
	putOnPath(box, "piw");
	const { piw } = JSON.parse(example("mcp-settings")).mcpServers;
	const transport = new StdioClientTransport({
		...piw,
		cwd: box.project,
		env: box.env,
		stderr: "ignore",
	});
	const client = new Client(
		{ name: "test", version: "1" },
		elicit && { capabilities: { elicitation: {} } },
	);
	if (elicit) client.setRequestHandler(ElicitRequestSchema, ({ params }) => elicit(params.message));
	const faults = [];
	client.onerror = (error) => faults.push(error);
	onTestFinished(() => client.close());
	await client.connect(transport);
	const call = async (name, fields = {}, options?) => {
		const { content, isError } = await client.callTool(
			{ name, arguments: fields },
			undefined,
			options,
		);
		expect(faults).toEqual([]);
		return (isError ? "ERROR " : "") + content[0].text;
	};
	return { client, call, pid: transport.pid };
}

it("starts a script that outlives its client, and lets the next one steer, answer and read it", async () => {
	const gate = createGate();
	const box = await useSandbox({
		async script({ index, messages }) {
			if (index > 0)
				return `${messages.map(({ text }) => text).slice(-2)} ${"x".repeat(30_000)} END`;
			await gate.opened;
			return callTool("ask", { question: "Which colour?" });
		},
	});
	const first = await connect(box);
	const script =
		'export const meta = { name: "paint", description: "d" };\nreturn agent(args.wall, { label: "wall" });';
	const started = await first.call("start", { script, args: '{"wall": "north"}', workflow: null });
	expect(started).toMatch(/^paint running \(workflow_.*of \$10\.00/s);
	await box.model.waitForRequests(1);
	await first.client.close();
	await waitFor(() => !isAlive(first.pid));

	const { call } = await connect(box);
	const runId = "last";
	expect(await call("list")).toMatch(/- deep-review \(stages\).*Runs:.*paint/s);
	expect(await call("result", { runId })).toBe("There is no result. Its status is running.");
	expect(await call("steer", { runId, task: "wall", message: "Two coats." })).not.toMatch(/^ERROR/);
	const progress = [];
	const onprogress = (each) => gate.open(progress.push(each));
	expect(await call("watch", { runId }, { onprogress })).toContain("Which colour?");
	expect(progress[0]).toMatchObject({
		progress: 0,
		total: 1,
		message: expect.stringMatching(/^0 of 1 task/),
	});

	expect(await call("answer", { runId, answer: "Blue." })).not.toMatch(/^ERROR/);
	expect(await call("watch", { runId })).toMatch(/^paint completed/);
	expect(await call("result", { runId })).toMatch(/Blue\..*Two coats\..*pass offset 20000/s);
	expect(await call("result", { runId, offset: 20_000 })).toMatch(/^x+ END$/);
	expect(await call("result", { runId, task: "wall", offset: 20_000 })).toMatch(/^x+ END$/);
	expect(box.model.requests).toHaveLength(2);
});

it("runs a project's code, or goes over the default budget, only on the person's word", async () => {
	const box = await useSandbox({
		files: {
			".pi/workflows/gate.workflow.ts": `
				import { checkpoint, compute, defineWorkflow } from "@piw/engine";
				console.log("not a message");
				export default defineWorkflow({
					name: "gate", startAt: "ask", edges: [{ from: "ask", to: "end" }],
					nodes: { ask: checkpoint({}), end: compute({ run: ({ input }) => input }) },
				});`,
		},
	});
	const start = { workflow: "gate", task: "Go." };
	const mute = await connect(box);
	expect(await mute.call("start", start)).toMatch(
		/^ERROR .*Only a person can allow that, by typing: piw run/,
	);
	expect(await mute.call("watch", { run: "last" })).toMatch(
		/^ERROR .*The fields are runId, waitSeconds\.$/s,
	);
	expect(
		await mute.call("start", {
			script: 'export const meta = { name: "a", description: "d" };\nlet let;',
		}),
	).toMatch(/^ERROR .*:2:5/s);

	const asked = [];
	const { call } = await connect(box, (message) => {
		asked.push(message.split("\n")[0]);
		return { action: message.includes("budget") ? "decline" : "accept" };
	});
	expect(await call("start", { ...start, budgetUsd: 50 })).toMatch(
		/^ERROR The user did not allow it/,
	);
	const [runId] = /workflow_\w+/.exec(await call("start", start));
	expect(asked).toEqual(["Run this workflow's code?", "Raise the budget?"]);
	expect(await call("watch", { runId })).toMatch(/^gate waiting/);
	await call("answer", { runId, answer: { ship: true } });
	expect(await call("watch", { runId })).toMatch(/^gate completed.*"ship":true/s);
	expect(await call("result", { runId })).toBe('{"ship":true}');
});
