import { formatCount } from "@piw/updates-core";
import { clamp, wrap } from "../style/layout.ts";
import { type BoardContext, distance, type Screen } from "./screen.ts";

export interface TextSpec extends Pick<Screen, "crumb" | "hints" | "hasSiblings"> {
	runId?: string;
	/** Lines that stay put above the text. */
	head?(): string[];
	/** Safe lines, not yet wrapped. */
	lines(): readonly string[];
}

/** A line of the text, and a row of that line once wrapped. */
type Place = [line: number, row: number];

/** Scrolling text. Only the lines on show are wrapped, so its length does not matter. */
export function textScreen(board: BoardContext, spec: TextSpec): Screen {
	let top: Place = [0, 0];
	let size = { width: 80, page: 10 };
	/** After End, the view stays at the end as the text grows. */
	let following = false;
	const wrapped = new Map<string, string[]>();

	const rowsOf = (lines: readonly string[], line: number): string[] => {
		const text = lines[line] ?? "";
		if (wrapped.size > 500) wrapped.clear();
		const rows = wrapped.get(text) ?? wrap(text, size.width, board.tui);
		wrapped.set(text, rows);
		return rows;
	};
	const step = (lines: readonly string[], [line, from]: Place, by: number): Place => {
		let row = from + by;
		while (row < 0 && line > 0) row += rowsOf(lines, --line).length;
		while (line < lines.length && row >= rowsOf(lines, line).length)
			row -= rowsOf(lines, line++).length;
		return [line, Math.max(0, row)];
	};
	const settle = (lines: readonly string[], place: Place): Place => {
		const end = step(lines, [lines.length, 0], -size.page);
		const past = place[0] > end[0] || (place[0] === end[0] && place[1] > end[1]);
		return following || past ? end : step(lines, place, 0);
	};

	return {
		crumb: spec.crumb,
		hints: spec.hints,
		hasSiblings: spec.hasSiblings,
		runId: () => spec.runId,
		move(motion) {
			const lines = spec.lines();
			const by = distance(motion, size.page);
			following = motion === "end";
			top = settle(lines, Number.isFinite(by) ? step(lines, top, by) : [0, 0]);
		},
		draw(width, height) {
			const headLines = (spec.head?.() ?? []).slice(0, Math.max(0, height - 4));
			const head = headLines.length > 0 ? [...headLines, ""] : [];
			if (width !== size.width) wrapped.clear();
			size = { width, page: Math.max(1, height - head.length) };
			const lines = spec.lines();
			top = settle(lines, top);
			const rows: string[] = [];
			let line = top[0];
			for (; line < lines.length && rows.length < size.page; line++) {
				const skip = line === top[0] ? top[1] : 0;
				rows.push(...rowsOf(lines, line).slice(skip, skip + size.page - rows.length));
			}
			const first = clamp(top[0] + 1, 0, lines.length);
			const position = `${formatCount(first)}–${formatCount(line)}/${formatCount(lines.length)}`;
			return { lines: [...head, ...rows], position };
		},
	};
}
