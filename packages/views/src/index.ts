export { type Board, createBoard } from "./board/board.ts";
export {
	createProgressPrinter,
	type ProgressPrinter,
} from "./live/progress-printer.ts";
export { createWidget, type Widget } from "./live/widget.ts";
export { renderMermaid } from "./mermaid.ts";
export { renderReport } from "./report/report.ts";
export { type NextStep, nextSteps } from "./run/next-steps.ts";
export type { RunSource } from "./source.ts";
export {
	ansiTheme,
	type CommandPrefix,
	plainTheme,
	type TextOptions,
	type Theme,
	type Tone,
} from "./style/theme.ts";
export { safeLine, safeText } from "./style/untrusted.ts";
export { renderQuestion } from "./text/decision.ts";
export { renderDigest } from "./text/digest.ts";
export { renderInspection } from "./text/inspect.ts";
export { type Preview, renderPreview } from "./text/preview.ts";
export { renderRuns } from "./text/runs.ts";
export { renderOpening, renderStatus } from "./text/status.ts";
