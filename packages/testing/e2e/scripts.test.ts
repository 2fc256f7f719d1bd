import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { callTool, hang, inOrder, useSandbox, waitFor } from "../src/index.ts";
import { commitAll } from "./bundles.fixture.ts";
import { command, lastRun, notified, toolResults } from "./pi.fixture.ts";

const script = (body) => `export const meta = { name: "s", description: "" };\n${body}`;
const firstLine = ({ messages }) => messages[0].text.split("\n")[0];

it("sends a failed gate back to its agent, and holds back work that never passes", async () => {
	const body = `const gate = "cat a.txt; grep -q good a.txt";
		const options = { label: "fix", gate };
		await agent("write bad", { ...options, isolation: "worktree" });
		await agent("write good", { resume: "fix", gate });
		await agent("write bad", { label: "lost", isolation: "worktree", gate: "touch ../out" });`;
	const box = await useSandbox({
		files: { "s.js": script(body) },
		script({ messages }) {
			const { role, text } = messages.at(-1);
			if (role !== "user") return "Done.";
			return callTool("write", { path: "a.txt", content: /write (\w+)/.exec(text)[1] });
		},
	});
	await commitAll(box);
	const { json } = await box.piwJson(["run", "s.js"]);
	expect(json.reason.message).toMatch(/lost gate.*Read-only file system/s);
	const [, , resumed] = box.model.requests;
	expect(resumed.messages.map(({ role }) => role)).toHaveLength(5);
	expect(resumed.messages[4].text).toMatch(/exited with 1.\nbad\n.*write good/s);
	const diff = await box.piw(["diff", "last"]);
	expect(diff.stdout).toContain("+good");
	expect(diff.stdout + diff.stderr).toMatch(/lost has not passed its gate/);
});

it("keeps a worktree's changes through a rerun, for diff and apply", async () => {
	const body = `await agent("note"); await agent("copy", { isolation: "worktree" }); return 1;`;
	const box = await useSandbox({
		files: { "s.js": script(body) },
		script(request) {
			const [result] = request.toolResults;
			if (firstLine(request) === "note")
				return result ? "Done." : callTool("write", { path: "note.txt", content: "seen" });
			if (!result) return callTool("read", { path: "note.txt" });
			if (request.toolResults.length > 1) return "Done.";
			return callTool("write", { path: "copy.txt", content: result });
		},
	});
	await commitAll(box);
	expect((await box.piw(["run", "s.js"])).stdout).toContain("To take them: piw apply");
	const before = box.model.requests.length;
	expect((await box.piwJson(["rerun", "last"])).json.status).toBe("completed");
	expect(box.model.requests).toHaveLength(before);
	expect((await box.piw(["diff", "last"])).stdout).toMatch(/copy.txt.*\+seen/s);
	expect((await box.piw(["apply", "last"])).exitCode).toBe(0);
	expect(readFileSync(join(box.project, "copy.txt"), "utf8")).toBe("seen");
});

it("starts the model's script in one call, reuses it after an edit, and saves it", async () => {
	const body = (last) => `return [await agent("one " + args.n), await agent("${last}")];`;
	const chat = inOrder(
		callTool("workflow_run", { script: script('agent("x", { modle: 1 });') }),
		callTool("workflow_run", { script: script(body("two")), args: '{"n": 1}' }),
		"Started.",
		() => callTool("workflow_run", { script: script(body("three")), resumeFromRunId: "last" }),
		"Started again.",
		callTool("workflow_run", { name: "mine", resumeFromRunId: "last" }),
		"Started by name.",
		callTool("workflow", { action: "result", offset: 13 }),
		"Read.",
	);
	const asked = [];
	const box = await useSandbox({
		script(request) {
			if (request.tools.includes("workflow_run")) return chat(request);
			asked.push(firstLine(request));
			return `did ${firstLine(request)}`;
		},
	});
	await box.run(["git", "init", "-q"]);
	const pi = await box.piRpc();
	await pi.request({ type: "prompt", message: "Run a workflow." });
	expect((await notified(pi))[0].content).toContain('completed.\n["did one 1","did two"]');
	expect(toolResults(pi)[0]).toMatchObject({
		isError: true,
		text: expect.stringMatching(/script:2:.*modle/),
	});
	expect(await lastRun(pi)).toMatchObject({ kind: "script", budget: { usd: 10 } });
	expect((await box.run(["git", "status", "--porcelain", "--ignored"])).stdout).toBe("");
	await pi.request({ type: "prompt", message: "Change it." });
	await notified(pi, 2);
	expect(asked).toEqual(["one 1", "two", "three"]);
	await command(pi, "save last mine", /Wrote/);
	expect(readFileSync(join(box.project, "workflows/mine.js"), "utf8")).toBe(script(body("three")));
	await pi.request({ type: "prompt", message: "Run the saved one." });
	await notified(pi, 3);
	await pi.request({ type: "prompt", message: "Read the rest." });
	await waitFor(() => toolResults(pi).at(-1)?.text === '"did three"]');
	expect(asked).toHaveLength(3);
});

it("tells a terminal once, and the chat before its next prompt, of a run that the terminal finished", async () => {
	const box = await useSandbox({ files: { "s.js": script('return checkpoint("Which?");') } });
	box.model.script = () => "Seen.";
	const pi = await box.piRpc();
	await command(pi, "run s.js", /blocked/);
	const { stdout, stderr } = await box.piw(["answer", "last", "the blue one"]);
	expect(stdout).toContain("completed");
	expect(stderr).not.toContain("completed");
	await pi.prompt("What came of it?");
	const [{ messages }] = await waitFor(() => box.model.requests[0] && box.model.requests);
	expect(messages.at(-2).text).toContain("completed.\nthe blue one");
});

it("goes on in a rerun with an agent that was cut short, if it only read files that are the same", async () => {
	const calls = {
		same: callTool("read", { path: "same.txt" }),
		edited: callTool("read", { path: "edited.txt" }),
		ran: callTool("bash", { command: "true" }),
	};
	const body = `return pipeline(${JSON.stringify(Object.keys(calls))}, (x) => agent(x, { from: [] }));`;
	const box = await useSandbox({
		files: { "s.js": script(body), "same.txt": "1", "edited.txt": "1" },
		script: (request) => (request.toolResults.length > 0 ? hang() : calls[firstLine(request)]),
	});
	await commitAll(box);
	const first = box.startPiw(["run", "s.js"]);
	await waitFor(() => box.model.requests.length === 6);
	await first.kill();
	await box.write({ "edited.txt": "2" });
	box.model.script = (request) => request.toolResults[0] ?? calls[firstLine(request)];
	const { json } = await box.piwJson(["rerun", "last"]);
	expect(json.finalOutput.slice(0, 2)).toEqual(["1", "2"]);
	const again = box.model.requests.slice(6).map(firstLine);
	expect(again.sort()).toEqual(["edited", "edited", "ran", "ran", "same"]);
});
