import type { AgentSession, AgentSessionEvent } from "@earendil-works/pi-coding-agent";
import type { AgentFailure, AgentTurn, Conversation, ConversationHost } from "@piw/engine/internal";
import { textOf } from "../base/setup-error.ts";
import { settlesWithin } from "../base/waiting.ts";
import type { PiReply, PiSdk } from "../pi/sdk.ts";
import { watchActivity } from "./activity.ts";
import type { Continuation } from "./continuation.ts";
import { ABORTED } from "./exchange.ts";
import { classifyFailure } from "./failures.ts";
import { textIn } from "./history.ts";
import { endSession } from "./pi-session.ts";
import { controlRequests, failureOf, type RequestControl } from "./requests.ts";

/** How long an abort waits for a tool that takes no notice of it. */
export const ABORT_GRACE_MS = 2_000;

export type Listener = Pick<ConversationHost, "admit" | "onText" | "onActivity">;

/** What ties a session to its stored turns. */
export interface Memory extends Pick<RequestControl, "recorder" | "ownHeading"> {
	continuation: Continuation;
	/** Whether the session was opened on stored turns. */
	hasHistory: boolean;
}

export type ResumableConversation = Required<Conversation>;

export function failedTurn(kind: AgentFailure["kind"], message: string): AgentTurn {
	return { text: "", failure: { kind, message } };
}

/**
 * A turn of ours is not a run of Pi's. When a request fails in a way that can be retried, the turn
 * ends and Pi's run waits inside that request, until `retry` lets it go on or `send` abandons it.
 */
export function converse(
	sdk: PiSdk,
	session: AgentSession,
	host: Listener,
	{ recorder, continuation, hasHistory, ownHeading }: Memory,
): ResumableConversation {
	const compacts = session.autoCompactionEnabled;
	const allowCompaction = (enabled: boolean): void =>
		session.settingsManager.applyOverrides({ compaction: { enabled: compacts && enabled } });

	let turn: { end(result: AgentTurn): void; aborted: boolean } | undefined;
	/** Pi's run, while there is one. It never rejects. */
	let running: Promise<void> | undefined;
	let repeat: (() => void) | undefined;
	let reply: PiReply | undefined;
	let closed: Promise<void> | undefined;
	/** Set from the moment that Pi's run is told to stop until the next one starts. */
	let abandoned = false;

	function endTurn(failure: AgentFailure | undefined): void {
		const text = textIn(reply?.content ?? "");
		const cutOff = reply?.stopReason === "length";
		turn?.end(failure ? { text, failure } : { text, ...(cutOff && { cutOff }) });
		turn = undefined;
	}

	const showActivity = watchActivity(host.onActivity);

	function observe(event: AgentSessionEvent): void {
		showActivity(event);
		if (event.type === "message_update") {
			const update = event.assistantMessageEvent;
			if (update.type === "text_delta") host.onText(update.delta);
		} else if (event.type === "message_end" && event.message.role === "assistant") {
			reply = event.message;
		} else if (event.type === "agent_start") {
			allowCompaction(true);
		} else if (event.type === "agent_end") {
			// Pi would pay to compact after a last answer too. The next `send` does it, if one comes.
			allowCompaction(reply?.stopReason === "error" || reply?.stopReason === "length");
		}
	}

	session.subscribe(observe);
	controlRequests(session, {
		sdk,
		recorder,
		continuation,
		ownHeading,
		stallMs: session.settingsManager.getHttpIdleTimeoutMs(),
		admit(quote) {
			if (!abandoned) return host.admit(quote);
			// Pi forgets an abort that comes while it is still checking a prompt.
			void session.abort();
			return Promise.reject(new Error(ABORTED.message));
		},
		hold: (failure) =>
			new Promise((resolve) => {
				if (abandoned) return;
				repeat = resolve;
				endTurn(failure);
			}),
	});

	function prompt(text: string, isNew = true): void {
		abandoned = false;
		// Pi compacts before a new message. In mid-run it decides that at other points.
		allowCompaction(isNew);
		running = session
			.prompt(text, { expandPromptTemplates: false, source: "extension" })
			.then(
				(): AgentFailure | undefined => {
					const failure = reply && failureOf(reply);
					// Whatever could be retried was held, and did not get this far.
					if (!failure || failure.kind === "aborted") return failure;
					return { kind: "fatal", message: failure.message };
				},
				(error: unknown) => {
					repeat = () => prompt(text, isNew);
					return classifyFailure(textOf(error));
				},
			)
			.then((failure) => {
				running = undefined;
				if (!abandoned) endTurn(failure);
				else if (turn?.aborted) endTurn(ABORTED);
			});
	}

	async function stopRun(): Promise<boolean> {
		abandoned = true;
		repeat = undefined;
		if (!running) return true;
		void session.abort();
		return settlesWithin(running, ABORT_GRACE_MS);
	}

	function startTurn(start: () => void): Promise<AgentTurn> {
		if (closed) return Promise.resolve(failedTurn("fatal", "The conversation is closed."));
		if (turn) return Promise.reject(new Error("A conversation takes one turn at a time."));
		return new Promise((end) => {
			turn = { end, aborted: false };
			start();
		});
	}

	async function abortTurn(): Promise<void> {
		const current = turn;
		if (current) current.aborted = true;
		await stopRun();
		if (turn === current) endTurn(ABORTED);
	}

	return {
		send: ({ text }) =>
			startTurn(async () => {
				const current = turn;
				const idle = await stopRun();
				if (turn !== current || current?.aborted) return;
				reply = undefined;
				if (idle) prompt(text);
				else endTurn({ kind: "fatal", message: "A tool of the aborted turn is still running." });
			}),
		resume: ({ text }) =>
			startTurn(() => {
				reply = hasHistory ? continuation.prepare() : undefined;
				if (reply) endTurn(undefined);
				else prompt(text, !hasHistory);
			}),
		retry: () =>
			startTurn(() => {
				const again = repeat;
				repeat = undefined;
				if (again) again();
				else endTurn({ kind: "fatal", message: "There is no failed request to repeat." });
			}),
		abort() {
			if (turn) void abortTurn();
		},
		close() {
			closed ??= abortTurn().then(() => endSession(session));
			return closed;
		},
	};
}
