import { type TaskDetail, type TranscriptTurn, unstored } from "@piw/engine/internal";
import type { RunSource } from "../run/source.ts";
import { titleOfMessage } from "../run/transcript.ts";
import { indent, inPieces } from "../style/layout.ts";
import { safeLine } from "../style/untrusted.ts";
import { questionText } from "./answer.ts";
import type { BoardContext, Screen } from "./screen.ts";
import { type TextSpec, textScreen } from "./text-screen.ts";
import {
	type Block,
	blockLines,
	collectBlocks,
	type Look,
	spokenLines,
	textLines,
} from "./turn-blocks.ts";

/** A task's turns and its streaming reply. Each turn is read once. */
interface Feed {
	readonly turns: TranscriptTurn[];
	draft: string;
	/** Returns whether there is anything new. */
	poll(): boolean;
}

export function createFeed(board: BoardContext, runId: string, task: () => TaskDetail): Feed {
	const { source } = board.reader;
	let version: unknown;
	const feed: Feed = {
		turns: [],
		draft: "",
		poll() {
			const { turns } = feed;
			const { taskId, status } = task();
			const [count, shown] = [turns.length, feed.draft];
			const streamed = status === "running" ? source.draft(runId, task()) : "";
			const now = source.version();
			if (now !== version) {
				for (const turn of source.turns(runId, taskId, { after: turns.at(-1)?.id }))
					turns.push(turn);
			}
			version = now;
			feed.draft = unstored(streamed, turns);
			return turns.length > count || feed.draft !== shown;
		},
	};
	return feed;
}

/** The conversations that these turns continue, as far as their runs are still stored. */
function earlierTurns(source: RunSource, own: readonly TranscriptTurn[]): TranscriptTurn[] {
	const parts: TranscriptTurn[][] = [];
	for (let from = own[0]?.follows; from; from = parts.at(-1)?.[0]?.follows) {
		const { runId, taskId, attempt } = from;
		try {
			const turns = source.turns(runId, taskId).filter((turn) => turn.attempt <= attempt);
			const start = turns.findLastIndex(({ opening }) => opening);
			parts.push(turns.slice(Math.max(0, start)).map((turn) => ({ ...turn, attempt: 1 })));
		} catch {
			break;
		}
	}
	return parts.reverse().flat();
}

/** The conversation, with a cursor that opens and closes its parts. Each is laid out once. */
export function conversationScreen(
	board: BoardContext,
	frame: Omit<TextSpec, "lines">,
	feed: Feed,
	task: () => TaskDetail,
): Screen {
	const blocks: Block[] = [];
	const add = collectBlocks(blocks);
	const drawn = new WeakMap<Block, { key: string; lines: string[] }>();
	/** The blocks that differ from `areAllOpen`. */
	const toggled = new Set<number>();
	let areAllOpen = false;
	let added = 0;
	let width = 78;
	/** The line on which each block starts, and then the line after the last. */
	let starts: number[] = [];
	let stored = { key: "", lines: [] as string[] };

	function storedLines(): string[] {
		const { theme } = board.style();
		const { status, question } = task();
		const atRest = status === "completed" ? "final" : "lost";
		const latest = status === "running" || question ? "running" : atRest;
		const style = `${width} ${theme.fg("accent", "_")}`;
		const key = `${style} ${latest} ${feed.turns.length}`;
		if (key === stored.key) return stored.lines;
		const earlier = added === 0 ? earlierTurns(board.reader.source, feed.turns) : [];
		for (const turn of [...earlier, ...feed.turns.slice(added)]) add(turn);
		added = feed.turns.length;
		const lastReply = blocks.findLastIndex((block) => "entry" in block && block.entry.title !== "");
		const lines: string[] = [];
		starts = blocks.map((block, at) => {
			const isOpen = toggled.has(at) !== areAllOpen;
			const pending: Look["pending"] = at > lastReply ? latest : "lost";
			const own = `${style} ${isOpen} ${pending}`;
			let known = drawn.get(block);
			if (known?.key !== own) {
				const look = { theme, tui: board.tui, width, isOpen, pending };
				known = { key: own, lines: inPieces(blockLines(block, look)).slice(at === 0 ? 1 : 0) };
				drawn.set(block, known);
			}
			const start = lines.length;
			for (const line of known.lines) lines.push(line);
			return start;
		});
		starts.push(lines.length);
		stored = { key, lines };
		return lines;
	}

	function liveLines(): string[] {
		const { theme } = board.style();
		const { question, unheard = [], error, status } = task();
		const writing = indent(textLines(feed.draft, theme));
		return [
			...(writing.length > 0 ? ["", theme.bold(theme.fg("accent", "Writing")), ...writing] : []),
			...(question ? spokenLines("Question", questionText(question), theme) : []),
			...unheard.flatMap(({ by, text }) =>
				spokenLines(`${titleOfMessage(by)}, not delivered yet`, text, theme),
			),
			...(error && status === "failed" ? ["", theme.fg("error", safeLine(error.message))] : []),
		];
	}

	const screen = textScreen(board, {
		...frame,
		hasCursor: true,
		lines(columns) {
			width = columns;
			const [past, live] = [storedLines(), liveLines()];
			if (past.length === 0) return live.length > 0 ? live.slice(1) : ["It has not begun yet."];
			return live.length > 0 ? past.concat(live) : past;
		},
	});

	return {
		...screen,
		press(key) {
			if (key !== "enter" && key !== "e") return false;
			const under = starts.findLastIndex((start) => start <= screen.cursorLine());
			if (key === "e") {
				areAllOpen = !areAllOpen;
				toggled.clear();
			} else if (!toggled.delete(under) && under < blocks.length) {
				toggled.add(under);
			}
			stored.key = "";
			const lines = storedLines();
			const first = starts[under] ?? 0;
			if (under >= blocks.length || (key === "e" && screen.isFollowing())) screen.move("end");
			else screen.reveal(first + Number(lines[first] === ""), (starts[under + 1] ?? 0) - 1);
			return true;
		},
	};
}
