import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { RunReader } from "@piw/engine/internal";
import type { BoardOverlay } from "./pi/board-overlay.ts";
import type { Output } from "./pi/output.ts";
import { isOpenDecision } from "./runs/decision-dialog.ts";
import type { Execute } from "./runs/launch.ts";

interface CommandParts {
	ctx: ExtensionContext;
	runs: RunReader;
	conversationId: string;
	board: BoardOverlay;
	output: Output;
	execute: Execute;
	askDecision(runId: string): Promise<void>;
	askAgain(runId: string): Promise<void>;
	/** Resolves once the conversation has no run going, and no turn of ours taken or waiting. */
	whenQuiet(): Promise<void>;
}

const LINE_BATCH_MS = 100;
const OPEN = ["waiting", "running", "blocked", "paused", "interrupted"] as const;

/** Lines that come together make one entry of the transcript. */
async function printLines(output: Output, lines: AsyncIterable<string>): Promise<void> {
	const batch: string[] = [];
	let timer: NodeJS.Timeout | undefined;
	const flush = (): void => {
		clearTimeout(timer);
		timer = undefined;
		output.print({ text: batch.splice(0).join("\n") });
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

/** The run whose decision or questions `answer` or `answer <run>`, with no answer after it, asks to see again. */
function runToReopen(runs: RunReader, conversationId: string, line: string): string | undefined {
	const match = /^answer(?:\s+(last|workflow_\w*))?$/.exec(line.trim());
	if (!match) return undefined;
	const runIds = match[1]
		? [runs.resolve(match[1])]
		: runs
				.list({ conversationId, statuses: OPEN })
				.flatMap((run) => (run.relation === "nested" ? [] : run.runId));
	return runIds.find(
		(runId) => runs.questions(runId).length > 0 || isOpenDecision(runs.view(runId)),
	);
}

/** Carries out what follows `/workflow`. Without a UI it stays until the run stops. */
export async function runCommand(
	{
		ctx,
		runs,
		conversationId,
		board,
		output,
		execute,
		askDecision,
		askAgain,
		whenQuiet,
	}: CommandParts,
	line: string,
): Promise<void> {
	const { hasUI, mode } = ctx;
	const asking = hasUI && runToReopen(runs, conversationId, line);
	if (asking) {
		if (runs.questions(asking).length > 0) return output.guard(() => askAgain(asking));
		output.printStatus(asking);
		return output.guard(() => askDecision(asking));
	}

	let result = await execute(line, "person");
	if (output.closed.aborted) return;
	if (result.board && mode === "tui") return board.show(result.board.runId);
	if (result.lines) {
		await printLines(output, result.lines);
	} else if (result.handle && !(hasUI && result.launched)) {
		output.print({ text: result.text, isAside: true });
		result = { ...(await result.handle.done), launched: false };
		output.printResult(result);
	} else {
		output.printResult(result);
	}
	if (hasUI) return;
	await whenQuiet();
	if (result.exitCode !== 0) process.exitCode = result.exitCode;
}
