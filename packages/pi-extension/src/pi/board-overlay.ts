import { once } from "node:events";
import type { RunReader } from "@piw/engine/internal";
import { type Board, createBoard } from "@piw/views";
import type { BoardActions } from "@piw/views/internal";
import type { PiSession } from "./modules.ts";

/**
 * The board, over the whole of Pi's screen. Pi would open a dialog unseen beneath it and give that
 * the keys, so that moving about the board could answer a question.
 */
export class BoardOverlay {
	readonly #inPi: PiSession;
	readonly #runs: RunReader;
	readonly #actions: BoardActions;
	/** Aborts when the open board closes. */
	#open: AbortController | undefined;
	#questions = 0;

	constructor(inPi: PiSession, runs: RunReader, actions: BoardActions) {
		this.#actions = actions;
		this.#inPi = inPi;
		this.#runs = runs;
	}

	async show(runId?: string): Promise<void> {
		const { ctx, tui } = this.#inPi;
		const open = new AbortController();
		this.#open = open;
		const shown = ctx.ui.custom<void>(
			(screen, theme, _keys, done) => {
				const board = createBoard({
					source: this.#runs,
					actions: this.#actions,
					tui,
					theme,
					runId,
					commandPrefix: "/workflow",
					notice: () =>
						this.#questions > 0 ? "A question is waiting. Press q to see it." : undefined,
					rows: () => screen.terminal.rows,
					requestRender: () => screen.requestRender(),
					onClose: () => done(),
				});
				return closingOnBlur(board, () => done());
			},
			{ overlay: true, overlayOptions: { width: "100%", maxHeight: "100%", anchor: "top-left" } },
		);
		await shown.finally(() => open.abort());
	}

	/** Await this before opening a dialog. It also resolves when `signal` aborts. */
	async whenClosed(signal: AbortSignal): Promise<void> {
		const over = this.#open && AbortSignal.any([this.#open.signal, signal]);
		if (!over || over.aborted) return;
		this.#questions++;
		await once(over, "abort");
		this.#questions--;
	}
}

/** Another extension's dialog cannot be made to wait, so the board gives way to it. */
function closingOnBlur(board: Board, close: () => void): Board & { focused: boolean } {
	let hasFocus = false;
	return {
		...board,
		get focused() {
			return hasFocus;
		},
		set focused(value) {
			hasFocus = value;
			// Pi is in the middle of moving the focus, perhaps back to the board.
			if (!value) queueMicrotask(() => hasFocus || close());
		},
	};
}
