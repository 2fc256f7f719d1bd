import { readFileSync, writeFileSync } from "node:fs";

const PAGE = new URL("../../../../docs/performance.md", import.meta.url);

/** Replaces what stands between a benchmark's two markers. */
export function withFigures(page: string, name: string, figures: string): string {
	const [open, close] = [`<!-- ${name} -->`, `<!-- /${name} -->`];
	const [start, end] = [page.indexOf(open), page.indexOf(close)];
	if (start < 0 || end < start) throw new Error(`docs/performance.md needs ${open} and ${close}.`);
	return `${page.slice(0, start)}${open}\n\n${figures}\n\n${page.slice(end)}`;
}

export function writeFigures(name: string, figures: string): void {
	writeFileSync(PAGE, withFigures(readFileSync(PAGE, "utf8"), name, figures));
}
