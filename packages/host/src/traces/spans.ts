import { hash } from "node:crypto";
import type {
	RunReader,
	RunSummary,
	TraceEvent,
	TranscriptTurn,
	Usage,
} from "@piw/engine/internal";

type Attributes = Record<string, string | number | boolean | undefined>;

/** A span that has ended. */
export interface Span {
	traceId: string;
	spanId: string;
	parentId?: string;
	name: string;
	startedAt: string;
	endedAt: string;
	attributes: Attributes;
	/** Sent only if the user asks for it. */
	content?: Attributes;
	/** Its `message` is content. */
	error?: { type: string; message?: string };
}

/** One owner's time with a run. */
interface Stretch {
	spanId: string;
	parentId: string | undefined;
	startedAt: string;
	hasWorked: boolean;
}

/** The conventions' names for the providers that Pi calls otherwise. */
const PROVIDERS: Record<string, string> = {
	"amazon-bedrock": "aws.bedrock",
	"azure-openai-responses": "azure.ai.openai",
	google: "gcp.gemini",
	"google-vertex": "gcp.vertex_ai",
	mistral: "mistral_ai",
	"openai-codex": "openai",
	xai: "x_ai",
};

const FAILURES = ["failed", "timed_out"];

/** Ids follow from the run's, so every process that ever owns it gives the same ones. */
const idOf = (...parts: unknown[]): string => hash("sha256", parts.join("/")).slice(0, 16);

const isEnding = ({ type }: TraceEvent): boolean =>
	/^run_(?!started$|resumed$|pausing$)/.test(type);

const spent = ({ tokens, costUsd }: Usage): Attributes => ({
	"piw.tokens": tokens,
	"piw.cost_usd": costUsd,
});

function messageOf(turn: TranscriptTurn): object {
	const { role, text, callId, toolCalls = [] } = turn;
	if (role === "tool")
		return { role, parts: [{ type: "tool_call_response", id: callId, response: text }] };
	const calls = toolCalls.map(({ id, name, input }) => ({
		type: "tool_call",
		id,
		name,
		arguments: input,
	}));
	const parts = [...(text ? [{ type: "text", content: text }] : []), ...calls];
	if (role === "user") return { role, parts };
	return { role, parts, finish_reason: calls.length > 0 ? "tool_call" : "stop" };
}

type Step = Omit<Span, "traceId" | "spanId" | "parentId">;

/** `news` are the messages since the request before. */
function requestOf(reply: TranscriptTurn, news: TranscriptTurn[], startedAt: string): Step {
	const { usage, error } = reply;
	const [provider = "", ...rest] = (reply.model ?? "").split("/");
	const model = rest.join("/") || provider;
	const { inputTokens, cacheReadTokens = 0, cacheWriteTokens = 0 } = usage ?? {};
	return {
		name: `chat ${model}`,
		startedAt: reply.sentAt === undefined ? startedAt : new Date(reply.sentAt).toISOString(),
		endedAt: reply.at,
		attributes: {
			"gen_ai.operation.name": "chat",
			"gen_ai.provider.name": PROVIDERS[provider] ?? provider,
			"gen_ai.request.model": model,
			"gen_ai.usage.input_tokens":
				inputTokens === undefined ? undefined : inputTokens + cacheReadTokens + cacheWriteTokens,
			"gen_ai.usage.output_tokens": usage?.outputTokens,
			"gen_ai.usage.cache_read.input_tokens": usage?.cacheReadTokens,
			"gen_ai.usage.cache_creation.input_tokens": usage?.cacheWriteTokens,
			"gen_ai.usage.cost": usage?.costUsd,
			"piw.usage.estimated": usage?.estimated,
		},
		content: {
			"gen_ai.input.messages": JSON.stringify(news.map(messageOf)),
			"gen_ai.output.messages": JSON.stringify([messageOf(reply)]),
		},
		...(error !== undefined && { error: { type: "model_failure", message: error } }),
	};
}

/** The requests and tool calls of one attempt. The calls of one reply all start with it. */
function* stepsOf(turns: TranscriptTurn[], startedAt: string): Generator<Step> {
	let news: TranscriptTurn[] = [];
	let reply: TranscriptTurn | undefined;
	for (const turn of turns) {
		if (turn.role === "assistant") {
			yield requestOf(turn, news, news.at(-1)?.at ?? reply?.at ?? startedAt);
			[reply, news] = [turn, []];
			continue;
		}
		if (turn.role === "tool") {
			yield {
				name: `execute_tool ${turn.name}`,
				startedAt: reply?.at ?? startedAt,
				endedAt: turn.at,
				attributes: {
					"gen_ai.operation.name": "execute_tool",
					"gen_ai.tool.name": turn.name,
					"gen_ai.tool.call.id": turn.callId,
				},
				content: {
					"gen_ai.tool.call.arguments": JSON.stringify(reply?.toolCalls?.[news.length]?.input),
					"gen_ai.tool.call.result": turn.text,
				},
				...(turn.isError && { error: { type: "tool_error" } }),
			};
		}
		news.push(turn);
	}
}

/** Turns one owner's events into spans. A run shares its trace with its nested runs and continuations. */
export class Spans {
	readonly #runs: RunReader;
	readonly #send: (span: Span) => void;
	readonly #stretches = new Map<string, Stretch>();
	/** The start of each attempt that is under way. */
	readonly #attempts = new Map<string, TraceEvent & { parentId: string }>();

