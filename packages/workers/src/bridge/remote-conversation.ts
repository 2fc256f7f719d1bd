import type {
	AgentSettings,
	AgentTurn,
	Conversation,
	ConversationHost,
	ModelPermit,
} from "@piw/engine/internal";
import { textOf } from "../base/setup-error.ts";
import { settlesWithin } from "../base/waiting.ts";
import type { Inheritance } from "../pi/sdk.ts";
import type { Access } from "../session/access.ts";
import { ABORT_GRACE_MS, failedTurn } from "../session/conversation.ts";
import { ABORTED } from "../session/exchange.ts";
import type { Handlers } from "./channel.ts";
import { bootChild, type Launcher, type PiChild } from "./child.ts";
import type { ChildMethods, OwnerMethods } from "./protocol.ts";

type TurnParams = Parameters<ChildMethods["turn"]>[0];

export interface RemoteSetup {
	launch: Launcher;
	inherited: Inheritance;
	/** Another package starts Pi: it records what Pi prints, and does not tell us the process. */
	delegated: boolean;
}

/** Ends what a child's extensions started and left running. */
function endGroup(pid: number): void {
	try {
		process.kill(-pid, "SIGKILL");
	} catch {
		// Nothing was left.
	}
}

function serveChild(
	host: ConversationHost,
	access: Access,
	permits: Map<number, ModelPermit>,
	child: () => PiChild | undefined,
): Handlers<OwnerMethods> {
	let lastPermit = 0;
	return {
		async admit({ quote }, childGone) {
			const permit = await host.admit(quote);
			if (childGone.aborted) permit.finish({ failure: ABORTED });
			else permits.set(++lastPermit, permit);
			return { permit: lastPermit, maxOutputTokens: permit.maxOutputTokens };
		},
		record: (turn) => host.record?.(turn),
		interjections: async () => (await host.interjections?.()) ?? [],
		confirm: async (question) => host.confirm?.(question),
		finish({ permit, result }) {
			const held = permits.get(permit);
			permits.delete(permit);
			held?.finish(result);
		},
		before: access.before,
		callRemote: (call, signal) => access.callRemote?.(call, signal),
		clear: access.clear,
		searched: ({ use, hash }) => access.searched(use, hash),
		writeFile: ({ path, content }) => access.writeFile(path, content),
		tool({ name, callId, input }, signal) {
			const tool = host.tools.find((candidate) => candidate.name === name);
			if (!tool) throw new Error(`There is no tool named ${name}.`);
			return tool.execute(input, { callId, signal });
		},
		command: ({ command, request }, signal) =>
			access.run(
				request,
				// Waiting for each answer keeps a noisy command from filling this process's memory.
				(chunk) => child()?.call("commandOutput", { command, base64: chunk.toString("base64") }),
				signal,
			),
		text: (delta) => host.onText(delta),
		activity: ({ text, input }) => host.onActivity(text, input),
		stderr: (text) => host.onStderr(text),
	};
}

/** A conversation in a Pi child, which starts with the first turn so that `abort` can stop that. */
export function converseRemotely(
	{ launch, inherited, delegated }: RemoteSetup,
	settings: AgentSettings,
	host: ConversationHost,
	access: Access,
): Conversation {
	const permits = new Map<number, ModelPermit>();
	let child: PiChild | undefined;
	let turn: { controller: AbortController; done: Promise<AgentTurn> } | undefined;
	let closed: Promise<void> | undefined;

	async function boot(signal: AbortSignal): Promise<PiChild> {
		const tools = host.tools.map(({ name, description, parameters, repeatable, runsAlone }) => ({
			name,
			description,
			parameters,
			repeatable,
			runsAlone,
		}));
		const handlers = serveChild(host, access, permits, () => child);
		const booted = await bootChild(launch, { host, handlers, signal }, async (starting) => {
			const { pid } = await starting.call("identify", null);
			if (delegated) void starting.ended.then(host.trackProcessGroup(pid));
			void starting.ended.then(() => endGroup(pid));
			await starting.call("open", {
				inherited,
				settings,
				tools,
				history: host.history,
				isRemote: access.callRemote !== undefined,
				wasHeld: host.wasHeld,
				printReplies: delegated,
			});
		});
		void booted.child.closed.then(() => {
			for (const permit of permits.values()) permit.finish({ failure: ABORTED });
			permits.clear();
		});
		return booted.child;
	}

	async function take(given: TurnParams, signal: AbortSignal): Promise<AgentTurn> {
		try {
			child ??= await boot(signal);
			return await child.call("turn", given, signal);
		} catch (error) {
			if (signal.aborted) return { text: "", failure: ABORTED };
			if (!child) return failedTurn("fatal", textOf(error));
			await child.stop();
			return failedTurn("fatal", `Pi ended in mid-conversation (${await child.ended})`);
		} finally {
			turn = undefined;
		}
	}

	function startTurn(given: TurnParams): Promise<AgentTurn> {
		if (closed) return Promise.resolve(failedTurn("fatal", "The conversation is closed."));
		if (turn) return Promise.reject(new Error("A conversation takes one turn at a time."));
		const controller = new AbortController();
		turn = { controller, done: take(given, controller.signal) };
		return turn.done;
	}

	async function abortTurn(): Promise<void> {
		if (!turn) return;
		const { controller, done } = turn;
		controller.abort();
		// A child that is too stuck to end its own turn is of no more use.
		if (!(await settlesWithin(done, 2 * ABORT_GRACE_MS))) child?.kill();
		await done;
	}

	return {
		send: (message) => startTurn({ message }),
		resume: (message) => startTurn({ message, isStored: true }),
		retry: () => startTurn({}),
		abort: () => void abortTurn(),
		close() {
			closed ??= abortTurn().then(async () => {
				await Promise.allSettled([child?.stop(), access.close()]);
			});
			return closed;
		},
	};
}
