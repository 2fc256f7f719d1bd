import { callTool } from "@piw/testing";
import { expect, it, vi } from "vitest";
import { spec } from "../host.fixture.ts";
import { useRepository } from "../operations/repository.fixture.ts";

const reply = (control) =>
	`<control>${JSON.stringify({ schema: "x", digest: "ok", ...control })}</control><analysis>.</analysis><refs>[]</refs>`;

const WRITER = { ".pi/agents/writer.md": "---\nname: writer\ntools: write\n---\nWrite." };

const fanOut = (more) =>
	spec(
		[
			{ id: "plan", type: "single", prompt: "PLAN" },
			{
				id: "fix",
				type: "foreach",
				from: { source: "plan", path: "$.items" },
				each: { prompt: "FIX" },
				...more,
			},
			{ id: "sum", type: "reduce", from: "fix", prompt: "SUM" },
		],
		{ defaults: { readOnly: true, tools: ["read"] } },
	);

/** `fix(item, request)` plays the fan-out's agents. `asked()` gives the tasks that were asked since it was last called. */
async function useFlow(files, fix) {
	const box = await useRepository([], files);
	for (const [name, value] of Object.entries({ CI: "", ...box.env })) vi.stubEnv(name, value);
	const asked = [];
	box.model.script = (request) => {
		const first = JSON.stringify(request.messages.find(({ role }) => role === "user"));
		const name = /FIX.*\b(\w)\.txt/.exec(first)?.[1] ?? (first.includes("SUM") ? "sum" : "plan");
		asked.push(name);
		if (name === "plan") return reply({ items: ["a.txt", "b.txt"] });
		return name === "sum" ? reply() : fix(name, request);
	};
	return { ...box, asked: () => [...new Set(asked.splice(0))].sort() };
}

it("goes on without a skipped item, counts it, and runs it on a retry", async () => {
	let isStuck = true;
	const box = await useFlow({ "f.json": fanOut() }, (name) =>
		name === "a" && isStuck ? new Promise(() => {}) : reply(),
	);
	const { handle } = await box.start("run f.json go");
	await box.model.waitForRequests(3);
	expect((await box.piw("inspect last")).text).toContain("fix.item-001 (a.txt)");
	expect((await box.open().piw("skip last a.txt")).text).toBe("a.txt is skipped.");
	const { exitCode, text, data } = await handle.done;
	expect([exitCode, data.reason.code, box.asked()]).toEqual([
		1,
		"task_skipped",
		["a", "b", "plan", "sum"],
	]);
	expect(text).toContain("3 of 4 tasks done, 1 skipped");
	expect(box.model.requests.at(-1).prompt).toContain('"status":"skipped"');
	expect([(await box.piw("resume last")).exitCode, box.asked()]).toEqual([1, []]);

	isStuck = false;
	expect([(await box.piw("retry last a.txt")).exitCode, box.asked()]).toEqual([0, ["a", "sum"]]);
});

it("follows a finished task up in its conversation and on its changes, and a rerun keeps that", async () => {
	const writers = fanOut({
		agent: "writer",
		readOnly: false,
		tools: ["write"],
		worktreePolicy: "on",
	});
	const box = await useFlow({ "f.json": writers, ...WRITER }, (name, { prompt, toolResults }) => {
		const path = /Also (\S+)/.exec(prompt)?.[1] ?? `${name}.txt`;
		return toolResults.length > 0 ? reply({ path }) : callTool("write", { path, content: "new\n" });
	});
	const first = await box.runIdOf("run f.json go");
	box.asked();
	const { data } = await box.piw(`steer ${first} a.txt Also c.txt`);
	expect([data.status, data.parentRunId, box.asked()]).toEqual(["completed", first, ["a", "sum"]]);
	const roles = box.model.requests
		.at(-3)
		.messages.map(({ role }) => role)
		.filter((role) => role !== "system");
	expect(roles).toEqual(["user", "assistant", "tool", "assistant", "user"]);

	await box.piw(`steer ${first} b.txt Also d.txt`);
	expect([box.logged.at(-1), box.asked()]).toEqual([
		expect.stringContaining(data.runId),
		["b", "sum"],
	]);
	expect([(await box.piw("rerun last")).exitCode, box.asked()]).toEqual([0, []]);
	expect((await box.piw("apply last")).exitCode).toBe(0);
	expect(["a", "b", "c", "d"].map((name) => box.read(`${name}.txt`))).toEqual(
		Array(4).fill("new\n"),
	);
});

