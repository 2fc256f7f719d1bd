import { expect, it, onTestFinished, vi } from "vitest";
import { RunWatch, type RunWatchOptions } from "./run-watch.ts";

it("slows down for views that are slow each time, and not for one that was slow once", () => {
	vi.useFakeTimers();
	onTestFinished(() => void vi.useRealTimers());
	const slowList = vi.fn(() => {
		vi.advanceTimersByTime(200);
		return [];
	});
	const watch = new RunWatch({
		runs: { version: () => 0, list: slowList },
		driven: new Map(),
		onRefresh() {},
		guard: (work: () => void) => work(),
	} as unknown as RunWatchOptions);
	const refreshesAfter = (waitMs: number): number => {
		watch.refreshSoon();
		vi.advanceTimersByTime(waitMs);
		return slowList.mock.calls.length;
	};
	expect([50, 50, 3_000, 1_000].map(refreshesAfter)).toEqual([1, 2, 2, 3]);
});
