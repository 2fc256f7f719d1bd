import type { JsonObject, JsonValue } from "./json.ts";
import type { Ask } from "./steering.ts";
import type { WorkerTurn } from "./turn.ts";
import type { ReplyUsage, Usage } from "./usage.ts";
import type { RemoteWorkspace } from "./workspace.ts";

export const THINKING_LEVELS = ["off", "minimal", "low", "medium", "high", "xhigh"] as const;
export type ThinkingLevel = (typeof THINKING_LEVELS)[number];

/** Everything that defines an agent, as plain JSON. An absent field means the worker's default. */
export interface AgentSettings {
	cwd: string;
	/**
	 * The root of the task's checkout, if `cwd` lies in one. A later attempt gets another, so the
	 * model is not told of it, and the paths that it learns lead to the present one.
	 */
	checkout?: string;
	/** The folder of the user's that `checkout` is a copy of. */
	original?: string;
	/** Where its tools may act. Without it, they may write under `cwd`. */
	bounds?: {
		/** The folder that it may write in. A read-only agent has none. */
		root?: string;
		/** Further paths, which only a person can grant. */
		asksToWrite?: string[];
		/** What its checkout's git reads, though it lies among piw's own records. */
		readable?: string[];
	};
	/** Variables to set for its commands. */
	env?: Record<string, string>;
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
	/** In the first message, what comes before this text is shared with other tasks, and worth caching. */
	ownHeading?: string;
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
	/** The agent has commands, and they would run with no sandbox. */
	unconfined?: true;
	/** An extension takes the place of one of its built-in tools, and can only do so here. */
	staysLocal?: true;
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
	/** The reply is a stored one, which an earlier attempt already followed with another message. */
	replayed?: true;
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
	/** A call that was cut off may be made again. Otherwise its outcome is reported as unknown. */
	repeatable?: boolean;
	/** No other call may be under way while this one is. */
	runsAlone?: boolean;
	/** Hears again the `details` of each stored result, in order, when a conversation continues. */
	restore?(details: JsonValue): void;
	/** What a call was about to answer when an earlier task of a shared conversation ended. */
	recall?(input: JsonObject): string | undefined;
	/** A throw reaches the model as a tool error. `callId` is the provider's: reused, or empty. */
	execute(
		input: JsonObject,
		call: { callId: string; signal?: AbortSignal },
	): Promise<AgentToolResult>;
}

/** What a request can cost. Output counts include the model's thinking. */
export interface RequestQuote {
	/** An upper bound, at the dearest rate that can apply. */
	input: Usage;
	/** For a request that is cut off. */
	likelyInput: Usage;
	usdPerOutputToken: number;
	/** The limit that the request has unless it is lowered. */
	maxOutputTokens: number;
	/** The lowest limit that can be sent. It is the highest too, if the provider takes none. */
	minOutputTokens: number;
	/** Names an opening that the provider caches. Requests that share one let the first go ahead. */
	prefix?: string;
}

export interface RequestResult {
	/** Without it, a request that was aborted is booked at an estimate. */
	usage?: ReplyUsage;
	failure?: AgentFailure;
	/** The permit's limit cut the reply off, so the worker drops it and asks again. */
	hitLimit?: boolean;
}

/** Leave for one model request. Call `finish` exactly once, when the request has ended. */
export interface ModelPermit {
	/** The request must be sent with this output limit, which is within its quote's range. */
	maxOutputTokens?: number;
	finish(result: RequestResult): void;
}

/** A tool call that is about to run. */
export interface ToolUse {
	name: string;
	/** The file or folder that it names, if it names one, as an absolute path. */
	path?: string;
	/** The arguments of a call that only reads. */
	input?: JsonObject;
}

/** What a guard asks about a tool call. */
export interface GuardQuestion extends Pick<Ask, "text" | "choices" | "onlyChoices" | "call"> {
	/** Tells it from the other questions about the same reply, in every attempt. */
	position: string;
	/** A call is under way, so ending the attempt would leave its outcome unknown. */
	isMidCall?: boolean;
}

