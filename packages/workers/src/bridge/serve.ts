// The child's end of the bridge. Pi loads this file, and cannot resolve `@piw` packages in every
// installation, so nothing that it imports may import one, except for types.
import { createWriteStream } from "node:fs";
import { connect } from "node:net";
import { startRuntime } from "../pi/runtime.ts";
import type { Inheritance, PiSdk } from "../pi/sdk.ts";
import { type Agents, createAgents, type Owner } from "../session/agents.ts";
import type { ResumableConversation } from "../session/conversation.ts";
import { describePi } from "../session/describe.ts";
import { type Channel, openChannel } from "./channel.ts";
import { addressIn, type ChildMethods, type OwnerMethods } from "./protocol.ts";

type OutputSinks = Map<number, (chunk: Buffer) => unknown>;

function remoteOwner(
	channel: Channel<OwnerMethods>,
	tools: Parameters<ChildMethods["open"]>[0]["tools"],
	sinks: OutputSinks,
): Owner {
	let commands = 0;
	return {
		tools: tools.map((tool) => ({
			...tool,
			execute: (input, { callId, signal }) =>
				channel.call("tool", { name: tool.name, callId, input }, signal),
		})),
		async admit(quote) {
			const { permit, maxOutputTokens } = await channel.call("admit", { quote });
			return { maxOutputTokens, finish: (result) => channel.notify("finish", { permit, result }) };
		},
		record: (turn) => channel.notify("record", turn),
		interjections: () => channel.call("interjections", null),
		confirm: (question) => channel.call("confirm", question),
		onText: (delta) => channel.notify("text", delta),
		onActivity: (text, input) => channel.notify("activity", { text, input }),
		onStderr: (text) => channel.notify("stderr", text),
		access: {
			before: (use) => channel.call("before", use),
			clear: (use) => channel.call("clear", use),
			searched: (use, hash) => channel.notify("searched", { use, hash }),
			writeFile: (path, content) => channel.call("writeFile", { path, content }),
			run(request, onOutput, signal) {
				const command = ++commands;
				sinks.set(command, onOutput);
				return channel.call("command", { command, request }, signal).finally(() => {
					sinks.delete(command);
				});
			},
		},
	};
}

/**
 * Takes the process over while Pi is loading extensions, and never returns. So Pi loads no other
 * extension, piw's included, and never starts a session or sends the prompt that it was given.
 */
export async function serveOwner(sdk: PiSdk): Promise<never> {
	// Pi has pointed `process.stdout` at standard error.
	const stdout = createWriteStream("", { fd: 1, autoClose: false }).on("error", () => {});
	const sinks: OutputSinks = new Map();
	let agents: Agents | undefined;
	let conversation: ResumableConversation | undefined;

	async function agentsFor(inherited: Inheritance): Promise<Agents> {
		agents = createAgents(await startRuntime(sdk, inherited));
		return agents;
	}

	const socket = connect(addressIn(process.argv));
	const channel: Channel<OwnerMethods> = openChannel<ChildMethods, OwnerMethods>(socket, {
		identify: () => ({ pid: process.pid, packageDir: sdk.getPackageDir() }),
		describe: async (inherited) => describePi(await startRuntime(sdk, inherited)),
		async check({ inherited, settings }) {
			const { check, needs } = await agentsFor(inherited);
			return { resolved: await check(settings), needed: await needs(settings) };
		},
		clearCommand: async ({ inherited, settings, command }) =>
			(await agentsFor(inherited)).clearCommand(settings, command, (question) =>
				channel.call("confirm", question),
			),
		async open({ inherited, settings, tools, history, wasHeld, isRemote, printReplies }) {
			const owner = { ...remoteOwner(channel, tools, sinks), history, wasHeld };
			if (isRemote)
				owner.access.callRemote = (call, signal) => channel.call("callRemote", call, signal);
			if (printReplies) {
				owner.onReply = (message) =>
					stdout.write(`${JSON.stringify({ type: "message_end", message })}\n`);
			}
			conversation = await (await agentsFor(inherited)).open(settings, owner);
		},
		turn({ message, isStored }, signal) {
			if (!conversation) throw new Error("No conversation is open.");
			signal.addEventListener("abort", conversation.abort);
			if (!message) return conversation.retry();
			return isStored ? conversation.resume(message) : conversation.send(message);
		},
		commandOutput: ({ command, base64 }) =>
			void sinks.get(command)?.(Buffer.from(base64, "base64")),
		async quit() {
			await conversation?.close();
			await agents?.end();
			await new Promise((resolve) => stdout.end(resolve));
			socket.end(() => process.exit(0));
			await new Promise(() => {});
		},
	});

	await channel.closed;
	// The owner has died. The signal goes to the whole group, for what extensions have started.
	try {
		process.kill(-process.pid, "SIGKILL");
	} finally {
		process.exit(1);
	}
}