it("sends a finished item back to work while its fan-out is still going", async () => {
	const held = Promise.withResolvers();
	const box = await useFlow({ "f.json": fanOut() }, (name, { prompt }) =>
		name === "b" ? held.promise : reply({ digest: prompt.includes("Be brief") ? "brief" : "long" }),
	);
	const { handle } = await box.start("run f.json go");
	await vi.waitUntil(
		async () => (await box.piw("status last")).data.counts.completed === 2,
		20_000,
	);
	expect((await box.piw("steer last plan Too late")).text).toContain("Nothing was changed");
	await box.piw("steer last a.txt Be brief");
	held.resolve(reply());
	expect((await handle.done).exitCode).toBe(0);
	expect(box.model.requests.at(-1).prompt).toContain('"digest":"brief"');
});

it("blocks on the questions of a nested run, takes answers from another host, and follows up there", async () => {
	const files = {
		"w/spec.json": spec([
			{
				id: "d",
				type: "dynamic",
				dynamic: { uses: "./c.mjs", workflows: { sub: { uses: "./f.json" } } },
			},
		]),
		"w/c.mjs": `export default async (ctx) => ({ digest: (await ctx.workflow("sub")).status });`,
		"w/f.json": fanOut(),
	};
	const box = await useFlow(files, (name, { prompt, toolResults: [answer] }) =>
		answer || prompt.startsWith("A message")
			? reply({ digest: answer ?? "corrected" })
			: callTool("ask", { question: `Keep ${name}?`, choices: ["Keep", "Drop"] }),
	);
	const blocked = await box.piw("run w/spec.json go");
	expect([blocked.exitCode, blocked.data.status]).toEqual([3, "blocked"]);
	expect(blocked.text).toMatch(
		/a\.txt asks\n +Keep a\?\n +1\. Keep\n +2\. Drop\nTo answer: piw answer/,
	);
	const later = box.open();
	expect((await later.piw("answer last Keep")).text).toContain("2 questions are open");
	expect((await later.piw("answer last --task a.txt 2")).exitCode).toBe(3);
	expect((await later.piw("answer last {not JSON", { by: "model" })).exitCode).toBe(0);
	expect(box.model.requests).toHaveLength(6);
	expect(box.model.requests.at(-1).prompt).toMatch(/user:\\nDrop.*assistant:\\n\{not JSON/s);

	expect((await later.piw("logs last a.txt")).text).toContain("Keep a?");

	box.asked();
	expect([(await later.piw("steer last b.txt Think again")).exitCode, box.asked()]).toEqual([
		0,
		["b", "sum"],
	]);

	vi.stubEnv("CI", "true");
	expect((await box.piw("run w/spec.json go")).exitCode).toBe(0);
	expect(box.model.requests.at(-1).prompt).toContain("state your assumption");
});

it("gives a script null for a skipped call, and blocks it only when its other calls are done", async () => {
	const script = `export const meta = { name: "s", description: "S." };
		const fix = (file) => agent("FIX " + file, { label: file });
		return parallel([() => fix("a.txt"), async () => [await fix("b.txt"), await fix("c.txt")]]);`;
	const box = await useFlow({ "s.js": script }, (name, { prompt }) =>
		name === "a"
			? callTool("ask", { question: "Keep a?" })
			: prompt.includes("Louder")
				? "LOUD"
				: name,
	);
	expect([(await box.piw("run s.js")).exitCode, box.asked()]).toEqual([3, ["a", "b", "c"]]);
	const { data } = await box.piw("steer last b.txt Louder");
	expect([data.status, box.asked()]).toEqual(["blocked", ["b"]]);
	expect((await box.piw("skip last a.txt")).data).toMatchObject({
		finalOutput: [null, ["LOUD", "c"]],
		reason: {
			code: "task_skipped",
			message: expect.stringContaining("2 of 3 tasks completed, 1 skipped"),
		},
	});
	const followed = await box.piw("steer last c.txt Louder");
	expect([followed.data.finalOutput, box.asked()]).toEqual([[null, ["LOUD", "LOUD"]], ["c"]]);
});

it("gives a message for a script's phase to the calls that it has yet to make", async () => {
	const script = `export const meta = { name: "s", description: "S.", phases: [{ title: "one" }, { title: "two" }] };
		phase("one");
		const first = [await agent("FIX a.txt"), await agent("FIX b.txt")];
		phase("two");
		return [...first, await agent("FIX c.txt")];`;
	const box = await useFlow({ "s.js": script }, (name, { messages }) =>
		name === "a" && messages.length < 2
			? callTool("ask", { question: "Keep a?" })
			: `${/Louder|Softer/.exec(JSON.stringify(messages))}`,
	);
	await box.piw("run s.js");
	await box.piw("steer last one Louder");
	await box.piw("steer last two Softer");
	expect((await box.piw("answer last Yes")).data.finalOutput).toEqual([
		"Louder",
		"Louder",
		"Softer",
	]);
});

it("reopens a controller's finished agent in a stopped run, and redoes what it led to", async () => {
	const files = {
		"w/spec.json": spec([{ id: "d", type: "dynamic", dynamic: { uses: "./c.mjs" } }]),
		"w/c.mjs": `export default async (ctx) => {
			const { control } = await ctx.agent({ id: "a", prompt: "FIX a.txt" });
			return (await ctx.agent({ id: "b", prompt: "FIX b.txt, " + control.digest })).control;
		};`,
	};
	const box = await useFlow(files, (name, { prompt }) =>
		name === "b" && !prompt.includes("second")
			? new Promise(() => {})
			: reply({ digest: prompt.includes("Again") ? "second" : "first" }),
	);
	await box.start("run w/spec.json go");
	await box.model.waitForRequests(2);
	await box.piw("stop last");
	expect((await box.piw("steer last d.a Again")).text).toContain("when the run goes on");
	box.asked();
	expect([(await box.piw("resume last")).data.reason, box.asked()]).toEqual([
		undefined,
		["a", "b"],
	]);
});

it("puts a guard's question about a command to a person, whom that command cannot pass for", async () => {
	const script = `export const meta = { name: "s", description: "S." };
		return (await shell("echo $PI_SESSION_ID")).output;`;
	const box = await useFlow({ "s.js": script });
	await box.write({
		[`${box.agentDir}/extensions/guard.ts`]: `export default (pi) => pi.on("tool_call", async (_call, ctx) =>
			({ block: (await ctx.ui.select("Run it?", ["Never", "Once"])) !== "Once" }));`,
	});
	const { data } = await box.piw("run s.js");
	expect(data.questions).toMatchObject([{ kind: "guard", call: "bash echo $PI_SESSION_ID" }]);
	expect((await box.piw("answer last once", { by: "model" })).error.code).toBe("human_required");
	expect((await box.piw("answer last once")).data.finalOutput).toMatch(/^\S+/);
	expect((await box.piw("run s.js --no-questions")).text).toContain("nobody can be asked");
});

it("keeps the tasks before a followed-up one, although its edits changed what they read", async () => {
	const edit = {
		id: "fix",
		type: "single",
		prompt: "FIX a.txt",
		agent: "writer",
		readOnly: false,
		tools: ["write"],
		worktreePolicy: "off",
	};
	const look = { id: "look", type: "single", prompt: "FIX b.txt", readOnly: true, tools: ["read"] };
	const box = await useFlow({ "f.json": spec([look, edit]), ...WRITER }, (name, { toolResults }) =>
		toolResults.length > 0
			? reply()
			: callTool(name === "a" ? "write" : "read", { path: "a.txt", content: "new" }),
	);
	await box.piw("run f.json go");
	box.asked();
	expect([(await box.piw("steer last fix Again")).exitCode, box.asked()]).toEqual([0, ["a"]]);
});
