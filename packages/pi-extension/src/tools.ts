import type { AgentToolResult as PiToolResult } from "@earendil-works/pi-coding-agent";
import {
	type AgentTool,
	isJsonObject,
	type JsonObject,
	type JsonValue,
	type RunView,
} from "@piw/engine/internal";
import {
	type Operations,
	postsResult,
	readAnswer,
	readJson,
	startedResult,
	statusResult,
} from "@piw/host/internal";
import { renderDigest, safeLine } from "@piw/views";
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
const RUN_FIELDS = [...WORKFLOW_ACTIONS.start, "script", "args", "resumeFromRunId", "budgetUsd"];

function reply(text: string, details: unknown): ToolResult {
	return { content: [{ type: "text", text }], details };
}

function required(input: JsonObject, field: string): string {
	const value = input[field];
	if (typeof value === "string" && value.trim() !== "") return value;
	throw new Error(`${field} is required. If the user has not given it, ask.`);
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
	const workflows = await project.host.operations({ by: "model" }).listWorkflows();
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

const status: Handler = async ({ project, conversationId }, input) => {
	const { runs } = project.engine;
	const latest = runs.list({ conversationId }).find(({ relation }) => relation !== "nested");
	return digest(runs.view(runs.resolve(runOf(input) ?? latest?.runId ?? "last")), {
		offset: Number(input.offset ?? 0),
	});
};

function control(action: "pause" | "cancel"): Handler {
	return async (session, input, call) => {
		const request: Request = async (operations, style) =>
			statusResult(await operations[action]({ run: runOf(input) }), style);
		const { text } = await execute(session, request, call);
		return reply(text.slice(0, MAX_RESULT_CHARS), {});
	};
}

/** Models often send an object as a string of JSON, and put the task in the input or in its place. */
function startRequest(fields: JsonObject): Parameters<Operations["start"]>[0] {
	const workflow = required(fields, "workflow");
	const task = typeof fields.task === "string" && fields.task.trim() ? fields.task : undefined;
	let { input } = fields;
	if (typeof input === "string") {
		if (/^\s*[[{]/.test(input)) input = readJson(input, "input");
		else if (task === undefined) return { workflow, task: input };
		else if (input.trim() === "" || input === task) return { workflow, task };
	}
	if (task !== undefined && input !== undefined && !isJsonObject(input)) {
		throw new Error("With a task, input must be a JSON object. Put plain words in task.");
	}
	if (task !== undefined || !isJsonObject(input) || typeof input.task !== "string")
		return { workflow, task, input };
	const { task: inner, ...rest } = input;
	return { workflow, task: inner, input: rest };
}

const start: Handler = (session, fields, call) => {
	const request = { ...startRequest(fields), budget: budgetOf(fields) };
	return launch(
		session,
		async (operations, style) => startedResult(await operations.start(request), style),
		call,
	);
};

function budgetOf({ budgetUsd }: JsonObject): { usd: number } | undefined {
	return budgetUsd ? { usd: Number(budgetUsd) } : undefined;
}

const run: Handler = (session, given, call) => {
	const { workflow, script, resumeFromRunId, args, ...fields } = fieldsFor(
		"workflow_run",
		RUN_FIELDS,
		given,
	);
	const filled = [args, fields.input].filter(
		(value) => value !== undefined && !isPlaceholder("input", value),
	);
	if (filled.length > 1) throw new Error("args and input mean the same. Give one of them.");
	const [value = script ? args : undefined] = filled;
	if (!script) {
		if (resumeFromRunId) throw new Error("resumeFromRunId goes with script.");
		if (!workflow)
			throw new Error("workflow or script is required. If the user has given neither, ask.");
		if (value === undefined || value !== args) required(fields, "task");
		return start(
			session,
			{ ...fields, workflow, ...(value !== undefined && { input: value }) },
			call,
		);
	}
	if (workflow) throw new Error("Give either workflow or script.");
	const isJsonText = typeof value === "string" && /^\s*[[{]/.test(value);
	const input = isJsonText ? readJson(value, "args") : value === "" ? undefined : value;
	const edited = {
		script: String(script),
		input,
		task: String(fields.task ?? "").trim() || undefined,
	};
	const budget = budgetOf(fields);
	const request: Request = async (operations, style) => {
		const started = resumeFromRunId
			? operations.rerun({ run: String(resumeFromRunId), edited, budget })
			: operations.startScript({ ...edited, budget });
		return startedResult(await started, style);
	};
	return launch(session, request, call);
};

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
	start,
	status,
	pause: control("pause"),
	resume: (session, input, call) => launch(session, resuming(runOf(input)), call),
	cancel: control("cancel"),
	answer(session, { input, ...rest }, call) {
		if (input === undefined || (typeof input === "string" && !input.trim()))
			throw new Error("input is required");
		const value = typeof input === "string" ? readAnswer(input) : input;
		return launch(session, answering(runOf(rest), value), call);
	},
	update: stepAction,
	submit: stepAction,
};

/** Some providers and models fill in every field of a schema, those of other actions with blanks. */
function isPlaceholder(field: string, value: JsonValue | undefined): boolean {
	const isKnown = Object.values(WORKFLOW_ACTIONS).some((fields) => fields.some((f) => f === field));
	return value === null || (isKnown && ['""', "0", "{}"].includes(JSON.stringify(value)));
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
	workflow_run: run,
	workflow_dynamic(session, given, call) {
		const task = required(fieldsFor("workflow_dynamic", ["task"], given), "task");
		const request: Request = async (operations, style) =>
			startedResult(await operations.startDynamic({ task }), style);
		return launch(session, request, call);
	},
};
