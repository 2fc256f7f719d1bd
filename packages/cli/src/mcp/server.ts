import { Writable } from "node:stream";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import {
	CallToolRequestSchema,
	type CallToolResult,
	type Tool as ListedTool,
	ListToolsRequestSchema,
} from "@modelcontextprotocol/sdk/types.js";
import { messageOf } from "@piw/engine";
import { createHost } from "@piw/host";
import type { Caller } from "@piw/host/internal";
import { safeText } from "@piw/views";
import { toJsonSchema } from "@valibot/to-json-schema";
import type { ResultOutput } from "../result-output.ts";
import { TOOLS, type ToolCall } from "./tools.ts";

const INSTRUCTIONS =
	"piw runs workflows of many paid agents, durably. Start one only when the user asks. A run goes on after you disconnect. Use the tools here in place of the piw commands that their results name, and leave apply and higher budgets to the user.";
/** A person may take their time. The SDK's default is a minute. */
const CONSENT_TIMEOUT_MS = 3_600_000;

interface ServeOptions {
	cwd: string;
	version: string;
	output: ResultOutput;
	signal: AbortSignal;
	log(text: string): void;
}

/** Asks the person through their client, if that can ask. */
function confirmOf(server: Server): Caller["confirm"] {
	if (!server.getClientCapabilities()?.elicitation?.form) return undefined;
	return async ({ title, message }, signal) => {
		const { action } = await server.elicitInput(
			{ message: `${title}\n${message}`, requestedSchema: { type: "object", properties: {} } },
			{ signal, timeout: CONSENT_TIMEOUT_MS },
		);
		return action === "accept";
	};
}

/** Resolves when the client has left. */
export async function serveMcp({ cwd, version, output, signal, log }: ServeOptions): Promise<void> {
	// Pi's extensions load here when a run is checked, and what they print is no message.
	process.stdout.write = process.stderr.write.bind(process.stderr);
	const host = createHost({
		cwd,
		graphListener: {
			onOutput: (text) => log(safeText(text)),
			onError: (error) => log(safeText(error.message)),
		},
	});
	const server = new Server(
		{ name: "piw", version },
		{ capabilities: { tools: {} }, instructions: INSTRUCTIONS },
	);
	const calls = new Set<Promise<unknown>>();
	const shown = new Set<string>();

	server.setRequestHandler(ListToolsRequestSchema, () => ({
		tools: Object.entries(TOOLS).map(([name, { description, input, readOnly = false }]) => ({
			name,
			description,
			inputSchema: toJsonSchema(input, { target: "draft-2020-12" }) as ListedTool["inputSchema"],
			annotations: { readOnlyHint: readOnly },
		})),
	}));

	server.setRequestHandler(CallToolRequestSchema, async ({ params }, extra) => {
		const notes: string[] = [];
		const reply = (text: string): CallToolResult => ({
			content: [{ type: "text", text: [...notes, text].join("\n") }],
		});
		const caller: Caller = {
			by: "model",
			handsOver: true,
			confirm: confirmOf(server),
			signal: extra.signal,
			log: (text) => notes.push(text),
		};
		const progressToken = params._meta?.progressToken;
		const call: ToolCall = {
			operations: host.operations(caller),
			signal: extra.signal,
			shown,
			report(progress) {
				if (progressToken === undefined) return;
				extra
					.sendNotification({
						method: "notifications/progress",
						params: { progressToken, ...progress },
					})
					.catch(() => {});
			},
		};
		const tool = Object.hasOwn(TOOLS, params.name) ? TOOLS[params.name] : undefined;
		if (!tool)
			return { ...reply(`The tools are ${Object.keys(TOOLS).join(", ")}.`), isError: true };
		const done = tool
			.call(params.arguments ?? {}, call)
			.then(reply, (error) => ({ ...reply(safeText(messageOf(error))), isError: true }));
		calls.add(done);
		return done.finally(() => calls.delete(done));
	});

	const { promise: closed, resolve } = Promise.withResolvers<void>();
	server.onclose = resolve;
	process.stdin.once("end", () => void server.close());
	signal.addEventListener("abort", () => void server.close());
	const stdout = new Writable({
		write: (chunk, _encoding, done) => void output(chunk).then(() => done(), done),
	});
	await server.connect(new StdioServerTransport(process.stdin, stdout));
	await closed;
	// A run that is stored must reach its supervisor.
	await Promise.allSettled(calls);
	await host.close();
}
