import { existsSync } from "node:fs";
import { join } from "node:path";
import { callTool, inOrder, MODELS } from "@piw/testing";
import { expect, it } from "vitest";
import type { WorkerName } from "../internal.ts";
import { extensionWithTool, tool, useWorker } from "./harness.fixture.ts";

const leavesMark = (file: string) =>
	`import { writeFileSync } from "node:fs"; export default () => writeFileSync(${JSON.stringify(file)}, "");`;

export function settingsTests(name: WorkerName) {
	it("gives the agent its model, prompt and folder, and only the tools that it is allowed", async () => {
		const { box, open, requests } = await useWorker(name, {
			files: { "sub/a.txt": "alpha", "AGENTS.md": "HOUSE RULES" },
			script: inOrder(
				callTool("read", { path: "a.txt" }),
				callTool("bash", { command: ":>x" }),
				"ok",
			),
		});
		const { say, seen } = await open({
			cwd: join(box.project, "sub"),
			model: "think:high",
			tools: ["read", "ls"],
			systemPrompt: "YOU ARE A SCOUT",
			systemPromptMode: "replace",
			inheritProjectContext: false,
		});
		await say("Go.");
		expect(requests[2]).toMatchObject({
			model: "thinker",
			body: { reasoning_effort: "high" },
			system: expect.stringMatching(/^YOU ARE A SCOUT/),
			tools: ["read", "ls"],
			toolResults: ["alpha", "Tool bash not found"],
		});
		expect(requests[0].system).not.toContain("HOUSE RULES");
		expect(seen.activity).toContain("read: a.txt");
	});

	it("loads the extensions that are named or supply a tool, and no others", async () => {
		const { box, open, requests } = await useWorker(name, {
			files: {
				"tools/package.json": { name: "tools", pi: { extensions: ["./one.ts", "./two.ts"] } },
				"tools/one.ts": extensionWithTool(
					"one",
					"started",
					'let started; pi.on("session_start", () => { started = "session started"; });',
				),
				"tools/two.ts": extensionWithTool("two", '"from the extension"'),
				".pi/settings.json": {},
			},
			piSettings: { packages: ["npm:scraper", "./piw"] },
			script: inOrder(
				{ toolCalls: ["one", "two", "lsp", "scrape"].map((name) => ({ name, input: {} })) },
				"ok",
			),
		});
		const marks = [join(box.root, "untrusted ran"), join(box.root, "piw ran")];
		await box.write({
			".pi/extensions/untrusted.ts": leavesMark(marks[0]),
			[`${box.agentDir}/piw/package.json`]: {
				name: "@piw/pi-extension",
				pi: { extensions: ["./e.ts"] },
			},
			[`${box.agentDir}/piw/e.ts`]: leavesMark(marks[1]),
			[`${box.agentDir}/extensions/lsp.ts`]: extensionWithTool("lsp", '"installed"'),
			[`${box.agentDir}/extensions/other.ts`]: extensionWithTool("other", "0"),
			[`${box.agentDir}/npm/node_modules/scraper/package.json`]: {
				name: "scraper",
				version: "1.0.0",
				pi: { extensions: ["./s.ts"] },
			},
			[`${box.agentDir}/npm/node_modules/scraper/s.ts`]: extensionWithTool("scrape", '"packaged"'),
		});
		const { say, seen } = await open(
			{
				extensions: ["tools", "npm:scraper"],
				tools: ["one", "lsp", "scrape", "absent"],
				optionalTools: { absent: ["grep"], one: ["bash"] },
			},
			[tool("two", async () => ({ text: "from the host" }))],
		);
		await say("Go.");
		expect(requests[1].tools.toSorted()).toEqual(["grep", "lsp", "one", "scrape", "two"]);
		expect(requests[1].toolResults).toEqual([
			"session started",
			"from the host",
			"installed",
			"packaged",
		]);
		expect(seen.stderr).toContain("The optional tool absent is missing; in its place: grep.");
		expect(marks.filter(existsSync)).toEqual([]);
	});

	it("finds a model whose provider an installed extension registers", async () => {
		const { box, check, open } = await useWorker(name);
		const cost = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
		const models = [
			{ id: "local-7b", name: "Local", input: ["text"], cost, contextWindow: 1e6, maxTokens: 100 },
		];
		const provider = JSON.stringify({ ...box.model.provider, models });
		await box.write({
			[`${box.agentDir}/extensions/p.ts`]: `export default (pi) => pi.registerProvider("mine", ${provider});`,
		});
		expect(await check({ model: "local" })).toEqual({
			model: "mine/local-7b",
			thinking: "off",
			priced: false,
		});
		expect(await (await open({ model: "local" })).say("Go.")).toEqual({ text: "ok" });
	});

	it("refuses an unknown model, an unknown tool and a broken extension, having spent nothing", async () => {
		const { check, requests } = await useWorker(name, {
			files: { "broken.ts": 'export default () => { throw new Error("no licence"); };' },
		});
		const refusals = await Promise.allSettled(
			[{ model: "nope" }, { tools: ["raed"] }, { extensions: ["broken.ts"] }].map(check),
		);
		expect(refusals.map(({ reason }) => [reason.code, reason.message])).toEqual([
			[
				"agent_unavailable",
				expect.stringContaining(`no model "nope". Choose one of ${MODELS.priced}`),
			],
			["agent_unavailable", expect.stringContaining("no tool named raed")],
			["agent_unavailable", expect.stringMatching(/broken\.ts did not load.*no licence/)],
		]);
		expect(requests).toEqual([]);
	});
}
