import { expect, it } from "vitest";
import { callTool, createGate, hang, inOrder, useSandbox } from "../src/index.ts";
import {
	ask,
	chain,
	command,
	lastRun,
	messages,
	sharedPi,
	shown,
	stepOf,
	submit,
	toolResults,
} from "./pi.fixture.ts";

const ONE = chain("one", { work: ask("Do the work.") });
const kinds = async (pi) => (await messages(pi, "agent-step")).map(({ details }) => details.kind);

const converse = sharedPi({ compaction: { keepRecentTokens: 1 } });

it("takes steps in the conversation, with receipts, refusals and the cost counted once", async () => {
	const data = {
		schema: "pi-workflows.progress.v1",
		status: "running",
		completed: 4,
		total: 9,
		unit: "rows",
	};
	const update = { type: "progress", key: "rows", data };
	const call = (request, id, fields) => ({
		name: "workflow",
		id,
		input: { action: "update", ...stepOf(request), update, ...fields },
	});
	const { pi } = await converse({
		files: chain("two", {
			count: ask(
				"Count.",
				`validate(o) { if (o.n !== 9) throw new Error("n must be 9"); return o; }`,
			),
			tell: ask("Tell me.", "expectedOutput: assistantMessage()"),
		}),
		script: inOrder(
			(request) => ({
				toolCalls: [
					call(request, "a"),
					call(request, "b", { attempt: "stale" }),
					call(request, "c", { update: { ...update, data: { ...data, total: 1 } } }),
					call(request, "d", { runId: "x" }),
					{ name: "workflow", id: "e", input: { action: "status" } },
				],
			}),
			(request) => ({ toolCalls: [call(request, "a")] }),
			submit({ n: 1 }),
			submit('{"n": 9}'),
			submit("too soon"),
			"Nine rows.",
			(request) => ({ toolCalls: [call(request, "late")] }),
			"Noted.",
		),
	});
	await command(pi, "two");
	await shown(pi, /completed/);
	await pi.prompt("Publish one more update.");

	const [receipt, stale, invalid, extra, status, again, wrong, right, early, late] =
		toolResults(pi);
	expect(JSON.parse(receipt.text)).toMatchObject({ type: "progress", key: "rows" });
	expect(again).toEqual(receipt);
	expect(status.text).toContain("4/9 rows");
	expect(right.isError).toBe(false);
	expect([stale, invalid, extra, wrong, early, late]).toEqual(
		[
			/active attempt/,
			/data.total/,
			/takes only/,
			/n must be 9/,
			/no submit/,
			/No workflow step/,
		].map((pattern) => ({ isError: true, text: expect.stringMatching(pattern) })),
	);
	expect((await messages(pi, "agent-step")).map(({ details }) => details)).toMatchObject([
		{ schema: "pi-workflows.agent-step-message.v1", kind: "step", contract: { nodeId: "count" } },
		{ kind: "step", contract: { nodeId: "tell", completion: "assistant" } },
	]);
	const run = await lastRun(pi);
	expect(run).toMatchObject({ finalOutput: "Nine rows.", usage: { tokens: 600 } });
	expect((await command(pi, "events last")).match(/update_published/g)).toHaveLength(1);
	expect((await pi.request({ type: "get_session_stats" })).cost).toBeCloseTo(0.08);
});

it("reminds the model twice, then fails the step", async () => {
	const { pi } = await converse({ files: ONE, script: () => "I would rather chat." });
	await command(pi, "one");
	expect(await shown(pi, /failed/)).toContain("2 reminders");
	expect(await kinds(pi)).toEqual(["step", "reminder", "reminder"]);
});

it("aborts the turn of a step that times out, or whose run is cancelled", async () => {
	const files = { ...ONE, ...chain("brief", { work: ask("Hurry.", "timeoutMs: 1500") }) };
	const { box, pi } = await converse({ files, script: hang });
	await command(pi, "one");
	await box.model.waitForRequests(1);
	expect(await command(pi, "brief")).toContain("room for one run");
	await command(pi, "cancel");
	await expect.poll(() => box.model.requests[0].signal.aborted).toBe(true);

	await command(pi, "brief");
	await shown(pi, /timed out/);
	await expect.poll(async () => (await pi.request({ type: "get_state" })).isStreaming).toBe(false);
	expect(box.model.requests.every(({ signal }) => signal.aborted)).toBe(true);
});

it("holds a step back until ordinary chat has ended, and delivers it once", async () => {
	const gate = createGate();
	const chat = () => gate.opened.then(() => "Hello.");
	const { box, pi } = await converse({ files: ONE, script: inOrder(chat, submit()) });
	await pi.request({ type: "prompt", message: "Hi" });
	await box.model.waitForRequests(1);
	await command(pi, "one");
	expect(await kinds(pi)).toEqual([]);
	gate.open();
	await shown(pi, /completed/);
	expect(await kinds(pi)).toEqual(["step"]);
	expect((await lastRun(pi)).usage.tokens).toBe(100);
});

