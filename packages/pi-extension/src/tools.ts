import type { AgentToolResult as PiToolResult } from "@earendil-works/pi-coding-agent";
import type { AgentTool, JsonObject, JsonValue, RunView } from "@piw/engine/internal";
import {
	isBlank,
	type Operations,
	postsResult,
	readNamedStart,
	readStart,
	requiredField,
	type Start,
	startedResult,
	statusResult,
	steeredResult,
} from "@piw/host/internal";
import { renderDigest, safeLine } from "@piw/views";
import { renderResultPage } from "@piw/views/internal";
import type { Notifications } from "./conversation/notifications.ts";
import { answering, type Execute, resuming, type SessionResult } from "./runs/launch.ts";
import type { Project, Request } from "./runs/project.ts";
import { type ToolName, WORKFLOW_ACTIONS } from "./tool-definitions.ts";

/** What the tools use of the session in which the model calls them. */
interface ToolSession {
	project: Pick<Project, "host" | "engine" | "driven" | "stepConversations">;
	conversationId: string;
	hasUI: boolean;
	notifications: Pick<Notifications, "skipResultOf">;
	execute: Execute;
}

export type ToolCall = Parameters<AgentTool["execute"]>[1];
export type ToolResult = PiToolResult<unknown>;
type Handler = (session: ToolSession, input: JsonObject, call: ToolCall) => Promise<ToolResult>;
type Action = keyof typeof WORKFLOW_ACTIONS;

const MAX_RESULT_CHARS = 4_000;
const MAX_UPDATES_CHARS = 64_000;
const PAGE_SIZE = 50;
const RUN_FIELDS = [
	...WORKFLOW_ACTIONS.start,
	"name",
	"scriptPath",
	"script",
	"args",
	"resumeFromRunId",
	"budgetUsd",
];

function reply(text: string, details: unknown): ToolResult {
	return { content: [{ type: "text", text }], details };
}

/** Whatever the model changes goes through here, and so is asked for as the model. */
async function execute(
	session: ToolSession,
	request: Request,
	{ signal }: ToolCall,
): Promise<SessionResult> {
	const result = await session.execute(request, "model", signal);
	if (result.error) throw new Error(result.text.slice(0, MAX_RESULT_CHARS));
	return result;
}

function digest(view: RunView, { lead = "", offset = 0 } = {}): ToolResult {
	const { runId, workflow, status, updates } = view;
	const maxChars = MAX_RESULT_CHARS - lead.length;
	const text = lead + renderDigest(view, { commandPrefix: "/workflow", maxChars, offset });
	const fit = JSON.stringify(updates).length <= MAX_UPDATES_CHARS;
	return reply(text, { runId, workflow, status, ...(fit && { updates }) });
}

async function launch(session: ToolSession, request: Request, call: ToolCall): Promise<ToolResult> {
	const { handle, text } = await execute(session, request, call);
	if (!handle) return reply(text.slice(0, MAX_RESULT_CHARS), {});
	const { engine } = session.project;
	const run = session.project.driven.get(handle.runId);
	// Without a UI there is no later turn in which the model could hear the result.
	if (!session.hasUI && !run?.inChat) {
		if (postsResult(engine.runs.summary(handle.runId)))
			session.notifications.skipResultOf(handle.runId);
		return digest(await engine.wait(handle.runId, { signal: call.signal }));
	}
	const next = run?.inChat
		? "Its steps will come to you as messages. End your turn now."
		: "It runs in the background, and its result will come as a message.";
	return digest(engine.runs.view(handle.runId), { lead: `${safeLine(text, 300)}\n${next}\n` });
}

const list: Handler = async ({ project }, input) => {
	const all = await project.host.operations({ by: "model" }).listWorkflows();
	const workflows = all.filter(({ hiddenBy }) => !hiddenBy);
	const offset = Number(input.offset ?? 0);
	const page = workflows.slice(offset, offset + PAGE_SIZE);
	const room = Math.floor(MAX_RESULT_CHARS / Math.max(page.length, 10));
	const lines = page.map(({ name, kind, description, ambiguous }) => {
		const head = `${safeLine(name, 100)} (${kind}${ambiguous ? ", ambiguous" : ""})`;
		return description
			? safeLine(`${head}: ${description}`, Math.max(room, head.length + 1))
			: head;
	});
	const end = offset + page.length;
	if (end < workflows.length) lines.push(`${workflows.length - end} more: pass offset ${end}.`);
	const details = { names: page.map(({ name }) => name), total: workflows.length };
	return reply(lines.join("\n") || `There are ${workflows.length} workflows.`, details);
};

function runOf({ runId }: JsonObject): string | undefined {
	return typeof runId === "string" && runId !== "" ? runId : undefined;
}

