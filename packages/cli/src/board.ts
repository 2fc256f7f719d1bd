import * as tui from "@earendil-works/pi-tui";
import type { Host } from "@piw/host";
import { boardActions, type Caller } from "@piw/host/internal";
import { createBoard } from "@piw/views";
import { createAlerts } from "@piw/views/internal";
import { themeFor } from "./terminal.ts";

const ALERT_MS = 1000;

/** Resolves when the person closes the board, or `signal` aborts. */
export async function showBoard(
	host: Host,
	caller: Caller,
	runId: string | undefined,
	signal: AbortSignal,
): Promise<void> {
	const screen = new tui.TuiAltScreen(new tui.ProcessTerminal());
	const closed = Promise.withResolvers<void>();
	const source = host.engine.runs;
	const asides: string[] = [];
	// A run that a key sets going must outlive the board, and nothing may print or ask beneath it.
	const inBoard: Caller = {
		by: caller.by,
		hasShell: true,
		handsOver: true,
		log: (text) => asides.push(text),
	};
	const actions = boardActions((each) => host.execute(each, inBoard), host.operations(inBoard));
	const alert = createAlerts(source, (codes) => process.stdout.write(codes));
	const alerts = setInterval(() => {
		try {
			alert();
		} catch {
			// The board itself says that the store cannot be read.
		}
	}, ALERT_MS);
	const board = createBoard({
		source,
		actions,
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
	clearInterval(alerts);
	board.dispose();
	screen.stop({ preserveScreen: true });
	inBoard.log = caller.log;
	for (const text of asides) caller.log?.(text);
}