it("pauses on an abort, stays paused through chat, and sends the step again on resume", async () => {
	const { box, pi } = await converse({
		files: ONE,
		script: inOrder(hang, "Just chatting.", submit()),
	});
	await command(pi, "one");
	await box.model.waitForRequests(1);
	await pi.request({ type: "abort" });
	await shown(pi, /Paused. To go on: \/workflow resume/);
	await pi.prompt("Something else.");
	expect((await lastRun(pi)).status).toBe("paused");
	await command(pi, "resume");
	await shown(pi, /^[^{]*completed/);
	expect(await kinds(pi)).toEqual(["step", "resume"]);
});

it("lets another conversation resume a run that an abort paused", async () => {
	const { box, pi } = await converse({ files: ONE, script: inOrder(hang, submit()) });
	await command(pi, "one");
	await box.model.waitForRequests(1);
	await pi.request({ type: "abort" });
	await shown(pi, /Paused. To go on/);
	await pi.request({ type: "new_session" });
	await command(pi, "resume last");
	expect(await shown(pi, /completed|parked/)).toContain("completed");
	expect(await kinds(pi)).toEqual([]);
});

it("goes on with a step whose turn a compaction cut short, without repeating it", async () => {
	let ids: object | undefined;
	const { box, pi } = await converse({
		files: ONE,
		script(request) {
			if (request.tools.length === 0) return "A summary.";
			if (request.prompt.startsWith("Hi")) return "Hello.";
			if (ids) return callTool("workflow", { action: "submit", ...ids, output: 1 });
			ids = stepOf(request);
			return hang();
		},
	});
	await pi.prompt("Hi");
	await command(pi, "one");
	await box.model.waitForRequests(2);
	await pi.request({ type: "compact" });
	await shown(pi, /completed/);
	expect(await kinds(pi)).toEqual(["step"]);
	expect(box.model.requests.at(-1).prompt).toContain(ids.attempt);
	expect((await lastRun(pi)).usage.tokens).toBe((box.model.requests.length - 2) * 100);
});

it("retries a dropped request, and pauses with the cause when the key is refused", async () => {
	const { pi } = await converse({
		files: ONE,
		script: inOrder({ status: 502 }, { status: 401, message: "Bad key" }, submit()),
	});
	await command(pi, "one");
	expect(await shown(pi, /paused/)).toContain("Bad key");
	await command(pi, "resume");
	await shown(pi, /completed/);
	expect(await kinds(pi)).toEqual(["step", "resume"]);
});

it("stops a runaway step at the budget", async () => {
	const { box, pi } = await converse({
		files: ONE,
		script: () => callTool("workflow", { action: "status" }),
	});
	await command(pi, "run one --budget-usd 0.03");
	expect(await shown(pi, /paused/)).toContain("--budget-usd");
	await pi.waitFor("agent_settled");
	expect(box.model.requests.length).toBeLessThanOrEqual(4);
	expect((await lastRun(pi)).usage.tokens).toBe(box.model.requests.length * 100);
});

it("says so, before any request, when the workflow tool is turned off", async () => {
	const box = await useSandbox({ files: ONE });
	const { stdout, exitCode } = await box.piPrint("/workflow one", { args: ["--tools", "read"] });
	expect(stdout).toContain("turned off");
	expect([exitCode, box.model.requests.length]).toEqual([1, 0]);
});

it("takes a step's own reply as its output, and not the answer to a message queued behind it", async () => {
	const gate = createGate();
	const { box, pi } = await converse({
		files: chain("essay", { write: ask("Write.", "expectedOutput: assistantMessage()") }),
		script: inOrder(() => gate.opened.then(() => "The essay."), "It is sunny."),
	});
	await command(pi, "essay");
	await box.model.waitForRequests(1);
	await pi.request({ type: "steer", message: "How is the weather?" });
	gate.open();
	await pi.waitFor(({ type }) => type === "agent_settled");
	await shown(pi, /completed/);
	expect(box.model.requests[1].prompt).toBe("How is the weather?");
	expect(await lastRun(pi)).toMatchObject({ finalOutput: "The essay.", usage: { tokens: 100 } });
});

it("ignores the blanks with which a model fills the fields of other actions", async () => {
	const blanks = { update: {}, workflow: "", input: null, runId: "", offset: 0 };
	const fill = (more) => (request) =>
		callTool("workflow", { action: "submit", ...stepOf(request), output: 0, ...blanks, ...more });
	const { pi } = await converse({ files: ONE, script: inOrder(fill({ other: "" }), fill({})) });
	await command(pi, "one");
	await shown(pi, /completed/);
	expect(toolResults(pi)[0].text).toContain("submit takes only the fields");
	expect((await lastRun(pi)).finalOutput).toBe(0);
});

it("shows a run that it stops once, and again when asked", async () => {
	const { box, pi } = await converse({ files: ONE, script: hang });
	await command(pi, "one");
	await box.model.waitForRequests(1);
	await command(pi, "stop", /interrupted/);
	await pi.waitFor(({ type }) => type === "agent_settled");
	await command(pi, "status last", /interrupted/);
	await command(pi, "status last", /interrupted/);
	const isStatus = ({ method, message }) => method === "notify" && /interrupted/.test(message);
	expect(pi.records.filter(isStatus)).toHaveLength(3);
});
