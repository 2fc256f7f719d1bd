import type { WorkflowUpdateInput } from "@piw/updates-core";
import { messageOf } from "../model/errors.ts";
import type { JsonObject, JsonValue } from "../model/json.ts";
import type {
	AgentFailure,
	AgentMessage,
	AgentSettings,
	AgentToolResult,
	AgentTurn,
	AgentWorker,
	Conversation,
	ConversationHost,
} from "../model/port.ts";
import type { ReplyUsage } from "../model/usage.ts";
import { spawnOwned } from "../shell/owned-process.ts";

/** One model request, as the script sees it. */
export interface ScriptedRequest extends AgentMessage {
	settings: AgentSettings;
	taskId: string;
	/** Counts this conversation's requests from 1, retries included. */
	turn: number;
	signal: AbortSignal;
	/** Streams text ahead of the reply. */
	stream(text: string): void;
	/** Calls one of the conversation's tools. As for a model, a throw comes back as `isError`. */
	callTool(name: string, input: JsonObject, callId?: string): Promise<AgentToolResult>;
	/** Publishes an update for the current graph step. */
	update(update: WorkflowUpdateInput): Promise<AgentToolResult>;
}

/** A string is short for `{text}`. */
export type ScriptedReply =
	| string
	| {
			text?: string;
			/** Submits this as the current graph step's output. */
			submit?: JsonValue;
			usage?: ReplyUsage;
			/** The reply stopped at the output limit. */
			cutOff?: boolean;
			failure?: AgentFailure;
	  };

export interface ScriptedWorker extends AgentWorker {
	/** Every request so far, in order. */
	readonly requests: readonly ScriptedRequest[];
}

type Script = (request: ScriptedRequest) => ScriptedReply | Promise<ScriptedReply>;

/** Commands really run, with no sandbox. */
const plainShell: AgentWorker["shell"] = {
	check: async () => ({ unconfined: true }),
	async run({ cwd, env }, command, { signal, trackProcessGroup, onOutput }) {
		const options = { cwd, env: { ...process.env, ...env }, signal, trackProcessGroup };
		const child = spawnOwned(`exec 2>&1\n${command}`, [], { ...options, shell: true });
		child.stdin.end();
		child.stderr.resume();
		for await (const chunk of child.stdout) await onOutput(chunk);
		const { exitCode } = await child.closed;
		signal.throwIfAborted();
		return exitCode ?? 1;
	},
};

/**
 * A worker whose model is a function. Its requests pass the same gate and budget as real ones. The
 * function returns text, or `{text, submit, usage, failure}`. `requests` lists what it was asked.
 */
export function createScriptedWorker(script: Script): ScriptedWorker {
	const requests: ScriptedRequest[] = [];
	const recorded: Script = (request) => {
		requests.push(request);
		return script(request);
	};
	return {
		name: "scripted",
		requests,
		check: async ({ model = "scripted/model", thinking }) => ({ model, thinking, priced: true }),
		// Its agents have no tools of their own, and so read nothing.
		search: async () => undefined,
		shell: plainShell,
		open: async (settings, host) => new ScriptedConversation(recorded, settings, host),
	};
}

const ABORTED: AgentTurn = { text: "", failure: { kind: "aborted", message: "Aborted" } };

class ScriptedConversation implements Conversation {
	readonly #script: Script;
	readonly #settings: AgentSettings;
	readonly #host: ConversationHost;
	#message: AgentMessage = { text: "" };
	#turns: number;
	#abortTurn = (): void => {};

	constructor(script: Script, settings: AgentSettings, host: ConversationHost) {
		this.#script = script;
		this.#settings = settings;
		this.#host = host;
		this.#turns = host.history?.filter(({ role }) => role === "assistant").length ?? 0;
	}

	send(message: AgentMessage): Promise<AgentTurn> {
		this.#message = message;
		this.#host.record?.({ role: "user", text: message.text });
		return this.retry();
	}

	async resume(message: AgentMessage): Promise<AgentTurn> {
		this.#message = message;
		const last = this.#host.history?.at(-1);
		if (last?.role !== "assistant") return this.retry();
		const { submit, cutOff } = Object(last.data);
		await this.#submit(submit);
		return { text: last.text, cutOff };
	}

	retry(): Promise<AgentTurn> {
		return new Promise((resolve, reject) => {
			const controller = new AbortController();
			this.#abortTurn = () => {
				controller.abort();
				resolve(ABORTED);
			};
			this.#request(controller).then(resolve, reject);
		});
	}

	abort(): void {
		this.#abortTurn();
	}

	async close(): Promise<void> {}

	async #request(controller: AbortController): Promise<AgentTurn> {
		const permit = await this.#host.admit().catch(() => undefined);
		if (!permit) return ABORTED;
		let streamed = false;
		const reply = await this.#script({
			...this.#message,
			settings: this.#settings,
			taskId: this.#host.taskId,
			turn: ++this.#turns,
			get signal() {
				return controller.signal;
			},
			stream: (text) => {
				streamed = true;
				this.#host.onText(text);
			},
			callTool: (name, input, callId) => this.#callTool(name, input, callId),
			update: (update) => this.#callStep({ action: "update", update }),
		});
		const {
			text = "",
			submit,
			usage,
			cutOff,
			failure,
		} = typeof reply === "string" ? { text: reply } : reply;
		if (text && !streamed) this.#host.onText(text);
		permit.finish({ usage, failure });
		if (!failure)
			this.#host.record?.({ role: "assistant", text, data: { submit, cutOff } as JsonObject });
		await this.#submit(submit);
		return { text, cutOff, failure };
	}

	async #submit(output: JsonValue | undefined): Promise<void> {
		if (output !== undefined) await this.#callStep({ action: "submit", output });
	}

	#callStep(fields: object): Promise<AgentToolResult> {
		const { nodeId = "", attemptId = "" } = this.#message.step?.contract ?? {};
		return this.#callTool("workflow", { step: nodeId, attempt: attemptId, ...fields });
	}

	async #callTool(name: string, input: JsonObject, callId = ""): Promise<AgentToolResult> {
		const tool = this.#host.tools.find((tool) => tool.name === name);
		try {
			if (!tool) throw new Error(`There is no tool named ${name}.`);
			return await tool.execute(input, { callId });
		} catch (error) {
			return { text: messageOf(error), isError: true };
		}
	}
}