	constructor(runs: RunReader, send: (span: Span) => void) {
		this.#runs = runs;
		this.#send = send;
	}

	see(event: TraceEvent): void {
		const run = this.#runs.summary(event.runId);
		if (run.dryRun) return;
		const { type, runId, taskId } = event;
		const stretch = this.#stretches.get(runId);
		if (type === "run_started" || type === "run_resumed") {
			if (!stretch) this.#stretches.set(runId, this.#open(run, event));
		} else if (type === "task_started") {
			if (stretch) stretch.hasWorked = true;
			this.#attempts.set(`${runId}/${taskId}`, { ...event, parentId: this.#spanOf(runId) });
		} else if (taskId !== undefined) {
			this.#endTask(run, taskId, event);
		} else if (isEnding(event) && stretch) {
			this.#stretches.delete(runId);
			this.#endRun(run, stretch, event);
		}
	}

	/** Ends what the owner left open when it died. */
	abandon(at: string): void {
		for (const start of [...this.#attempts.values()])
			this.see({ ...start, at, type: "task_interrupted", payload: { detail: "owner_died" } });
		for (const runId of [...this.#stretches.keys()]) {
			const payload = { code: "owner_died" };
			this.see({ seq: 0, at, scope: "run", type: "run_interrupted", runId, payload });
		}
	}

	#spanOf(runId: string): string {
		return this.#stretches.get(runId)?.spanId ?? idOf(runId);
	}

	#traceOf(run: RunSummary): string {
		const above = parentOf(run);
		return above ? this.#traceOf(this.#runs.summary(above)) : traceIdOf(run.runId);
	}

	/** A run's first stretch is its root, and each resume is a child of that. */
	#open(run: RunSummary, { runId, seq, at }: TraceEvent): Stretch {
		const hasRoot = this.#runs
			.events(runId, { limit: seq - 1 })
			.some((event) => event.type === "task_started" || (isEnding(event) && !isHandOver(event)));
		const above = parentOf(run);
		return {
			spanId: hasRoot ? idOf(runId, seq) : idOf(runId),
			parentId: hasRoot ? idOf(runId) : above && this.#spanOf(above),
			startedAt: at,
			hasWorked: false,
		};
	}

	#endRun(run: RunSummary, { hasWorked, ...stretch }: Stretch, ending: TraceEvent): void {
		if (!hasWorked && isHandOver(ending)) return;
		const status = ending.type.slice("run_".length);
		const { code, message } = ending.payload as { code?: string; message?: string };
		this.#send({
			...stretch,
			traceId: this.#traceOf(run),
			name: `invoke_workflow ${run.workflow}`,
			endedAt: ending.at,
			attributes: {
				"gen_ai.operation.name": "invoke_workflow",
				"gen_ai.workflow.name": run.workflow,
				"piw.run.id": run.runId,
				"piw.status": status,
				"piw.reason": code,
				...spent(run.usage),
			},
			...(FAILURES.includes(status) && { error: { type: code ?? status, message } }),
		});
	}

	#endTask(run: RunSummary, taskId: string, { type, at, seq, payload }: TraceEvent): void {
		const { runId } = run;
		const start = this.#attempts.get(`${runId}/${taskId}`);
		this.#attempts.delete(`${runId}/${taskId}`);
		const task = this.#runs.task(runId, taskId);
		if (task.structural && !start) return;
		const startedAt = start?.at ?? at;
		const attempt = start && task.history.findLast((each) => each.startedAt === startedAt);
		const turns = (start ? this.#runs.turns(runId, taskId) : []).filter(
			(turn) => turn.at >= startedAt && turn.at <= at,
		);
		const isAgent = task.model !== undefined || turns.length > 0;
		const status = type.slice("task_".length);
		const { detail, error, reused } = payload as { detail?: string; error?: string; reused?: true };
		const traceId = this.#traceOf(run);
		const spanId = idOf(runId, start?.seq ?? seq);
		this.#send({
			traceId,
			spanId,
			parentId: start?.parentId ?? this.#spanOf(runId),
			name: `${isAgent ? "invoke_agent" : "task"} ${task.group}`,
			startedAt,
			endedAt: at,
			attributes: {
				...(isAgent && { "gen_ai.operation.name": "invoke_agent" }),
				...(isAgent && { "gen_ai.agent.name": task.group }),
				"piw.run.id": runId,
				"piw.task.id": taskId,
				"piw.status": status,
				"piw.reason": detail,
				"piw.reused": reused,
				...(attempt && spent(attempt.usage)),
			},
			// A key or a label may be made of a model's output.
			content: { "piw.task.key": task.key, "piw.task.label": task.label },
			...(status === "failed" && { error: { type: detail ?? status, message: error } }),
		});
		for (const [index, step] of [...stepsOf(turns, startedAt)].entries())
			this.#send({ ...step, traceId, spanId: idOf(spanId, index), parentId: spanId });
	}
}

function traceIdOf(runId: string): string {
	return hash("sha256", `trace/${runId}`).slice(0, 32);
}

function parentOf({ relation, parentRunId }: RunSummary): string | undefined {
	return relation === "rerun" ? undefined : parentRunId;
}

/** With no work done before it, such an ending is no span: `--detach` begins every run so. */
function isHandOver({ payload }: TraceEvent): boolean {
	return payload.code === "parked" || payload.code === "owner_died";
}
