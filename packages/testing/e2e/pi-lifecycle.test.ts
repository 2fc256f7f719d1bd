import { appendFile, readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, it } from "vitest";
import {
	callTool,
	createGate,
	extensionPath,
	hang,
	inOrder,
	piCommand,
	useSandbox,
	waitFor,
} from "../src/index.ts";
import {
	ask,
	chain,
	command,
	FAN_OUT,
	fanOutScript,
	lastRun,
	messages,
	notified,
	reopen,
	say,
	sections,
	sharedPi,
	shown,
	submit,
	untilGo,
	widget,
} from "./pi.fixture.ts";

const contents = (entries) => entries.map(({ content }) => content);
const starts = (box) => readFile(join(box.project, "starts.log"), "utf8").catch(() => "");

const RELOADER = {
	"reload.ts": `export default (pi) => pi.registerCommand("again", { handler: (_, ctx) => ctx.reload() });`,
};
const SOLO = {
	".pi/workflows/solo.json": {
		schemaVersion: 1,
		defaults: { agent: "scout", readOnly: true, tools: ["read"] },
		artifactGraph: { stages: [{ id: "look", type: "single", prompt: "Look." }] },
	},
};

const converse = sharedPi();

it("resumes in mid-step when the conversation is reopened, after a quit, SIGTERM and SIGKILL", async () => {
	const box = await useSandbox({
		files: chain("long", {
			first: ask("First."),
			report: say("Halfway."),
			quit: ask("Second."),
			term: ask("Third."),
			kill: ask("Fourth."),
		}),
		script: inOrder(submit(), hang, submit(), hang, submit(), hang, submit()),
	});
	let pi = await box.piRpc();
	await command(pi, "long");
	const endings = [() => pi.quit(), () => pi.process.kill("SIGTERM"), () => pi.process.kill()];
	for (const [index, end] of endings.entries()) {
		await box.model.waitForRequests(2 * (index + 1));
		pi = await reopen(box, pi, end);
	}
	await shown(pi, /completed/);
	const steps = (await messages(pi, "agent-step")).map(({ details }) => details);
	expect(steps.map(({ kind, contract }) => `${kind} ${contract.nodeId}`)).toEqual([
		"step first",
		...["quit", "term", "kill"].flatMap((id) => [`step ${id}`, `resume ${id}`]),
	]);
	expect(new Set(steps.map(({ contract }) => contract.attemptId)).size).toBe(steps.length);
	expect(contents(await messages(pi, "notification"))).toEqual(["Halfway."]);
});

it("adopts a reply that Pi had saved when it was killed", async () => {
	const box = await useSandbox({
		files: chain("essay", { write: ask("Write.", "expectedOutput: assistantMessage()") }),
		script: inOrder("Hello.", hang),
	});
	const before = await box.piRpc();
	await before.prompt("Hi");
	await command(before, "essay");
	await box.model.waitForRequests(2);
	const { sessionFile } = await before.request({ type: "get_state" });
	const { entries } = await before.request({ type: "get_entries" });
	const hello = entries.find(({ message }) => message?.role === "assistant");
	const message = { ...hello.message, content: [{ type: "text", text: "The essay." }] };
	const reply = { ...hello, id: "abcd1234", parentId: entries.at(-1).id, message };
	const pi = await reopen(box, before, async () => {
		await before.process.kill();
		await appendFile(sessionFile, `${JSON.stringify(reply)}\n`);
	});
	expect(await shown(pi, /completed/)).toContain("The essay.");
	expect(box.model.requests).toHaveLength(2);
});

