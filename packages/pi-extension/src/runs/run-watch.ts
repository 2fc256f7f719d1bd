import type { RunReader, RunSummary } from "@piw/engine/internal";
import type { LiveWidget } from "../pi/live-widget.ts";

const TICK_MS = 1_000;
const EVENT_DELAY_MS = 50;
/** Neither an owner's death nor an ageing forecast is a commit, so views are also rebuilt by age. */
const MAX_VIEW_AGE_MS = 5_000;

interface RunWatchOptions {
	runs: RunReader;
	/** The runs that this process drives, by id. */
	driven: ReadonlyMap<string, unknown>;
	conversationId: string;
	widget: LiveWidget | undefined;
	/** Called whenever the store may have changed. */
	onRefresh(): void;
	/** A run of this conversation has stopped in another process. */
	onStoppedElsewhere(run: RunSummary): void;
	/** Runs a timer's work, which must neither throw nor outlive the session. */
	guard(work: () => void): void;
}

/** Keeps the widget current while something runs. With nothing running, it holds no timer. */
export class RunWatch {
	readonly #options: RunWatchOptions;
	#ticker: NodeJS.Timeout | undefined;
	#soon: NodeJS.Timeout | undefined;
	#elsewhere: string[] = [];
	#seen = { version: -1, atMs: 0 };
	/** Of the last two refreshes. One slow one, on a cold start or a busy machine, means nothing. */
	#costsMs: [number, number] = [0, 0];

	constructor(options: RunWatchOptions) {
		this.#options = options;
	}

	/** Merges a burst of events, and gives a huge run's views at most a twentieth of the time. */
	refreshSoon(): void {
		const delayMs = Math.max(EVENT_DELAY_MS, Math.min(...this.#costsMs) * 20);
		this.#soon ??= setTimeout(() => this.#options.guard(() => this.refresh()), delayMs).unref();
	}

	refresh(): void {
		const { runs, driven, conversationId, widget, onRefresh, onStoppedElsewhere, guard } =
			this.#options;
		const startMs = performance.now();
		clearTimeout(this.#soon);
		this.#soon = undefined;
		const version = runs.version();
		const before = this.#elsewhere;
		this.#elsewhere = runs
			.list({ conversationId, statuses: ["running"] })
			.filter(({ runId, relation }) => relation !== "nested" && !driven.has(runId))
			.map(({ runId }) => runId);
		const active = [...driven.keys(), ...this.#elsewhere];
		widget?.show(active.map((runId) => runs.view(runId)));
		this.#seen = { version, atMs: startMs };
		this.#costsMs = [this.#costsMs[1], performance.now() - startMs];

		if (active.length === 0) this.stop();
		else this.#ticker ??= setInterval(() => guard(() => this.#tick()), TICK_MS).unref();
		onRefresh();
		for (const runId of before) {
			if (!active.includes(runId)) onStoppedElsewhere(runs.summary(runId));
		}
	}

	stop(): void {
		clearInterval(this.#ticker);
		clearTimeout(this.#soon);
		this.#ticker = undefined;
		this.#soon = undefined;
	}

	#tick(): void {
		const { runs, widget } = this.#options;
		const { version, atMs } = this.#seen;
		const isOld = performance.now() - atMs >= MAX_VIEW_AGE_MS;
		if (isOld || runs.version() !== version) this.refreshSoon();
		widget?.redraw();
	}
}
