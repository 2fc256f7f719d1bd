import { safeLine, withoutColour } from "./untrusted.ts";

/**
 * The functions of `@earendil-works/pi-tui` that drawing needs; the module itself fits. Callers
 * pass it in, so that plain text never loads it and a Pi extension uses its host's copy.
 */
export interface TuiKit {
	visibleWidth(text: string): number;
	truncateToWidth(text: string, width: number, ellipsis?: string): string;
	wrapTextWithAnsi(text: string, width: number): string[];
	parseKey(data: string): string | undefined;
	Input: new () => {
		focused: boolean;
		getValue(): string;
		setValue(value: string): void;
		handleInput(data: string): void;
		render(width: number): string[];
	};
}

/** Never returns more than `width` columns. An over-wide line would crash Pi. */
export function fit(line: string, width: number, tui: TuiKit): string {
	if (width < 1) return "";
	if (tui.visibleWidth(line) <= width) return line;
	const cut = tui.truncateToWidth(line, width, "…");
	if (tui.visibleWidth(cut) > width) return "…";
	return line.includes("\x1b") ? cut : cut.replaceAll("\x1b[0m", "");
}

/** Wraps one line, keeping its indent on each row. */
export function wrap(line: string, width: number, tui: TuiKit): string[] {
	if (width < 2 || tui.visibleWidth(line) <= width) return [line];
	const text = line.trimStart();
	const margin = Math.min(line.length - text.length, width >> 1);
	return indent(tui.wrapTextWithAnsi(text, width - margin), margin);
}

/** Well above a piece, even one of astral characters, so that no piece is broken again. */
const MAX_LINE_CHARS = 5_000;
// biome-ignore lint/suspicious/noControlCharactersInRegex: a colour code must stay whole.
const PIECE = /(?:\x1b\[[0-9;:]*m|.){1,2000}/gsu;

/** Breaks huge lines up, so that showing part of one costs no more than showing a short one. */
export function inPieces(lines: readonly string[]): readonly string[] {
	const isHuge = (line: string): boolean => line.length > MAX_LINE_CHARS;
	if (!lines.some(isHuge)) return lines;
	return lines.flatMap((line) => (isHuge(line) && line.match(PIECE)) || line);
}

interface TableLayout {
	/** Columns that align to the right. */
	right?: number[];
	/** Without it, cells are measured by length, which suits all but wide characters. */
	tui?: TuiKit;
	/** Cuts the cells of a column to this width. Needs `tui`. */
	maxWidths?: Record<number, number>;
}

/** Aligns cells in columns two spaces apart. A column with nothing in it takes no room. */
export function table(rows: string[][], layout: TableLayout = {}): string[] {
	const { tui, right = [], maxWidths = {} } = layout;
	const measure = (cell: string): number =>
		tui ? tui.visibleWidth(cell) : withoutColour(cell).length;
	const widths: number[] = [];
	const cells = rows.map((row) =>
		row.map((cell, column) => {
			const limit = maxWidths[column];
			const text = tui && limit !== undefined ? fit(cell, limit, tui) : cell;
			widths[column] = Math.max(widths[column] ?? 0, measure(text));
			return text;
		}),
	);
	return cells.map((row) =>
		row
			.flatMap((cell, column) => {
				if (!widths[column]) return [];
				const gap = " ".repeat(widths[column] - measure(cell));
				return right.includes(column) ? gap + cell : cell + gap;
			})
			.join("  ")
			.trimEnd(),
	);
}

/** A table of untrusted text. */
export function columns(rows: readonly (readonly string[])[], margin = 0): string[] {
	return indent(table(rows.map((row) => row.map((cell) => safeLine(cell)))), margin);
}

export function indent(lines: string[], by = 2): string[] {
	return lines.map((line) => line && " ".repeat(by) + line);
}

/** Joins the blocks that have lines, with a blank line between them. */
export function paragraphs(...blocks: string[][]): string[] {
	return blocks
		.filter((block) => block.length > 0)
		.flatMap((block, index) => (index === 0 ? block : ["", ...block]));
}

export function clamp(value: number, low: number, high: number): number {
	return Math.max(low, Math.min(value, high));
}
