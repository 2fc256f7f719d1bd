import { setTimeout as sleep } from "node:timers/promises";
import type { RunView } from "@piw/engine";
import { progressLine } from "@piw/views/internal";

const POLL_MS = 500;
/** A client may give up on a call that has been silent for a minute. */
const HEARTBEAT_MS = 10_000;
/** Building a huge run's view takes a while, so looking waits this many times as long as it took. */
const REST_FACTOR = 20;

export interface Progress {
	progress: number;
	total?: number;
	message: string;
}

export interface Watcher {
	signal: AbortSignal;
	report(progress: Progress): void;
	/** The questions that an earlier watch has given this client. */
	shown: Set<string>;
}

/** Reports on a run until it stops, has a new question or has been watched for `waitMs`. */
export async function watchRun(
	look: () => RunView,
	waitMs: number,
	{ signal, report, shown }: Watcher,
): Promise<RunView> {
	const endsAt = performance.now() + waitMs;
	let last = { progress: -1, message: "", at: 0 };
	for (;;) {
		const at = performance.now();
		const view = look();
		const known = shown.size;
		for (const { id } of view.questions ?? []) shown.add(`${view.runId}/${id}`);
		const hasNews = view.status !== "running" || shown.size > known;
		if (hasNews || at >= endsAt) return view;
		const message = progressLine(view);
		if (message !== last.message || at - last.at >= HEARTBEAT_MS) {
			const { completed, failed, total } = view.counts;
			// MCP wants each value higher than the last, also when no task has ended in between.
			const progress = Math.max(completed + failed, last.progress + 1e-6);
			report({ progress, ...(!view.stepwise && total > progress && { total }), message });
			last = { progress, message, at };
		}
		const restMs = Math.max(POLL_MS, (performance.now() - at) * REST_FACTOR);
		await sleep(Math.min(restMs, endsAt - at), undefined, { signal });
	}
}