function viewOf({ project, conversationId }: ToolSession, input: JsonObject): RunView {
	const { runs } = project.engine;
	const latest = runs.list({ conversationId }).find(({ relation }) => relation !== "nested");
	return runs.view(runs.resolve(runOf(input) ?? latest?.runId ?? "last"));
}

const status: Handler = async (session, input) =>
	digest(viewOf(session, input), { offset: Number(input.offset ?? 0) });

const result: Handler = async (session, input) => {
	const { runId, status, reason, finalOutput: result } = viewOf(session, input);
	if (result === undefined) throw new Error(`Run ${runId} is ${status}, and has no result.`);
	const page = renderResultPage(
		{ result, status, why: reason?.message },
		Number(input.offset ?? 0),
	);
	return reply(page, { runId });
};

function control(action: "pause" | "cancel"): Handler {
	return async (session, input, call) => {
		const request: Request = async (operations, style) =>
			statusResult(await operations[action]({ run: runOf(input) }), style);
		const { text } = await execute(session, request, call);
		return reply(text.slice(0, MAX_RESULT_CHARS), {});
	};
}

function steering(
	act: (
		operations: Operations,
		ref: { run?: string; task: string },
		input: JsonObject,
	) => ReturnType<Operations["steer"]>,
): Handler {
	return (session, input, call) => {
		const ref = { run: runOf(input), task: requiredField(input, "task") };
		const request: Request = async (operations, style) =>
			steeredResult(await act(operations, ref, input), style);
		return launch(session, request, call);
	};
}

function start(session: ToolSession, begin: Start, call: ToolCall): Promise<ToolResult> {
	return launch(
		session,
		async (operations, style) => startedResult(await begin(operations), style),
		call,
	);
}

const stepAction: Handler = async ({ project, conversationId }, input, call) => {
	const open = [...project.stepConversations].filter(
		(steps) => steps.conversationId === conversationId && steps.contract,
	);
	const steps = open.find(({ contract }) => contract?.attemptId === input.attempt) ?? open.at(-1);
	if (!steps) throw new Error("No workflow step is active in this conversation.");
	const { text, details, isError, terminate } = await steps.call(input, call);
	return { ...reply(text, details), isError, terminate };
};

const ACTIONS: Record<Action, Handler> = {
	list,
	start: (session, fields, call) => start(session, readNamedStart(fields), call),
	status,
	result,
	pause: control("pause"),
	resume: (session, input, call) => launch(session, resuming(runOf(input)), call),
	cancel: control("cancel"),
	answer(session, { input, ...rest }, call) {
		if (input === undefined || (typeof input === "string" && !input.trim()))
			throw new Error("input is required");
		const task = String(rest.task ?? "").trim() || undefined;
		return launch(session, answering(runOf(rest), input, task), call);
	},
	steer: steering((operations, ref, input) =>
		operations.steer({ ...ref, message: requiredField(input, "message") }),
	),
	skip: steering((operations, ref) => operations.skip(ref)),
	retry: steering((operations, ref, { message }) =>
		operations.retry({ ...ref, note: String(message ?? "").trim() || undefined }),
	),
	update: stepAction,
	submit: stepAction,
};

/** Some providers and models fill in every field of a schema, those of other actions with blanks. */
function isPlaceholder(field: string, value: JsonValue | undefined): boolean {
	const isKnown = Object.values(WORKFLOW_ACTIONS).some((fields) => fields.some((f) => f === field));
	return value === null || (isKnown && isBlank(value));
}

/** Refuses a field that would otherwise be dropped in silence. */
function fieldsFor(name: string, fields: readonly string[], given: JsonObject): JsonObject {
	const entries = Object.entries(given).filter(([field, value]) =>
		fields.includes(field) ? value !== null || field === "output" : !isPlaceholder(field, value),
	);
	if (entries.every(([field]) => fields.includes(field))) return Object.fromEntries(entries);
	throw new Error(`${name} takes only the fields ${fields.join(", ")}`);
}

export const TOOLS: Record<ToolName, Handler> = {
	workflow(session, given, call) {
		const action = given.action as Action;
		return ACTIONS[action](
			session,
			fieldsFor(action, ["action", ...WORKFLOW_ACTIONS[action]], given),
			call,
		);
	},
	workflow_list: (session, given, call) =>
		list(session, fieldsFor("workflow_list", WORKFLOW_ACTIONS.list, given), call),
	workflow_run: (session, given, call) =>
		start(session, readStart(fieldsFor("workflow_run", RUN_FIELDS, given)), call),
	workflow_dynamic(session, given, call) {
		const task = requiredField(fieldsFor("workflow_dynamic", ["task"], given), "task");
		return start(session, (operations) => operations.startDynamic({ task }), call);
	},
};
