import type { AgentSettings, AgentTool, ConversationHost, ModelPermit } from "@piw/engine/internal";
import { describeActivity } from "@piw/engine/internal";
import { type SandboxOptions, useSandbox } from "@piw/testing";
import { onTestFinished, vi } from "vitest";
import { createWorker, type WorkerName } from "../internal.ts";

/** A host that admits every request and writes down what it is told. */
function recordingHost(tools: AgentTool[] = []) {
	const seen = {
		admitted: 0,
		finished: [] as Parameters<ModelPermit["finish"]>[0][],
		text: "",
		activity: [] as string[],
		stderr: "",
		records: [] as string[],
		groups: new Set<number>(),
	};
	const host: ConversationHost = {
		runId: "workflow_test_000000",
		taskId: "task-1",
		tools,
		async admit() {
			seen.admitted++;
			return { finish: (result) => void seen.finished.push(result) };
		},
		onText: (delta) => {
			seen.text += delta;
		},
		onActivity: (...activity) => void seen.activity.push(describeActivity(...activity)),
		onStderr: (text) => {
			seen.stderr += text;
		},
		onRecords: (path) => void seen.records.push(path),
		trackProcessGroup(pid) {
			seen.groups.add(pid);
			return () => void seen.groups.delete(pid);
		},
	};
	return { host, seen };
}

/** A sandbox whose environment this process takes on, so that a worker here finds its Pi. */
export async function useWorker(name: WorkerName, options?: SandboxOptions) {
	const box = await useSandbox(options);
	for (const key of Object.keys(process.env)) {
		if (/^PI_|^PIW_PI_PATH$|^AWS_|_KEY$|_TOKEN$|_PROXY$/i.test(key)) vi.stubEnv(key, undefined);
	}
	for (const [key, value] of Object.entries(box.env)) vi.stubEnv(key, value);
	const worker = createWorker(name, { projectDir: box.project });
	return {
		box,
		worker,
		requests: box.model.requests,
		check: (settings: Partial<AgentSettings>) => worker.check({ cwd: box.project, ...settings }),
		async open(settings: Partial<AgentSettings> = {}, tools: AgentTool[] = []) {
			const { host, seen } = recordingHost(tools);
			const conversation = await worker.open({ cwd: box.project, ...settings }, host);
			onTestFinished(() => conversation.close());
			return { conversation, host, seen, say: (text: string) => conversation.send({ text }) };
		},
	};
}

export function tool(name: string, execute: AgentTool["execute"]): AgentTool {
	const parameters = { type: "object", properties: { value: { type: "string" } } };
	return { name, description: `The ${name} tool.`, parameters, execute };
}

/** The source of an extension with one tool, which answers with the value of `expression`. */
export function extensionWithTool(name: string, expression: string, more = ""): string {
	return `export default (pi) => {
		pi.registerTool({
			name: "${name}", label: "${name}", description: "A tool.",
			parameters: { type: "object", properties: {} },
			execute: async () => ({ content: [{ type: "text", text: String(${expression}) }] }),
		});
		${more}
	};`;
}
