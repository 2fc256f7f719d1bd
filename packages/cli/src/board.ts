import * as tui from "@earendil-works/pi-tui";
import type { RunReader } from "@piw/engine/internal";
import { createBoard } from "@piw/views";
import { themeFor } from "./terminal.ts";

/** Resolves when the person closes the board, or `signal` aborts. */
export async function showBoard(
	source: RunReader,
	runId: string | undefined,
	signal: AbortSignal,
): Promise<void> {
	const screen = new tui.TuiAltScreen(new tui.ProcessTerminal());
	const closed = Promise.withResolvers<void>();
	const board = createBoard({
		source,
		tui,
		runId,
		theme: themeFor(process.stdout),
		commandPrefix: "piw",
		rows: () => screen.terminal.rows,
		requestRender: () => screen.requestRender(),
		onClose: closed.resolve,
	});
	signal.addEventListener("abort", () => closed.resolve());
	screen.addChild(board);
	screen.setFocus(board);
	screen.start();
	if (!signal.aborted) await closed.promise;
	board.dispose();
	screen.stop({ preserveScreen: true });
}
