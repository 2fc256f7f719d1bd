import * as tui from "@earendil-works/pi-tui";
import type { CommandResult, Host } from "@piw/host";
import { boardActions, type Caller } from "@piw/host/internal";
import { createBoard } from "@piw/views";
import { createAlerts } from "@piw/views/internal";
import { themeFor } from "./terminal.ts";

const ALERT_MS = 1000;

/** Waits until a supervisor has the run that a command set going, and gives any failure of that. */
async function handedOver(result: CommandResult): Promise<CommandResult> {
	const outcome = await result.handle?.done;
	return outcome?.error ? outcome : result;
}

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
	const pending: Promise<unknown>[] = [];
	const actions = boardActions((invocation) => {
		const work = host.execute(invocation, inBoard).then(handedOver);
		pending.push(work);
		return work;
	}, host.operations(inBoard));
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
	await Promise.allSettled(pending);
	for (const text of asides) caller.log?.(text);
}
