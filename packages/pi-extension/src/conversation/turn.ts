import type { ExtensionAPI, MessageEndEvent } from "@earendil-works/pi-coding-agent";
import type {
	AgentFailure,
	AgentTurn,
	ConversationHost,
	ModelPermit,
	Usage,
} from "@piw/engine/internal";
import { outcomeOfReply, toTurn } from "@piw/workers/internal";
import { textOf } from "../pi/cards.ts";

export type CustomMessage = Parameters<ExtensionAPI["sendMessage"]>[0];
type Reply = Extract<MessageEndEvent["message"], { role: "assistant" }>;
type Response = { status: number; headers: Record<string, string> };

export const ABORTED: AgentFailure = { kind: "aborted", message: "The turn was aborted." };

/** One message of ours that starts the agent, and what the agent does until it settles. */
export class Turn {
	message: CustomMessage;
	/** Absent for a turn that belongs to no step, and once the step's output is accepted. */
	host: ConversationHost | undefined;
	/** Sent in place of `message` when a compaction has cut the turn short. */
	readonly continuation: CustomMessage | undefined;
	/** Whether the message has entered the conversation. */
	arrived = false;
	/** Whether a finished reply is all that the turn is for. */
	wantsReply = false;
	/** Set once that reply has come. Nothing said or aborted afterwards can change it. */
	isAnswered = false;
	response: Response | undefined;
	/** Requests in a row that failed, Pi's own retries included. */
	failures = 0;
	readonly #aborter = new AbortController();
	/** The host that was shown the last reply. It gets that reply's results too, even a submission's. */
	#shownTo: ConversationHost | undefined;
	#permit: ModelPermit | undefined;
	#last: AgentTurn = { text: "", failure: ABORTED };
	#compactions: Usage = { tokens: 0, costUsd: 0 };

	constructor(message: CustomMessage, host?: ConversationHost, continuation?: CustomMessage) {
		this.message = message;
		this.host = host;
		this.continuation = continuation;
	}

	/** Aborts when the engine gives the turn up. */
	get signal(): AbortSignal {
		return this.#aborter.signal;
	}

	abort(): void {
		this.#aborter.abort();
	}

	/** Waits for leave to make a request. False means that it must not be made. */
	async admit(piSignal: AbortSignal | undefined): Promise<boolean> {
		if (!this.host || this.#permit) return true;
		const admission = this.host.admit().catch(() => undefined);
		const gaveUp = Promise.withResolvers<undefined>();
		const giveUp = (): void => gaveUp.resolve(undefined);
		piSignal?.addEventListener("abort", giveUp);
		if (piSignal?.aborted) giveUp();
		this.#permit = await Promise.race([admission, gaveUp.promise]);
		piSignal?.removeEventListener("abort", giveUp);
		if (!this.#permit) void admission.then((late) => late?.finish({ failure: ABORTED }));
		this.response = undefined;
		return this.#permit !== undefined;
	}

	/** Pi compacts without asking, so the cost is booked with the next reply. */
	onCompaction(usage: Reply["usage"]): void {
		this.#compactions.tokens += usage.totalTokens;
		this.#compactions.costUsd += usage.cost.total;
	}

	onReply(reply: Reply): void {
		const { usage, failure } = outcomeOfReply(reply, this.response);
		const cutOff = reply.stopReason === "length";
		this.#last = { text: textOf(reply.content), cutOff, ...(failure && { failure }) };
		this.isAnswered =
			this.wantsReply && reply.stopReason === "stop" && this.#last.text.trim() !== "";
		this.failures = failure ? this.failures + 1 : 0;
		const { tokens, costUsd } = this.#compactions;
		this.#compactions = { tokens: 0, costUsd: 0 };
		const total = { tokens: usage.tokens + tokens, costUsd: usage.costUsd + costUsd };
		this.#permit?.finish({ usage: total, failure });
		this.#permit = undefined;
	}

	/** Passes a message of the step on to the task's transcript. */
	show(message: MessageEndEvent["message"]): void {
		if (message.role !== "toolResult") this.#shownTo = this.arrived ? this.host : undefined;
		const turn = this.#shownTo && message.role !== "system" && toTurn(message);
		if (turn) this.#shownTo?.record?.(turn);
	}

	end(aborted: boolean): AgentTurn {
		this.#permit?.finish({ failure: ABORTED });
		this.#permit = undefined;
		return aborted && !this.isAnswered ? { text: this.#last.text, failure: ABORTED } : this.#last;
	}
}
