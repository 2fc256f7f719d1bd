import { callTool } from "@piw/testing";
import { expect, it, vi } from "vitest";
import { useRepository } from "../operations/repository.fixture.ts";

const FLOW = `import { agent, assistantMessage, checkpoint, defineWorkflow, shell } from "@piw/engine";
const sh = (line) => shell({ exec: () => ({ command: line, shell: true }) });
const expectedOutput = assistantMessage();
export default defineWorkflow({
	name: "flow", startAt: "edit", worktree: true,
	nodes: {
		edit: agent({ prompt: () => "Edit it.", expectedOutput }),
		review: agent({ prompt: () => "Review it.", expectedOutput, model: "free", tools: ["read"] }),
		ask: checkpoint(),
		copy: sh("cp a.txt b.txt"),
	},
	edges: [{ from: "edit", to: "review" }, { from: "review", to: "ask" }, { from: "ask", to: "copy" }],
});`;

it("keeps a graph's edits from the user's files, across a checkpoint, until they are applied", async () => {
	const box = await useRepository([], { "workflows/flow.workflow.ts": FLOW });
	for (const [name, value] of Object.entries(box.env)) vi.stubEnv(name, value);
	box.model.script = ({ tools, toolResults }) =>
		toolResults[0] ??
		(tools.includes("write")
			? callTool("write", { path: "a.txt", content: "edited\n" })
			: callTool("read", { path: "a.txt" }));
	expect((await box.piw("run flow")).text).toContain("waiting");
	const review = box.model.requests.at(-1);
	expect([review.model, review.tools, review.toolResults]).toEqual([
		expect.stringContaining("free"),
		["read", "workflow", "ask"],
		["edited\n"],
	]);
	expect(JSON.stringify(review)).not.toContain("Edit it.");

	expect((await box.piw("answer last go")).text).toContain("To take them: piw apply");
	expect(box.git("status", "--porcelain")).toBe("");
	expect((await box.piw("apply last")).exitCode).toBe(0);
	expect([box.read("a.txt"), box.read("b.txt")]).toEqual(["edited\n", "edited\n"]);
});

it("gives a script the changes of a graph that it calls, and keeps them from prune", async () => {
	const inner = `import { defineWorkflow, shell } from "@piw/engine";
export default defineWorkflow({ name: "inner", startAt: "copy", edges: [], worktree: true,
	nodes: { copy: shell({ exec: () => ({ command: "cp", args: ["a.txt", "b.txt"] }) }) } });`;
	const outer = 'export const meta = { name: "outer", description: "" }; await workflow("inner");';
	const box = await useRepository([], {
		"workflows/inner.workflow.ts": inner,
		"workflows/outer.js": outer,
	});
	const { text, data } = await box.piw("run outer");
	expect(text).toContain("To take them: piw apply");
	expect((await box.piw(`prune ${data.runId} --yes`)).data.remove).toEqual([]);
	expect((await box.piw(`diff ${data.runId}`)).text).toContain("-b\n+a");
});
