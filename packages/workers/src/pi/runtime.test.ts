import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { callTool, useSandbox } from "@piw/testing";
import { expect, it } from "vitest";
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
