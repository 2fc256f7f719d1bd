import type { EventRow, RunRow, Store } from "@piw/store-sqlite/internal";
import { isNotice, NOTICE_EVENTS, type Notice } from "../model/notice.ts";
import { toSummary } from "../model/summary.ts";
import { toTime } from "../model/trace.ts";
import { withAsking } from "./steering.ts";

const MAX_TRIES = 3;

function toNotice(store: Store, run: RunRow, { seq, at, type, payload }: EventRow): Notice {
	let root = run;
	while (root.relation === "nested") root = store.read.run(root.parentRunId ?? "") as RunRow;
	const summary = withAsking(store, root, toSummary(root));
	const { runId, workflow, title, conversationId, counts, usage } = summary;
	const data = JSON.parse(payload ?? "null");
	const isQuestion = type === "question_asked";
	return {
		id: `${run.runId}:${seq}`,
		event: (isQuestion ? "question" : type.slice("run_".length)) as Notice["event"],
		at: toTime(at),
		...{ runId, workflow, title, conversationId, counts, usage },
		...(isQuestion
			? { question: { id: String(data.id), text: data.text } }
			: data && { reason: data }),
	};
}

/** What any run has had to tell since a time, whether or not that was delivered. */
export function noticesSince(store: Store, since: number): Notice[] {
	return store.read.runs({ updatedSince: since }).flatMap((run) =>
		store.read
			.eventsSince(run.id, since, NOTICE_EVENTS)
			.filter(({ type, payload }) => isNotice(run, type, JSON.parse(payload ?? "{}")))
			.map((event) => toNotice(store, run, event)),
	);
}

/** Resolves to whether the person was told. */
export type Messenger = (notice: Notice, triesLeft: number) => Promise<boolean>;

/**
 * Delivers each notice that is owed, a dead process's included. One that fails is left to a later
 * call. `find` is asked only if any is owed, and without a messenger they are all dropped.
 */
export async function deliverNotices(
	store: Store,
	find: () => Promise<Messenger | undefined>,
): Promise<void> {
	const due = store.notices.due();
	if (due.length === 0) return;
	const messenger = await find();
	if (!messenger) return store.notices.settle(due);
	for (const row of due) {
		if (!(await store.notices.take(row))) continue;
		const run = store.read.run(row.runId);
		const [event] = store.read.events(row.run, row.seq - 1, 1);
		const triesLeft = Math.max(0, MAX_TRIES - row.tries - 1);
		const isTold = run && event && (await messenger(toNotice(store, run, event), triesLeft));
		if (isTold || triesLeft === 0) await store.notices.settle([row]);
	}
}
