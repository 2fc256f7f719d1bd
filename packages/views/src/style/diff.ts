import type { Theme } from "./theme.ts";

/** Colours one safe line of a diff. */
export function paintDiff(line: string, theme: Theme): string {
	if (/^(diff --git |--- |\+\+\+ )/.test(line)) return theme.bold(line);
	if (line.startsWith("@@")) return theme.fg("accent", line);
	if (line.startsWith("+")) return theme.fg("success", line);
	return line.startsWith("-") ? theme.fg("error", line) : line;
}
