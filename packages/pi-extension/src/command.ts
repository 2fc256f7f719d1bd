import { askDecision, isOpenDecision } from "./decision-dialog.ts";
import type { Session } from "./session.ts";

const LINE_BATCH_MS = 100;

/** Lines that come together make one entry of the transcript. */
async function printLines(session: Session, lines: AsyncIterable<string>): Promise<void> {
	const batch: string[] = [];
	let timer: NodeJS.Timeout | undefined;
	const flush = (): void => {
		clearTimeout(timer);
		timer = undefined;
		session.print({ text: batch.splice(0).join("\n") });
	};
	try {
		for await (const line of lines) {
			batch.push(line);
			timer ??= setTimeout(flush, LINE_BATCH_MS);
		}
	} finally {
		flush();
	}
}

/** The open decision that `answer` or `answer <run>`, with no answer after it, asks to see again. */
function decisionToReopen({ project, conversationId }: Session, line: string): string | undefined {
	const match = /^answer(?:\s+(last|workflow_\w*))?$/.exec(line.trim());
	if (!match) return undefined;
	const { runs } = project.host.engine;
	const runId = match[1]
		? runs.resolve(match[1])
		: runs.list({ conversationId, statuses: ["waiting"], limit: 1 })[0]?.runId;
	return runId && isOpenDecision(runs.view(runId)) ? runId : undefined;
}

/** Carries out what follows `/workflow`. Without a UI it stays until the run stops. */
export async function runCommand(session: Session, line: string): Promise<void> {
	const { hasUI, mode } = session.inPi.ctx;
	const decision = hasUI && decisionToReopen(session, line);
	if (decision) {
		session.printStatus(decision);
		return session.guard(() => askDecision(session, decision));
	}

	let result = await session.execute(line, "person");
	if (session.closed.aborted) return;
	if (result.board && mode === "tui") return session.board.show(result.board.runId);
	if (result.lines) {
		await printLines(session, result.lines);
	} else if (result.handle && !(hasUI && result.launched)) {
		session.print({ text: result.text, isAside: true });
		result = { ...(await result.handle.done), launched: false };
		session.printResult(result);
	} else {
		session.printResult(result);
	}
	if (hasUI) return;
	await session.whenQuiet();
	if (result.exitCode !== 0) process.exitCode = result.exitCode;
}
