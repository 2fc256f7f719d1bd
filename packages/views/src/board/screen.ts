import type { TaskView } from "@piw/engine/internal";
import type { TuiKit } from "../style/layout.ts";
import type { Style } from "../style/theme.ts";
import type { Changes } from "./changes.ts";
import type { Reader } from "./reader.ts";

export interface BoardContext {
	reader: Reader;
	tui: TuiKit;
	style(): Style;
	/** Which side of a task is on show. It is kept while moving between tasks. */
	taskTab: "conversation" | "output" | "prompt" | "changes";
	changes: Changes;
	/** Whether keys can act on a run. */
	canAct: boolean;
	/** For what arrives between two ticks. */
	redraw(): void;
}

/** What a key that acts on a run is aimed at. */
export interface Focus {
	groupId?: string;
	task?: TaskView;
}

export interface Drawing {
	lines: string[];
	/** Where the cursor or the view is, such as `3/40`. */
	position: string;
	/** Keys for what is on show now. They come before the screen's own. */
	hints?: string[];
}

export type Motion = "up" | "down" | "pageUp" | "pageDown" | "home" | "end";

/** One level of the board. */
export interface Screen {
	crumb: string;
	/** Keys worth naming, most useful first. */
	hints: string[];
	/** Its parent's neighbouring rows open screens like it. */
	hasSiblings?: boolean;
	/** The run that it shows, or that its cursor is on. */
	runId(): string | undefined;
	focus?(): Focus;
	/** Called several times a second. Returns whether there is something new to draw. */
	poll?(): boolean;
	draw(width: number, height: number): Drawing;
	move(motion: Motion): void;
	/** The screen behind the selected row. */
	open?(): Screen | undefined;
	/** Returns whether it took the key. */
	press?(key: string): boolean;
}

/** How many rows a motion covers, given the height of a page. */
export function distance(motion: Motion, page: number): number {
	const rows = { up: -1, down: 1, pageUp: -page, pageDown: page, home: -Infinity, end: Infinity };
	return rows[motion];
}
