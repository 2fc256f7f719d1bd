import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { callTool, MODELS, useSandbox } from "@piw/testing";
import { expect, it, onTestFinished } from "vitest";
import { extensionWithTool } from "../conformance/harness.fixture.ts";

const host = fileURLToPath(new URL("../conformance/host-extension.fixture.ts", import.meta.url));

it.each(["session", "process"])(
	"gives the %s worker the running Pi's provider, key, model, level and tools",
	async (worker) => {
		const box = await useSandbox({
			script: ({ toolResults }) => toolResults[0] ?? callTool("lsp"),
		});
		const cost = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
		const models = [
			{
				id: "m",
				name: "M",
				input: ["text"],
				reasoning: true,
				cost,
				contextWindow: 1e6,
				maxTokens: 100,
			},
		];
		const provider = JSON.stringify({ ...box.model.provider, apiKey: "$UNSET_KEY", models });
		await box.write({
			"mine.ts": extensionWithTool(
				"lsp",
				'"no errors"',
				`pi.registerProvider("mine", ${provider});`,
			),
		});
		const { stderr } = await box.piPrint(`/agent ${worker}`, {
			extensions: [host, join(box.project, "mine.ts")],
			args: ["--model", "mine/m", "--thinking", "low", "--api-key", "in-memory"],
		});
		expect(stderr).toBe('{"text":"no errors"}\n');
		expect(box.model.requests[0].body).toMatchObject({ model: "m", reasoning_effort: "low" });
	},
);

it.each(["session", "process"])(
	"routes the %s worker's requests for a virtual model",
	async (worker) => {
		const box = await useSandbox({
			files: {
				"router.ts": extensionWithTool(
					"unused",
					"0",
					`pi.registerVirtualModel({
						provider: "router", id: "auto", name: "Auto",
						route: (_, ctx) => ({ model: ctx.modelRegistry.find("scripted", "free"), thinkingLevel: "off" }),
					});`,
				),
				"lsp.ts": extensionWithTool("lsp", "0"),
			},
		});
		const { stderr } = await box.piPrint(`/agent ${worker}`, {
			extensions: [host, join(box.project, "router.ts"), join(box.project, "lsp.ts")],
			args: ["--model", "router/auto"],
		});
		expect(stderr).toBe('{"text":"ok"}\n');
		expect(box.model.requests.map(({ model }) => model)).toEqual(["free"]);
	},
);

it("keeps --api-key to its provider when the user has changed to another", async () => {
	const box = await useSandbox({ files: { "lsp.ts": extensionWithTool("lsp", "0") } });
	const keys: unknown[] = [];
	const other = createServer(({ headers }, response) => {
		keys.push(headers.authorization);
		response.writeHead(400).end();
	});
	await once(other.listen(0, "127.0.0.1"), "listening");
	onTestFinished(() => void other.close());
	const { provider } = box.model;
	const baseUrl = `http://127.0.0.1:${other.address().port}`;
	await box.write({
		[join(box.agentDir, "models.json")]: {
			providers: { scripted: provider, other: { ...provider, baseUrl, apiKey: "its-own" } },
		},
	});
	const pi = await box.piRpc({
		extensions: [host, join(box.project, "lsp.ts")],
		args: ["--model", MODELS.priced, "--api-key", "in-memory"],
	});
	await pi.request({ type: "set_model", provider: "other", modelId: "paid" });
	await pi.prompt("/agent process");
	expect(keys).toEqual(["Bearer its-own"]);
});
