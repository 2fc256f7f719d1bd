import type { RunReader } from "@piw/engine/internal";
import { createProgressPrinter, type ProgressPrinter } from "@piw/views";
import { createAlerts } from "@piw/views/internal";
import { isTerminal, themeFor } from "./terminal.ts";

const FRAME_MS = { bars: 200, lines: 1000 };
const CLOCK_MS = 1000;
/** Building a huge run's view takes a while, so drawing waits this many times as long as it took. */
const REST_FACTOR = 20;

/** All that a command writes to stderr: a run's progress, and lasting lines above it. */
export class Progress {
	readonly #write = process.stderr.write.bind(process.stderr);
	#printer: ProgressPrinter | undefined;
	readonly #began = Date.now();
	#holds = 0;
	#isMidLine = false;

	log(text: string): void {
		this.#printer?.clear();
		this.#endLine();
		this.#write(`${text}\n`);
	}

	/** Keeps the bars away while `work` has the terminal. */
	async hold<T>(work: () => Promise<T>): Promise<T> {
		this.#printer?.clear();
		this.#holds++;
		return work().finally(() => this.#holds--);
	}

	/** Shows a run until `done` settles. */
	async follow<T>(runs: RunReader, runId: string, done: Promise<T>): Promise<T> {
		const { stderr } = process;
		const tui = isTerminal(stderr) ? await import("@earendil-works/pi-tui") : undefined;
		const stream = {
			write: this.#write,
			get columns() {
				return stderr.columns;
			},
			get rows() {
				return stderr.rows;
			},
		};
		const printer = createProgressPrinter({ stream, tui, theme: themeFor(stderr) });
		this.#printer = printer;
		const restores = tui ? [process.stdout, stderr].map((each) => this.#makeWayFor(each)) : [];
		const frameMs = tui ? FRAME_MS.bars : FRAME_MS.lines;
		const alert =
			tui && createAlerts(runs, this.#write, (each) => each.runId === runId, this.#began);
		let drawn = { version: Number.NaN, at: 0 };
		const draw = (): void => {
			const began = performance.now();
			const isDue = runs.version() !== drawn.version || began - drawn.at >= CLOCK_MS;
			if (isDue && this.#holds === 0) {
				drawn = { version: runs.version(), at: began };
				this.#endLine();
				printer.update(runs.view(runId));
				alert?.();
			}
			timer = setTimeout(draw, Math.max(frameMs, (performance.now() - began) * REST_FACTOR));
		};
		let timer = setTimeout(draw, frameMs);
		try {
			const result = await done;
			alert?.();
			return result;
		} finally {
			clearTimeout(timer);
			printer.clear();
			this.#printer = undefined;
			for (const restore of restores) restore();
			this.#endLine();
		}
	}

	#endLine(): void {
		if (this.#isMidLine) this.#write("\n");
		this.#isMidLine = false;
	}

	/** What workflow code prints would be erased with the bars, so they go first. */
	#makeWayFor(stream: NodeJS.WriteStream): () => void {
		const { write } = stream;
		if (!stream.isTTY) return () => {};
		stream.write = (chunk: string | Uint8Array, ...rest: unknown[]): boolean => {
			this.#printer?.clear();
			if (chunk.length > 0) this.#isMidLine = chunk.at(-1) !== "\n" && chunk.at(-1) !== 0x0a;
			return Reflect.apply(write, stream, [chunk, ...rest]);
		};
		return () => {
			stream.write = write;
		};
	}
}
