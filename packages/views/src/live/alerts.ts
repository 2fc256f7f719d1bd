import type { Notice } from "@piw/engine/internal";
import { dotted, formatUsd } from "../style/figures.ts";
import { safeLine } from "../style/untrusted.ts";

/** An event has its time a little before it is committed. */
const OVERLAP_MS = 10_000;

const VERBS: Partial<Record<Notice["event"], string>> = {
	question: "asks",
	waiting: "waits for an answer",
	timed_out: "timed out",
	blocked: "is blocked",
	paused: "is paused",
	interrupted: "was stopped",
	cancelled: "was cancelled",
};

/** One safe line, such as `review completed · $1.26`. */
export function renderNotice({ workflow, event, reason, question, usage }: Notice): string {
	const what = `${safeLine(workflow, 60)} ${VERBS[event] ?? event}`;
	const why = safeLine(question?.text ?? reason?.message ?? "", 200);
	return why ? `${what}: ${why}` : dotted(what, usage.costUsd > 0 && formatUsd(usage.costUsd));
}

/** A desktop notification in the terminal's own dialect, and the bell for those that have none. */
export function alertCodes(line: string, env: NodeJS.ProcessEnv): string {
	const text = line.replaceAll(";", ",");
	const isITerm = env.LC_TERMINAL === "iTerm2" || env.TERM_PROGRAM === "iTerm.app";
	let code = isITerm ? `\x1b]9;piw: ${text}\x07` : `\x1b]777;notify;piw;${text}\x07`;
	if (env.KITTY_WINDOW_ID || env.TERM === "xterm-kitty") code = `\x1b]99;;piw: ${text}\x07`;
	return `${env.TMUX ? `\x1bPtmux;\x1b${code}\x1b\\` : code}\x07`;
}

/** Gives a function to call now and then. It alerts the terminal once to each notice from now on. */
export function createAlerts(
	runs: { notices(since: number): Notice[] },
	write: (codes: string) => void,
	isWanted: (notice: Notice) => boolean = () => true,
	began: number = Date.now(),
): () => void {
	let checkedAt = began;
	let seen = new Set<string>();
	return () => {
		const since = Math.max(began, checkedAt - OVERLAP_MS);
		checkedAt = Date.now();
		const notices = runs.notices(since).filter(isWanted);
		// A run that a question blocks has had its alert for the question.
		const fresh = notices.filter(({ id, reason }) => !seen.has(id) && reason?.code !== "question");
		seen = new Set(notices.map(({ id }) => id));
		const latest = fresh.at(-1);
		if (!latest) return;
		const more = fresh.length > 1 ? ` (and ${fresh.length - 1} more)` : "";
		write(alertCodes(renderNotice(latest) + more, process.env));
	};
}
