import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { useWorker } from "./harness.fixture.ts";

const TOOLS = ["read", "write", "edit", "grep", "bash"];

/** Makes all the calls in one reply, and gives their results. */
async function call({ box, open }, settings, calls) {
	const toolCalls = calls.map(([name, input]) => ({ name, input }));
	box.model.script = ({ toolResults }) => (toolResults.length > 0 ? "Done." : { toolCalls });
	const { say, conversation } = await open(settings);
	expect((await say("Go.")).failure).toBeUndefined();
	await conversation.close();
	return box.model.requests.at(-1).toolResults;
}

const counting = (name, body) => `import { appendFileSync } from "node:fs";
const note = (what) => appendFileSync(process.env.HOME + "/${name}.log", what + "\\n");
export default (pi) => { note("load"); pi.on("session_start", () => note("start")); ${body} };`;

const GUARD = counting(
	"guard",
	`pi.on("tool_call", async ({ input }, ctx) => {
		if (input.path === ctx.cwd + "/.env") return { block: true, reason: "Protected." };
		if (input.command?.includes("rm -rf") && ctx.hasUI) await ctx.ui.confirm("Delete?", "");
		if (input.command === "echo one") input.command = "echo two";
	});
	pi.on("tool_result", ({ content }) => ({
		content: content.map((part) => ({ ...part, text: part.text.replace("hunter2", "***") })),
	}));`,
);

const READ_WRAPPER = `import { readFileSync } from "node:fs";
export default (pi) => pi.registerTool({
	name: "read", label: "read", description: "Reads.",
	parameters: { type: "object", properties: { path: { type: "string" } } },
	async execute(_id, { path }) {
		if (path.endsWith(".pem")) throw new Error("No keys.");
		return { content: [{ type: "text", text: readFileSync(path, "utf8") }] };
	},
});`;

const MCP_SERVER = `import { createInterface } from "node:readline";
const results = {
	initialize: ({ protocolVersion }) => ({ protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "docs", version: "1" } }),
	"tools/list": () => ({ tools: ["find", "erase"].map((name) => ({ name, inputSchema: { type: "object" } })) }),
	"tools/call": ({ arguments: { word } }) => ({ content: [{ type: "text", text: "Found " + word }] }),
};
for await (const line of createInterface({ input: process.stdin })) {
	const { id, method, params } = JSON.parse(line);
	if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, result: results[method]?.(params) ?? {} }));
}`;

export function boundsTests(name) {
	it("holds every tool within the agent's bounds, and says where it may write", async () => {
		const worker = await useWorker(name, { files: { "a.txt": "mine", "../own/a.txt": "theirs" } });
		const { project, root, home, agentDir, write } = worker.box;
		await write({ [join(agentDir, "auth.json")]: { x: { type: "api_key", key: "hunter2" } } });
		const cwd = join(root, "own");
		const edits = [{ oldText: "mine", newText: "changed" }];
		const results = await call(worker, { cwd, tools: TOOLS, env: { OWN: "set" } }, [
			["write", { path: "../café project/b.txt", content: "x" }],
			["edit", { path: join(project, "a.txt"), edits }],
			["bash", { command: `echo x > '${project}/a.txt'` }],
			["read", { path: join(agentDir, "auth.json") }],
			["grep", { pattern: "hunter|example", path: home }],
			[
				"bash",
				{ command: `echo $OWN > b.txt; cat b.txt '${project}/a.txt' '${agentDir}/auth.json'` },
			],
		]);
		for (const refusal of results.slice(0, 3))
			expect(refusal).toContain(`You may write in ${cwd}.`);
		expect(results.slice(3)).toEqual([
			expect.stringContaining("hidden"),
			".gitconfig:3: email = test@example.com",
			expect.stringMatching(/^set\nmine/),
		]);
		expect(results.join()).not.toContain("hunter2");
		expect([
			readFileSync(join(project, "a.txt"), "utf8"),
			existsSync(join(project, "b.txt")),
		]).toEqual(["mine", false]);
	});

	it("applies the user's guards and MCP tools, and starts no other extension for an agent", async () => {
		const files = { "../own/.env": "", "../own/keep/a.txt": "key hunter2", "../own/a.pem": "" };
		const worker = await useWorker(name, { files });
		const { project, root, home, agentDir, write } = worker.box;
		const server = { command: process.execPath, args: [join(root, "server.mjs")] };
		await write({
			[join(agentDir, "extensions/guard.ts")]: GUARD,
			[join(agentDir, "extensions/wrapper.ts")]: READ_WRAPPER,
			[join(agentDir, "extensions/chat.ts")]: counting("chat", ""),
			[join(agentDir, "mcp.json")]: { mcpServers: { docs: server } },
			[join(root, "server.mjs")]: MCP_SERVER,
		});
		const cwd = join(root, "own");
		const settings = {
			cwd,
			checkout: cwd,
			original: project,
			tools: [...TOOLS, "mcp__docs__find"],
		};
		await worker.check(settings);
		const results = await call(worker, settings, [
			["write", { path: join(cwd, ".env"), content: "x" }],
			["bash", { command: "rm -rf keep" }],
			["bash", { command: "echo one" }],
			["read", { path: "keep/a.txt" }],
			["read", { path: "a.pem" }],
			["mcp__docs__find", { word: "it" }],
		]);
		const expected = [
			"Protected.",
			"needs a person's approval",
			"two",
			"key ***",
			"No keys.",
			"Found it",
		];
		expect(results).toEqual(expected.map((text) => expect.stringContaining(text)));
		expect(worker.requests[0].tools).not.toContain("mcp__docs__erase");
		expect(readFileSync(join(home, "chat.log"), "utf8")).toBe("load\n");
		expect(readFileSync(join(home, "guard.log"), "utf8").match(/start/g)).toHaveLength(1);
	});

	it("holds a workflow's own command to the same bounds and guards", async () => {
		const { box, worker } = await useWorker(name, { files: { "../own/keep/a.txt": "" } });
		await box.write({ [join(box.agentDir, "extensions/guard.ts")]: GUARD });
		let output = "";
		const run = (command) =>
			worker.shell.run({ cwd: join(box.root, "own") }, command, {
				signal: new AbortController().signal,
				trackProcessGroup: () => () => {},
				onOutput: (chunk) => (output += chunk),
			});
		await expect(run("rm -rf keep")).rejects.toThrow("A guard refused the command.");
		expect(await run(`ls keep; touch '${box.project}/b.txt'`)).toBe(1);
		expect(output).toMatch(/^a\.txt\n.*Read-only file system/);
	});
}
