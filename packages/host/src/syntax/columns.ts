import { safeLine } from "@piw/views";

/** Aligns rows of untrusted text. The last cell of a row may be any length. */
export function columns(rows: readonly (readonly string[])[], indent = ""): string[] {
	const cells = rows.map((row) => row.map((cell) => safeLine(cell, 400)));
	const widths: number[] = [];
	for (const row of cells) {
		for (const [index, cell] of row.slice(0, -1).entries()) {
			widths[index] = Math.max(widths[index] ?? 0, cell.length);
		}
	}
	const pad = (cell: string, index: number): string => cell.padEnd(widths[index] ?? 0);
	return cells.map((row) => (indent + row.map(pad).join("  ")).trimEnd());
}
