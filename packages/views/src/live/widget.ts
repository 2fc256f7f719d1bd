import type { RunView } from "@piw/engine";
import { clamp, type TuiKit } from "../style/layout.ts";
import { styleOf, type Theme } from "../style/theme.ts";
import { drawPanes, type Panes } from "./panes.ts";

export interface WidgetOptions {
	tui: TuiKit;
	/** Names the scroll keys when rows are hidden, such as `shift+↑/↓`. */
	scrollHint?: string;
	/** Default: the system clock. */
	now?(): number;
}

/** The compact display above Pi's editor. It holds no timer: each render reads the clock. */
export interface Widget {
	/** Replaces the runs on show. The scroll position is kept while they are the same runs. */
	show(views: readonly RunView[]): void;
	/** Moves by up to three rows. Every step and track can be reached. */
	scroll(direction: "up" | "down"): void;
	/** At most ten lines, none wider than `width`. */
	render(width: number, theme?: Theme): string[];
}

const MAX_LINES = 10;

export function createWidget({ tui, scrollHint, now = Date.now }: WidgetOptions): Widget {
	let shown: readonly RunView[] = [];
	let offset = 0;
	// Pi renders on every keystroke and every streamed token, far more often than anything changes.
	let cached: { key: string; theme?: Theme; lines: string[] } | undefined;

	const draw = (width: number, theme?: Theme): Panes => {
		const style = styleOf({ theme, commandPrefix: "/workflow", now: now() });
		return drawPanes(shown, style, { width, height: MAX_LINES, tui, offset, scrollHint });
	};
	const ids = (views: readonly RunView[]): string => views.map((view) => view.runId).join();

	return {
		show(views) {
			if (ids(views) !== ids(shown)) offset = 0;
			shown = views;
			cached = undefined;
		},
		scroll(direction) {
			const { min, max, step } = draw(80).scroll;
			const from = clamp(offset, min, max);
			const to = clamp(from + (direction === "up" ? -step : step), min, max);
			// Stopping at zero on the way past lets the steps follow the active one again.
			offset = from * to < 0 ? 0 : to;
		},
		render(width, theme) {
			const key = [width, offset, Math.floor(now() / 1000), theme?.fg("accent", "_")].join();
			if (cached?.key !== key || cached.theme !== theme) {
				cached = { key, theme, lines: draw(width, theme).lines };
			}
			return [...cached.lines];
		},
	};
}