it("keeps an action going through /reload and /new, and parks its run only at the next step", async () => {
	const box = await useSandbox({
		files: {
			...chain("slow", { wait: untilGo(), report: say("It went."), work: ask("Work.") }),
			...RELOADER,
		},
		script: inOrder("Hello.", submit()),
	});
	const pi = await box.piRpc({ extensions: [extensionPath(), join(box.project, "reload.ts")] });
	await pi.prompt("Hi");
	const { sessionFile } = await pi.request({ type: "get_state" });
	await command(pi, "slow");
	await waitFor(() => starts(box));
	await pi.prompt("/again");
	expect((await lastRun(pi)).status).toBe("running");
	await pi.request({ type: "new_session" });
	await box.write({ go: "" });
	await shown(pi, /parked until its conversation is reopened/);
	expect(await messages(pi, "notification")).toEqual([]);

	await pi.request({ type: "switch_session", sessionPath: sessionFile });
	await shown(pi, /^[^{]*completed/);
	expect(contents(await messages(pi, "notification"))).toEqual(["It went."]);
	expect(await starts(box)).toBe("x");
	expect(pi.records.filter(({ type }) => type === "extension_error")).toEqual([]);
	expect(await pi.quit()).toMatchObject({ exitCode: 0, stderr: "" });
});

it("parks a run when /new cuts its step short, and announces it to a new Pi", async () => {
	const box = await useSandbox({
		files: chain("one", { work: ask("Work.") }),
		script: inOrder(hang, submit()),
	});
	const first = await box.piRpc();
	await command(first, "one");
	await box.model.waitForRequests(1);
	await first.request({ type: "new_session" });
	await shown(first, /parked/);
	await first.quit();

	const pi = await box.piRpc();
	const [, hint] = /one \(interrupted\): \/workflow (resume \w+)/.exec(
		await shown(pi, /Unfinished/),
	);
	expect(box.model.requests).toHaveLength(1);
	await command(pi, hint);
	expect(await shown(pi, /completed/)).toContain("one");
});

it("lets workers finish after /new, and keeps the result and the spend for their conversation", async () => {
	const gate = createGate();
	const { box, pi } = await converse({ files: FAN_OUT, script: fanOutScript(gate) });
	await pi.prompt("Hi");
	const { sessionFile } = await pi.request({ type: "get_state" });
	await command(pi, "run fan Check them.");
	await widget(pi, /verify.*2\/5/);
	await pi.request({ type: "new_session" });
	gate.open();
	await shown(pi, /completed/);
	expect(await messages(pi, "notification")).toEqual([]);
	expect(box.model.requests).toHaveLength(7);

	await pi.request({ type: "switch_session", sessionPath: sessionFile });
	expect(await notified(pi)).toHaveLength(1);
	expect((await pi.request({ type: "get_session_stats" })).cost).toBeCloseTo(0.07);
});

it("lets a worker make its next request after /new, /resume, /fork, /clone and /reload", async () => {
	const box = await useSandbox({ files: { ...SOLO, ...RELOADER } });
	const pi = await box.piRpc({ extensions: [extensionPath(), join(box.project, "reload.ts")] });
	await pi.prompt("Hi");
	const { sessionFile } = await pi.request({ type: "get_state" });
	const { messages: prompts } = await pi.request({ type: "get_fork_messages" });
	const switches = [
		{ type: "prompt", message: "/again" },
		{ type: "new_session" },
		{ type: "switch_session", sessionPath: sessionFile },
		{ type: "clone" },
		{ type: "fork", entryId: prompts[0].entryId },
	];
	box.model.script = async ({ toolResults }) => {
		const next = switches[toolResults.length];
		if (!next) return sections();
		await pi.request(next);
		return callTool("read", { path: "reload.ts", limit: toolResults.length + 1 });
	};
	await command(pi, "run solo Look around.");
	expect(await shown(pi, /completed|failed/)).not.toContain("failed");
	expect(box.model.requests).toHaveLength(1 + switches.length + 1);
	expect(await pi.quit()).toMatchObject({ exitCode: 0, stderr: "" });
});

it("delivers a notification without a turn, also in mid-chat, a presentation with one, and neither again", async () => {
	const gate = createGate();
	const box = await useSandbox({
		files: {
			...chain("news", { tell: say("All is well.") }),
			...chain("sum", { add: "compute({ run: () => 42 })" }, `presentationPrompt: "Explain it.",`),
		},
		script: inOrder(() => gate.opened.then(() => "Hello."), "It is 42.", "I saw it."),
	});
	const before = await box.piRpc();
	await before.request({ type: "prompt", message: "Hi" });
	await box.model.waitForRequests(1);
	await command(before, "news", /completed/);
	gate.open();
	await before.waitFor("agent_settled");
	await notified(before);
	const from = before.records.length;
	await command(before, "sum");
	await before.waitFor("agent_settled", from);

	const pi = await reopen(box, before);
	await lastRun(pi);
	await pi.prompt("Any news?");
	expect(await messages(pi, "presentation")).toMatchObject([{ display: false }]);
	expect(box.model.requests[2].messages.map(({ text }) => text)).toEqual([
		"Hi",
		"Hello.",
		"All is well.",
		expect.stringMatching(/Explain it.*42/s),
		"It is 42.",
		"Any news?",
	]);
});

it("keeps a notification in the outbox until the session is on disk", async () => {
	const box = await useSandbox({ files: chain("news", { tell: say("All is well.") }) });
	const args = ["--session-id", "unsaved"];
	const before = await box.piRpc({ args });
	await command(before, "news");
	await notified(before);
	await before.quit();
	expect(contents(await notified(await box.piRpc({ args })))).toEqual(["All is well."]);
});

it("follows a detached run, and delivers its reports", async () => {
	const { box, pi } = await converse({
		files: chain("away", { wait: untilGo(), report: say("Back.") }),
	});
	try {
		await command(pi, "run away --detach");
		await widget(pi, /away/);
	} finally {
		await box.write({ go: "" });
	}
	expect(contents(await notified(pi))).toEqual(["Back."]);
	await shown(pi, /completed/);
});

it("starts, and says what is wrong, with a damaged store or a scroll key that is no key", async () => {
	const box = await useSandbox({
		files: {
			".pi/workflows/.state/state.sqlite": "This is no database. ".repeat(50),
			".pi/piw.json": { scrollUpKey: "Shift-Up" },
		},
	});
	const pi = await box.piRpc();
	await shown(pi, /scrollUpKey in piw.json must name a key/);
	await shown(pi, /state\.sqlite/);
	await pi.prompt("Hi");
	expect(await pi.quit()).toMatchObject({ exitCode: 0, stderr: "" });
});

it("stops resuming a run during whose code Pi has died twice", async () => {
	const exit = 'if (!existsSync(c.cwd + "/go")) process.kill(process.ppid, "SIGKILL");';
	const box = await useSandbox({
		files: chain("fatal", { work: untilGo(exit) }),
		script: () => "Hello.",
	});
	const first = await box.piRpc();
	await first.prompt("Hi");
	const { sessionFile } = await first.request({ type: "get_state" });
	first.write({ type: "prompt", message: "/workflow fatal" });
	await first.process.done;
	const args = ["--session", sessionFile];
	const second = box.start(piCommand({ args: [...args, "--mode", "rpc"] }), { input: null });
	expect((await second.done).signal).toBe("SIGKILL");

	const pi = await box.piRpc({ args });
	await shown(pi, /died twice during work#1.*\/workflow resume/);
	expect(await starts(box)).toBe("xx");
	await box.write({ go: "" });
	await command(pi, "resume", /completed/);
});