/** The engine's side of a conversation. */
export interface ConversationHost {
	runId: string;
	/** The task that opened the conversation. */
	taskId: string;
	tools: readonly AgentTool[];
	/** The store's files, which no tool may read. */
	hidden?: readonly string[];
	/** Where the built-in tools act, if that is not this machine. */
	remote?: RemoteWorkspace;
	/** What was recorded of this conversation under an earlier attempt. Open the worker on it. */
	history?: readonly WorkerTurn[];
	/** That history ends at a question, so the calls that have no result never began. */
	wasHeld?: boolean;
	/**
	 * Await this before every model request, compaction included. When it rejects, send nothing
	 * and end the turn as `aborted`. Without a quote, the request is taken to cost as much as the
	 * dearest before it.
	 */
	admit(quote?: RequestQuote): Promise<ModelPermit>;
	/** Await this before every tool call. When it rejects, do not run the call. */
	beforeTool?(use: ToolUse): Promise<void>;
	/** After a call of `grep`, `find` or `ls`, with the hash that the worker's `search` would give. */
	onSearched?(use: ToolUse, hash: string): void;
	/**
	 * For a worker whose conversations have `resume`: each message, in order, once it is complete.
	 * It is on disk before the next `admit` or `beforeTool` resolves. Any other worker may give its
	 * replies and tool results, which are only shown. Otherwise what it streams is taken as a reply.
	 */
	record?(turn: WorkerTurn): void;
	/** Await this after a reply's tool results. Each text is a user message for the next request. */
	interjections?(): Promise<string[]>;
	/** Puts a guard's question to a person. Undefined means that nobody can be asked. */
	confirm?(question: GuardQuestion): Promise<string | undefined>;
	/** Visible text, as it streams. */
	onText(delta: string): void;
	/** A few words on what the agent is doing now, or a tool's name and input. Repeat them as a sign of life. */
	onActivity(text: string, input?: object): void;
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
	/**
	 * Takes the place of `send` when the history already holds the message. It goes on from the
	 * last turn, and neither asks for a recorded reply nor repeats a call that may have had an effect.
	 */
	resume?(message: AgentMessage): Promise<AgentTurn>;
	/** Repeats the request that failed, with no new message and with the history kept. */
	retry(): Promise<AgentTurn>;
	/** Ends the current turn as `aborted`. The conversation stays usable. */
	abort(): void;
	/** Frees everything that the conversation holds, processes included. Never rejects. */
	close(): Promise<void>;
}

/** The engine's side of a command that no agent asked for. */
export interface CommandHost
	extends Pick<ConversationHost, "confirm" | "hidden" | "remote" | "trackProcessGroup"> {
	signal: AbortSignal;
	/** Both of its streams, in the order in which they were written. */
	onOutput(chunk: Uint8Array): unknown;
}

/**
 * What runs agents. A worker that does nothing about turns still works, but its tasks start afresh,
 * a pause waits for them, and each request is taken to cost as much as the dearest before it. To do
 * better, use these parts of `ConversationHost`:
 * - `record` and `history`, with the conversation's `resume`, for transcripts and for going on.
 * - A quote for `admit`, and the permit's `maxOutputTokens`, for an exact budget.
 * - `interjections`, for messages between two requests.
 * - `confirm` and `wasHeld`, for the questions of guard extensions.
 */
export interface AgentWorker {
	readonly name: string;
	/** Workers in any process that name one folder back off together when a provider refuses one. */
	readonly rateLimitDir?: string;
	/** Rejects, having spent nothing, when the model or a required tool does not exist. */
	check(settings: AgentSettings): Promise<ResolvedModel>;
	open(settings: AgentSettings, host: ConversationHost): Promise<Conversation>;
	/**
	 * Makes a call of `grep`, `find` or `ls` again, and gives a hash of its result, or nothing if it
	 * cannot. A worker that has this must call `beforeTool` and `onSearched`.
	 */
	search?(use: ToolUse): Promise<string | undefined>;
	/** Runs a workflow's own commands, under the rules of an agent's `bash`. */
	shell?: {
		/** Rejects if commands may not run with these settings. */
		check(settings: AgentSettings): Promise<Pick<ResolvedModel, "unconfined">>;
		/** Gives the exit code, once nothing of the command is left. Rejects if a guard refuses it. */
		run(settings: AgentSettings, command: string, host: CommandHost): Promise<number>;
	};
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
