import { writeSync } from "node:fs";
import { flushCompileCache } from "node:module";
import { createInterface } from "node:readline";
import { action, compute, defineWorkflow, shell, WorkflowEngine } from "../index.ts";

// Node writes its cache on exit, and this process is killed.
flushCompileCache();

// A process that owns runs for a test. It takes one command a line, and reports one fact a line.

const report = (fact) => writeSync(1, `${JSON.stringify(fact)}\n`);
const visitOf = (c) => c.outputs.count?.visits ?? 0;
let release = () => {};

/** Publishes and runs commands, round after round. Each command logs the pids that it uses. */
const busy = (rounds) =>
	defineWorkflow({
		name: "busy",
		startAt: "publish",
		maxSteps: 1_000_000,
		nodes: {
			publish: action({
				async run(c) {
					report({ began: `publish#${visitOf(c) + 1}` });
					const update = { type: "note", key: "round", data: { round: visitOf(c) } };
					report({ receipt: await c.publishUpdate(update) });
					await c.sleepUntil(c.now() + 10);
				},
			}),
			command: shell({
				exec: () => ({
					command: "sleep 600 & echo $$ $! >> pids; sleep 0.03; kill $!",
					shell: true,
				}),
			}),
			count: compute({ run: (c) => ({ visits: visitOf(c) + 1, more: visitOf(c) + 1 < rounds }) }),
			end: compute({ run: () => "done" }),
		},
		edges: [
			{ from: "publish", to: "command" },
			{ from: "command", to: "count" },
			{ from: "count", switch: { on: "$.more", cases: { true: "publish", false: "end" } } },
		],
	});

const steps = (count) =>
	defineWorkflow({
		name: "steps",
		startAt: "count",
		maxSteps: count + 1,
		nodes: {
			count: compute({ run: (c) => ({ visits: visitOf(c) + 1, more: visitOf(c) + 1 < count }) }),
			end: compute({ run: () => "done" }),
		},
		edges: [{ from: "count", switch: { on: "$.more", cases: { true: "count", false: "end" } } }],
	});

const waits = () =>
	defineWorkflow({
		name: "waits",
		startAt: "wait",
		nodes: {
			wait: action({
				run: () =>
					new Promise((resolve) => {
						release = () => resolve(process.pid);
						report({ began: "wait#1" });
					}),
			}),
		},
		edges: [],
	});

async function obey({ command, storePath, cwd, runId, workflow, size }) {
	if (command === "release") return release();
	// Permissions do not bind root.
	if (command === "unprivileged") return process.getuid() === 0 && process.setuid(65_534);
	const engine = new WorkflowEngine({ storePath, cwd });
	const definition = { busy, steps, waits }[workflow](size);
	const own = async () => (runId ? engine.resume(runId, definition) : engine.start(definition));
	const result = await own()
		.then(({ done }) => done)
		.then(
			({ view }) => view.status,
			({ code, message }) => ({ code, message }),
		);
	await engine.close();
	report({ result });
}

await new WorkflowEngine({ storePath: ":memory:" }).run(steps(1));
report({ ready: true });
for await (const line of createInterface({ input: process.stdin })) obey(JSON.parse(line));
