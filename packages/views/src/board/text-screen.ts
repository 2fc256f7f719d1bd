import { formatCount } from "@piw/updates-core";
import { clamp, inPieces, wrap } from "../style/layout.ts";
import { type BoardContext, distance, type Screen } from "./screen.ts";

export interface TextSpec extends Pick<Screen, "crumb" | "hints" | "hasSiblings"> {
	runId?: string;
	/** Lines that stay put above the text. */
	head?(): string[];
	/** Safe lines, not yet wrapped to `width`. */
	lines(width: number): readonly string[];
	/** It has a cursor, which starts at the end. */
	hasCursor?: boolean;
}

interface TextScreen extends Screen {
	/** The line under the cursor. */
	cursorLine(): number;
	isFollowing(): boolean;
	/** Puts the cursor on a line, and shows as much as fits down to another. */
	reveal(first: number, last: number): void;
}

/** A line of the text, and a row of that line once wrapped. */
type Place = [line: number, row: number];

const isBefore = (a: Place, b: Place): boolean => (a[0] - b[0] || a[1] - b[1]) < 0;
const earlier = (a: Place, b: Place): Place => (isBefore(a, b) ? a : b);
const later = (a: Place, b: Place): Place => (isBefore(a, b) ? b : a);

/** Scrolling text. Only the lines on show are wrapped, so its length does not matter. */
export function textScreen(board: BoardContext, spec: TextSpec): TextScreen {
	const gutter = spec.hasCursor ? 2 : 0;
	let top: Place = [0, 0];
	let cursor: Place = [0, 0];
	let size = { width: 80, page: 10 };
	/** After End, the view stays at the end as the text grows. */
	let following = spec.hasCursor === true;
	let given: readonly string[] = [];
	let lines = given;
	const wrapped = new Map<string, string[]>();

	const read = (): void => {
		const fresh = spec.lines(size.width);
		if (fresh !== given) [given, lines] = [fresh, inPieces(fresh)];
	};
	const rowsOf = (line: number): string[] => {
		const text = lines[line] ?? "";
		if (wrapped.size > 500) wrapped.clear();
		const rows = wrapped.get(text) ?? wrap(text, size.width, board.tui);
		wrapped.set(text, rows);
		return rows;
	};
	const step = ([line, from]: Place, by: number): Place => {
		let row = from + by;
		while (row < 0 && line > 0) row += rowsOf(--line).length;
		while (line < lines.length && row >= rowsOf(line).length) row -= rowsOf(line++).length;
		return [line, Math.max(0, row)];
	};
	const fromEnd = (rows: number): Place => step([lines.length, 0], -rows);
	const settle = (): void => {
		const [lastTop, lastRow] = [fromEnd(size.page), fromEnd(1)];
		top = following ? lastTop : earlier(step(top, 0), lastTop);
		if (!spec.hasCursor) return;
		cursor = following ? lastRow : earlier(step(cursor, 0), lastRow);
		top = later(earlier(top, cursor), step(cursor, 1 - size.page));
	};

	return {
		crumb: spec.crumb,
		hints: spec.hints,
		hasSiblings: spec.hasSiblings,
		runId: () => spec.runId,
		cursorLine: () => cursor[0],
		isFollowing: () => following,
		reveal(first, last) {
			read();
			following = false;
			cursor = [first, 0];
			top = later(top, step([last + 1, 0], -size.page));
			settle();
		},
		move(motion) {
			read();
			settle();
			const by = distance(motion, size.page);
			const moved = (place: Place): Place => (Number.isFinite(by) ? step(place, by) : [0, 0]);
			if (!spec.hasCursor || Math.abs(by) > 1) top = moved(top);
			cursor = moved(cursor);
			following = motion === "end" || (gutter > 0 && by > 0 && !isBefore(cursor, fromEnd(1)));
			settle();
		},
		draw(fullWidth, height) {
			const headLines = (spec.head?.() ?? []).slice(0, Math.max(0, height - 4));
			const head = headLines.length > 0 ? [...headLines, ""] : [];
			const width = fullWidth - gutter;
			if (width !== size.width) wrapped.clear();
			size = { width, page: Math.max(1, height - head.length) };
			read();
			settle();
			const pointer = `${board.style().theme.fg("accent", "❯")} `;
			const margin = (line: number, row: number): string =>
				gutter && line === cursor[0] && row === cursor[1] ? pointer : " ".repeat(gutter);
			const rows: string[] = [];
			let line = top[0];
			for (; line < lines.length && rows.length < size.page; line++) {
				const skip = line === top[0] ? top[1] : 0;
				const shown = rowsOf(line).slice(skip, skip + size.page - rows.length);
				rows.push(...shown.map((text, at) => margin(line, skip + at) + text));
			}
			const first = clamp(top[0] + 1, 0, lines.length);
			const position = `${formatCount(first)}–${formatCount(line)}/${formatCount(lines.length)}`;
			return { lines: [...head, ...rows], position };
		},
	};
}
