import type { JsonValue, RunView } from "@piw/engine";
import { type CommandResult, peekFlags } from "@piw/host";
import { answerTyped, type Caller, startedResult, steeredResult } from "@piw/host/internal";
import { safeText } from "@piw/views";
import { ConversationWorker } from "../conversation/step-conversation.ts";
import { askApproval, nobodyToAsk } from "../pi/approval.ts";
import type { OpenSession, Project, Request } from "./project.ts";

export interface SessionResult extends CommandResult {
	/** The command set a run going in this process, whose end will be reported. */
	launched: boolean;
}

/** Carries out a request in one session's name. */
export type Execute = (
	request: Request,
	by: Caller["by"],
	signal?: AbortSignal,
) => Promise<SessionResult>;

/** Without `run`, these two take the conversation's own. */
export function resuming(run: string | undefined): Request {
	return async (operations, style) =>
		startedResult(await operations.resume({ run }), style, { occasion: "resume" });
}

export function answering(run: string | undefined, value: JsonValue, task?: string): Request {
	return async (operations, style) =>
		steeredResult(await answerTyped(operations, { run, task, value }), style);
}

/**
 * What the host needs to know of a session for one command. A run keeps these after the session
 * has closed, so nothing here holds on to Pi's `ctx`.
 */
export function callerOf(
	project: Project,
	session: OpenSession,
	by: Caller["by"],
	signal?: AbortSignal,
): Caller {
	const { conversationId } = session;
	const { closed } = session.output;
	const { pi, ctx, sdk } = session.inPi;
	const confirm: Caller["confirm"] = async (request, askersSignal) => {
		const current = await project.nearestSession(conversationId);
		if (!current) throw nobodyToAsk();
		return askApproval(current.inPi.ctx, request, {
			signal: askersSignal,
			closed: current.output.closed,
			whenVisible: (either) => current.board.whenClosed(either),
		});
	};
	return {
		by,
		conversationId,
		pi: {
			sdk,
			modelRegistry: ctx.modelRegistry,
			projectTrusted: ctx.isProjectTrusted(),
			model: ctx.model,
			thinking: pi.getThinkingLevel(),
			tools: pi.getAllTools(),
			args: process.argv.slice(2),
		},
		signal: signal ? AbortSignal.any([signal, closed]) : closed,
		...(ctx.hasUI && { confirm }),
		...(ctx.mode === "tui" && by !== "model" && { theme: ctx.ui.theme }),
		log(text) {
			void project
				.nearestSession(conversationId)
				.then((current) => current?.output.print({ text: safeText(text), isAside: true }));
		},
	};
}

/** Carries out a request, lending it the conversation, and follows the run that it launches. */
export async function executeAndFollow(
	project: Project,
	conversationId: string,
	request: Request,
	caller: Caller,
): Promise<SessionResult> {
	const worker = new ConversationWorker(project, conversationId);
	const launchedAt = new Date().toISOString();
	// A handle alone does not tell a command that launched its run from one that waits for it.
	const launches = new Set<string>();
	const unsubscribe = project.engine.subscribe(({ type, runId }) => {
		if (type === "run_started" || type === "run_resumed") launches.add(runId);
	});
	const result = await project.execute(request, { ...caller, worker }).finally(unsubscribe);
	const { handle } = result;
	if (!handle || !launches.has(handle.runId)) return { ...result, launched: false };

	const { runId, usage, dryRun } = result.data as RunView;
	const flags = typeof request === "string" ? peekFlags(request) : {};
	const wantsResult = dryRun || "json" in flags || "fail-on" in flags;
	const forModel = caller.by === "model";
	const inChat = worker.isUsed;
	project.follow(
		{ runId, conversationId, launchedAt, inChat, forModel, wantsResult, booked: usage },
		handle.done,
	);
	return { ...result, launched: true };
}
