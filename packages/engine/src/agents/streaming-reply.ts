import type { Draft, Drafts } from "@piw/store-sqlite/internal";
import type { RunningAttempt } from "../kernel/attempt.ts";
import type { RunWriter } from "../kernel/writer.ts";

/** The text of the reply that a conversation is streaming. */
export class StreamingReply {
	readonly #drafts: Drafts;
	readonly #writer: RunWriter;
	#draft: Draft | undefined;

	constructor(drafts: Drafts, writer: RunWriter) {
		this.#drafts = drafts;
		this.#writer = writer;
	}

	get text(): string {
		return this.#draft?.text ?? "";
	}

	add({ task, ended }: RunningAttempt, delta: string): void {
		if (ended) return;
		const run = this.#writer.claim?.id ?? 0;
		this.#draft ??= this.#drafts.begin({ run, task: task.number, attempt: task.attempts });
		this.#draft.text += delta;
	}

	/** Readers keep it until `stored` settles, so that they never see a gap. */
	end(stored?: Promise<void>): void {
		const draft = this.#draft;
		this.#draft = undefined;
		if (draft && stored) stored.then(draft.end, draft.end);
		else draft?.end();
	}
}
