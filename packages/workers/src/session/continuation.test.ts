import { readFileSync } from "node:fs";
import { join } from "node:path";
import { agent, defineWorkflow } from "@piw/engine";
import { callTool, hang, inOrder, MODELS } from "@piw/testing";
import { expect, it } from "vitest";
import { agentProgram, useEngine } from "../conformance/engine.fixture.ts";

const ls = callTool("ls", {});

it("tells the model of no checkout, and leads an earlier one's paths to the present one", async () => {
	const { box, engine, last, run, resume, requests } = await useEngine("session", {
		files: { "one (1)/AGENTS.md": "Rules.", "two/AGENTS.md": "Rules." },
	});
	const [one, two] = ["one (1)", "two"].map((folder) => join(box.project, folder));
	const toolCalls = [
		{ name: "write", input: { path: `${one}/a.txt`, content: one } },
		{ name: "bash", input: { command: `cd '${one}' && pwd` } },
		{ name: "bash", input: { command: `cd ${one.replace(/[ ()]/g, "\\$&")} && pwd` } },
	];
	box.model.script = inOrder(
		() => engine.pause(last()).then(() => callTool("bash", { command: "pwd" })),
		{ toolCalls },
		"Done.",
	);
	const program = agentProgram(({ attempts }) => {
		const checkout = attempts > 1 ? two : one;
		return { cwd: checkout, checkout };
	});
	await run(program);
	await resume(program);

	expect(new Set(requests.map(({ system }) => system)).size).toBe(1);
	expect(requests[0].system).toContain('path="./AGENTS.md"');
	expect(requests[0].system).not.toContain(box.project);
	expect(requests[2].toolResults.slice(-2)).toEqual([`${two}\n`, `${two}\n`]);
	expect(readFileSync(join(two, "a.txt"), "utf8")).toBe(one);
});

it("goes on with another model when a quota is gone", async () => {
	const { box, run, resume, requests, turns } = await useEngine("session", {
		script: inOrder(ls, { status: 429, code: "insufficient_quota" }, ls, "Done."),
	});
	const program = agentProgram({ cwd: box.project, tools: ["ls"] });
	expect((await run(program)).reason.code).toBe("quota");
	await expect(resume(program, { model: "nowhere" })).rejects.toThrow('no model "nowhere"');

	const view = await resume(program, { model: "thinker:high" });
	expect(view).toMatchObject({ status: "completed", model: MODELS.reasoning });
	expect(requests[2].messages).toEqual(requests[1].messages);
	expect(requests[2].body).toMatchObject({ model: "thinker", reasoning_effort: "high" });
	expect(turns().flatMap(({ model }) => model ?? [])).toEqual([
		MODELS.priced,
		MODELS.reasoning,
		MODELS.reasoning,
	]);
});

it("tells an agent that it repeats itself, once, and then fails it", async () => {
	const { box, engine, last, run, resume, requests } = await useEngine("session", {
		async script({ index }) {
			if (index === 4 || index === 5) await engine.pause(last());
			return callTool("read", { path: "missing.txt" });
		},
	});
	const program = agentProgram({ cwd: box.project });
	await run(program);
	await resume(program);
	expect((await resume(program)).tasks[0]).toMatchObject({ statusDetail: "runaway" });
	expect(requests).toHaveLength(10);
	expect(requests[4].prompt).toBe("a");
	expect(requests[5].prompt).toContain("You have repeated the same read call 5 times");
	expect(requests[9].messages.filter(({ role }) => role === "user")).toHaveLength(2);
});

it("starts afresh once the provider has twice refused a stored conversation", async () => {
	const refusal = { status: 400, message: "Invalid signature in thinking block" };
	const { box, run, resume, requests } = await useEngine("session", {
		script: inOrder(ls, refusal, refusal, "Done."),
	});
	const program = agentProgram({ cwd: box.project, tools: ["ls"] });
	expect((await run(program)).status).toBe("failed");
	expect((await resume(program)).finalOutput).toEqual(["Done."]);
	expect(requests.map(({ messages }) => messages.length)).toEqual([1, 3, 3, 1]);
});

it("keeps a graph's one conversation across resumes, and takes the step's first id", async () => {
	const { engine, last, run, resume, requests } = await useEngine("session", {
		async script({ prompt, index }) {
			if (index === 0) await engine.pause(last());
			if (index === 1) await engine.stop(last()).then(hang);
			const [, step, attempt] = /"submit","step":"(\w+)","attempt":"([\w-]+)"/.exec(prompt);
			return callTool("workflow", { action: "submit", step, attempt, output: step });
		},
	});
	const nodes = { a: agent({ prompt: () => "Step A" }), b: agent({ prompt: () => "Step B" }) };
	const graph = defineWorkflow({ name: "g", startAt: "a", nodes, edges: [{ from: "a", to: "b" }] });
	await run(graph);
	await resume(graph);
	expect(await resume(graph)).toMatchObject({ status: "completed", finalOutput: "b" });
	expect(requests).toHaveLength(3);
	expect(requests[2].body).toEqual(requests[1].body);
	expect(requests[2].messages.map(({ text }) => text.slice(0, 19).split("\n")[0])).toEqual([
		"Step A",
		"",
		"Step a is complete.",
		"Step B",
	]);
});
