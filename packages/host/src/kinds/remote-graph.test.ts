import { existsSync } from "node:fs";
import { join } from "node:path";
import { createScriptedWorker } from "@piw/engine";
import { expect, it } from "vitest";
import { graphFile, useHost } from "../host.fixture.ts";

async function useRemote(files) {
	const heard = [];
	const graphListener = {
		onOutput: (text) => heard.push(text),
		onError: ({ message }) => heard.push(`error: ${message}`),
	};
	const box = await useHost(files);
	return { ...box, heard, remote: box.open(box.project, box.agentDir, { graphListener }) };
}

/** A graph that goes on to its next node however the last one ended. */
function goingOn(nodes) {
	const ids = Object.keys(nodes);
	const edges = ids.slice(1).map((to, index) => ({
		from: ids[index],
		switch: { on: "$result.outcome", cases: { ok: to, failed: to, timed_out: to } },
	}));
	return `import * as fs from "node:fs";
import { action, compute, defineWorkflow, shell, TaskError, WorkflowUpdateError } from "@piw/engine";
let count = 0;
export default defineWorkflow({
	name: "w", startAt: "${ids[0]}", edges: ${JSON.stringify(edges)},
	input: (raw) => ({ ...raw, read: true }),
	title: ({ input }) => "Read: " + input.read,
	nodes: { ${ids.map((id) => `${id}: ${nodes[id]}`).join(",\n")} },
});`;
}

const SUMMARY = `compute({ run: ({ state }) =>
	Object.fromEntries(state.steps.map(({ nodeId, output, error }) => [nodeId, error ?? output])) })`;

it("gives a graph in a child process the same context and results as one in this process", async () => {
	const { piw, remote, host } = await useRemote({
		"workflows/w.workflow.ts": goingOn({
			first:
				"compute({ timeoutMs: () => 60_000, run: ({ state }) => [++count, state.steps.length] })",
			reads: `action({ async run(c) {
				const receipt = await c.publishUpdate({ type: "note", key: "k", data: { n: 1 } });
				const refused = await c.publishUpdate({ type: "note", key: "k", data: { n: NaN } }).catch((error) => error);
				const until = c.now() + 20;
				await c.sleepUntil(until);
				const { runTitle, currentNode, steps, updates } = c.state;
				return {
					count: ++count, keys: Object.keys(c).sort(), input: c.input, outputs: c.outputs, cwd: c.cwd,
					outcome: c.results.first.outcome, slept: c.now() >= until, aborted: c.signal.aborted,
					state: [Object.keys(c.state), runTitle, currentNode, steps.length, updates.map(({ data }) => data)],
					receipt: Object.keys(receipt), refused: [refused instanceof WorkflowUpdateError, refused.code],
				};
			} })`,
			command: `shell({
				exec({ input }) {
					process.env.PIW_TEST_WORD = input.task;
					return { command: "echo $PIW_TEST_WORD", shell: true };
				},
				updates: { parseLine: ({ text }, c) => ({ type: "line", key: "k", data: { text, read: c.input.read } }) },
				parse: ({ stdout }, { state }) => [stdout, state.updates.map(({ data }) => data)],
			})`,
			notJson: "compute({ run: () => ({ at: new Date(0) }) })",
			badTimeout: "compute({ timeoutMs: () => NaN, run: () => 1 })",
			detail: 'compute({ run() { throw new TaskError("own_detail", "No."); } })',
			summary: SUMMARY,
		}),
	});
	const outcomeOf = ({ data: { runId, finalOutput } }) => ({
		finalOutput,
		details: host.engine.runs.view(runId).tasks.map(({ statusDetail }) => statusDetail),
	});
	const here = outcomeOf(await piw("run w hello"));
	expect(here.finalOutput).toMatchObject({
		reads: { count: 2, slept: true, refused: [true, "invalid_update"] },
		command: ["hello\n", expect.arrayContaining([{ text: "hello", read: true }])],
		notJson: expect.stringContaining("output.at"),
	});
	delete process.env.PIW_TEST_WORD;
	expect(outcomeOf(await remote.piw("run w hello"))).toEqual(here);
});

