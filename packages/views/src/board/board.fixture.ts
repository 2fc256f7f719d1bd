import * as tui from "@earendil-works/pi-tui";
import type { RunView } from "@piw/engine";
import type { WorkflowUpdateRecord } from "@piw/updates-core";
import { onTestFinished, vi } from "vitest";
import { ansiTheme, createBoard } from "../index.ts";
import { NOW, sourceOf } from "../runs.fixture.ts";
import { headlessTerminal } from "../terminal.fixture.ts";
import type { BoardOptions } from "./board.ts";

export const KEYS: Record<string, string> = {
	enter: "\r",
	esc: "\x1b",
	up: "\x1b[A",
	down: "\x1b[B",
	right: "\x1b[C",
	left: "\x1b[D",
	home: "\x1b[1~",
	end: "\x1b[4~",
	pageDown: "\x1b[6~",
};

/** The board under pi-tui, in a terminal emulator. */
export function openBoard(
	views: RunView[],
	options: Partial<BoardOptions> = {},
	histories: WorkflowUpdateRecord[] = [],
) {
	const terminal = headlessTerminal(80, 20);
	const host = new tui.TuiAltScreen(terminal);
	const { source, state } = sourceOf(views, histories);
	const onClose = vi.fn();
	const board = createBoard({
		source,
		tui,
		theme: ansiTheme,
		now: () => NOW,
		rows: () => terminal.rows,
		requestRender: () => host.requestRender(),
		onClose,
		...options,
	});
	host.addChild(board);
	host.setFocus(board);
	host.start();
	onTestFinished(() => {
		board.dispose();
		host.stop();
	});
	const press = (...keys: string[]) => {
		for (const key of keys) terminal.type(KEYS[key] ?? key);
		host.renderNow();
		return terminal.screen();
	};
	return { board, press, terminal, state, onClose };
}
