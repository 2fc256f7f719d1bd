import type { JsonObject, JsonValue } from "./json.ts";

export type ThinkingLevel = "off" | "minimal" | "low" | "medium" | "high" | "xhigh";

/** Everything that defines an agent, as plain JSON. An absent field means the worker's default. */
export interface AgentSettings {
	cwd: string;
	systemPrompt?: string;
	/** Whether `systemPrompt` replaces the worker's own or follows it. The default is `append`. */
	systemPromptMode?: "append" | "replace";
	/** `provider/id`, a bare id or a unique part of one, optionally followed by `:level`. */
	model?: string;
	thinking?: ThinkingLevel;
	/** The worker's tools that the agent may call. The conversation's own tools come on top. */
	tools?: string[];
	/** Names in `tools` that may be missing, each with the tools to allow in its place. */
	optionalTools?: Record<string, string[]>;
	/** Extensions to load, as paths or package sources. */
	extensions?: string[];
	inheritProjectContext?: boolean;
	inheritSkills?: boolean;
}

/** The model that some settings lead to. */
export interface ResolvedModel {
	/** `provider/id`. Requests to one provider share one gate. */
	model: string;
	thinking?: ThinkingLevel;
	/** False when the model has no price, so that its cost always reads zero. */
	priced: boolean;
	/** False when the worker reports no usage at all, so that no budget could hold. */
	metered?: boolean;
}

export interface Usage {
	tokens: number;
	costUsd: number;
}

/** A reply's usage. `tokens` is the total, and the other counts are its parts. */
export interface ReplyUsage extends Usage {
	inputTokens?: number;
	outputTokens?: number;
	cacheReadTokens?: number;
	cacheWriteTokens?: number;
}

export interface AgentFailure {
	/**
	 * - `throttled`: a 429 or an overloaded provider. Retried after a shared cool-down.
	 * - `transient`: a 5xx or a dropped connection. Retried with back-off.
	 * - `quota`, `auth`: no retry can help until a person acts, so the run pauses.
	 * - `aborted`: the turn was cut short by `abort`, or by the person watching it.
	 * - `fatal`: anything else, such as a worker that cannot boot. The task fails.
	 */
	kind: "throttled" | "transient" | "quota" | "auth" | "aborted" | "fatal";
	message: string;
	retryAfterMs?: number;
}

/** How a turn ended. A model's failure travels here, never as a rejection. */
export interface AgentTurn {
	/** The visible text of the last reply. */
	text: string;
	/** That reply stopped at the output limit, before the model had finished. */
	cutOff?: boolean;
	failure?: AgentFailure;
}

export interface AgentToolResult {
	text: string;
	details?: JsonValue;
	isError?: boolean;
	/** Ends the turn without another model request. */
	terminate?: boolean;
}

/** A tool that runs in the process that owns the run, wherever the model's loop runs. */
export interface AgentTool {
	name: string;
	description: string;
	/** A JSON Schema with an object at its root. */
	parameters: JsonObject;
	/** A throw reaches the model as a tool error. `callId` is the provider's: reused, or empty. */
	execute(
		input: JsonObject,
		call: { callId: string; signal?: AbortSignal },
	): Promise<AgentToolResult>;
}

/** Leave for one model request. Call `finish` exactly once, when the request has ended. */
export interface ModelPermit {
	finish(result: { usage?: ReplyUsage; failure?: AgentFailure }): void;
}

/** A tool call that is about to run. */
export interface ToolUse {
	name: string;
	/** The file or folder that it names, if it names one, as an absolute path. */
	path?: string;
}

/** The engine's side of a conversation. */
export interface ConversationHost {
	runId: string;
	/** The task that opened the conversation. */
	taskId: string;
	tools: readonly AgentTool[];
	/**
	 * Await this before every model request, compaction included. When it rejects, send nothing
	 * and end the turn as `aborted`.
	 */
	admit(): Promise<ModelPermit>;
	/** Await this before every tool call. When it rejects, do not run the call. */
	beforeTool?(use: ToolUse): Promise<void>;
	/** Visible text, as it streams. */
	onText(delta: string): void;
	/** A few words on what the agent is doing now, such as `read src/app.ts`. */
	onActivity(text: string): void;
	onStderr(text: string): void;
	/** Points the task at records that the worker keeps elsewhere. */
	onRecords(path: string): void;
	/** Records a process group, so that a later owner can end it. Call the result when it ends. */
	trackProcessGroup(pid: number): () => void;
}

export interface AgentStepContract {
	runId: string;
	workflowName: string;
	nodeId: string;
	attemptId: string;
	expectedOutput?: string;
	completion: "submit" | "assistant";
}

/** Describes a message that belongs to a graph workflow's agent node. */
export interface AgentStep {
	kind: "step" | "reminder" | "resume";
	contract: AgentStepContract;
	presentation: { runTitle?: string; statusDetail?: string };
}

export interface AgentMessage {
	text: string;
	step?: AgentStep;
}

/** One turn runs at a time. */
export interface Conversation {
	/** Resolves once the agent has stopped: after its last tool call and reply, or a failure. */
	send(message: AgentMessage): Promise<AgentTurn>;
	/** Repeats the request that failed, with no new message and with the history kept. */
	retry(): Promise<AgentTurn>;
	/** Ends the current turn as `aborted`. The conversation stays usable. */
	abort(): void;
	/** Frees everything that the conversation holds, processes included. Never rejects. */
	close(): Promise<void>;
}

/** The engine's one port for agent work. */
export interface AgentWorker {
	readonly name: string;
	/** Rejects, having spent nothing, when the model or a required tool does not exist. */
	check(settings: AgentSettings): Promise<ResolvedModel>;
	open(settings: AgentSettings, host: ConversationHost): Promise<Conversation>;
}

/**
 * The idempotency key of a tool call. Providers reuse call ids and sometimes omit them, so the key
 * covers the payload too, and a call without an id has none.
 */
export function toolCallKey(callId: string, payload: JsonValue | undefined): string | undefined {
	if (callId === "") return undefined;
	const { hash } = process.getBuiltinModule("node:crypto");
	return hash("sha256", JSON.stringify([callId, payload]), "base64url");
}