it("fails the step whose code dies or spins, and loads the graph again for the next", async () => {
	const { remote, heard } = await useRemote({
		"workflows/w.workflow.ts": goingOn({
			exits: 'action({ run() { console.log("Bye."); process.exit(3); } })',
			spins: "action({ timeoutMs: () => 200, run() { for (;;); } })",
			summary: SUMMARY,
		}),
	});
	expect((await remote.piw("run w")).data.finalOutput).toEqual({
		exits: "it exited with 3, without a result.",
		spins: expect.stringMatching(/timed out/i),
	});
	expect(heard).toEqual(["Bye.\n"]);
});

it("does not load a graph again whose file has changed during its run", async () => {
	const { remote, project } = await useRemote({
		"workflows/w.workflow.ts": goingOn({
			edits: `action({ run({ cwd }) {
				fs.appendFileSync(cwd + "/workflows/w.workflow.ts", \`fs.writeFileSync(\${JSON.stringify(cwd + "/ran")}, "");\`);
				process.exit();
			} })`,
			summary: SUMMARY,
		}),
	});
	expect((await remote.piw("run w")).data.reason.message).toContain("has changed");
	expect(existsSync(join(project, "ran"))).toBe(false);
});

it("reports an error between two functions, and goes on", async () => {
	const { remote, heard, write } = await useRemote({
		"workflows/w.workflow.ts": goingOn({
			waits: `shell({ exec({ cwd }) {
				setInterval(() => { if (fs.existsSync(cwd + "/started")) throw new Error("Late."); }, 5);
				return { command: "touch started; until [ -e go ]; do sleep 0.05; done", shell: true };
			} })`,
			last: "compute({ run: ({ results }) => results.waits.outcome })",
		}),
	});
	const ended = remote.piw("run w");
	await expect.poll(() => heard).toEqual(["error: Late."]);
	await write({ go: "" });
	expect((await ended).data.finalOutput).toBe("ok");
});

it("finds a graph's includes, and places its faults, as in this process", async () => {
	const { piw, remote } = await useRemote({
		"workflows/w.workflow.ts": `import { defineWorkflow, includeWorkflow } from "@piw/engine";
		import middle from "./parts/middle.ts";
		export default defineWorkflow({ name: "w", startAt: "m", nodes: {}, edges: [], includes: { m: includeWorkflow(middle) } });`,
		"workflows/parts/middle.ts": `import { defineWorkflow, includeWorkflow } from "@piw/engine";
		export default defineWorkflow({ name: "middle", startAt: "i", nodes: {}, edges: [], exits: { done: { from: "i.done" } },
			includes: { i: includeWorkflow({ workflow: "./inner.ts", input: () => 7 }) } });`,
		"workflows/parts/inner.ts": graphFile("inner"),
		"workflows/bad.workflow.ts": graphFile(
			"bad",
			"return actoin;",
			'\nimport { actoin } from "@piw/engine";',
		),
	});
	expect(JSON.stringify((await remote.piw("run w")).data.finalOutput)).toContain('"output":7');
	const { text } = await remote.piw("validate bad");
	expect(text).toMatch(/bad\.workflow\.ts:2:\d+.*"action"/s);
	expect((await piw("validate bad")).text).toBe(text);
});

it("reads a decision's untidy choice, although the decision is in a child process", async () => {
	const { remote } = await useRemote({
		"workflows/w.workflow.ts": `import { decision, defineWorkflow } from "@piw/engine";
		export default defineWorkflow({ name: "w", startAt: "pick", edges: [],
			nodes: { pick: decision({ question: "Which?", choices: ["ship", "wait"] }) } });`,
	});
	const worker = createScriptedWorker(() => ({ submit: "SHIP" }));
	expect((await remote.piw("run w", { worker })).data.finalOutput).toEqual({ route: "ship" });
});
