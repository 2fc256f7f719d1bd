// What piw's own packages share. It may change in any release.

export type { BoardActions } from "./board/actions.ts";
export { createAlerts, renderNotice } from "./live/alerts.ts";
export { progressLine } from "./run/headline.ts";
export { taskTitle } from "./run/tasks.ts";
export { nameSome, plural } from "./style/figures.ts";
export { columns } from "./style/layout.ts";
export { type CommandPrefix, paintDiff, type TextOptions } from "./style/theme.ts";
export { asWord, safeJson } from "./style/untrusted.ts";
export { type Compared, type Comparison, renderComparison, type Side } from "./text/comparison.ts";
export { renderResultPage } from "./text/digest.ts";
export type { Preview } from "./text/preview.ts";
export { questionTitle, renderAsked } from "./text/questions.ts";
export {
	hostingNotice,
	renderResource,
	renderResources,
	renderSchedule,
	renderSchedules,
} from "./text/resources.ts";
export { renderProjects, runsAndSpend } from "./text/runs.ts";
export { createTranscriptPrinter } from "./text/transcript.ts";
