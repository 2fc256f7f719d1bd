import type { ResourceView } from "@piw/controllers/internal";
import { table, wrap } from "../style/layout.ts";
import { safeLine, safeLines } from "../style/untrusted.ts";
import {
	hostingNotice,
	noResources,
	renderResource,
	resourceCells,
	resourceLines,
} from "../text/resources.ts";
import type { BoardActions } from "./actions.ts";
import { createFetcher, type Fetched } from "./fetched.ts";
import { stagesScreen } from "./levels.ts";
import { listScreen } from "./list-screen.ts";
import type { BoardContext, Screen } from "./screen.ts";
import { textScreen } from "./text-screen.ts";

const HEADINGS = ["Controller", "Key", "State", "Conditions"];
const DETAIL_ROWS = 8;
/** A host can die with no commit. */
const STALE_MS = 5000;

/** Reads again after each refresh of the board. */
function watch<T>(board: BoardContext, load: () => Promise<T>): () => Fetched<T> {
	const fetch = createFetcher<T>(board.redraw);
	const age = (): number => Math.floor(board.style().now / STALE_MS);
	return () => fetch(`${board.reader.epoch()} ${age()}`, load);
}

function latestRun(resource: ResourceView | undefined): string | undefined {
	const run = resource?.currentRun ?? resource?.lastRun;
	return run?.pruned ? undefined : run?.runId;
}

function resourceScreen(board: BoardContext, actions: BoardActions, listed: ResourceView): Screen {
	const { controller, key } = listed.metadata;
	const read = watch(board, () => actions.resource(controller, key));
	const runId = (): string | undefined => latestRun(read().value);
	const text = textScreen(board, {
		crumb: safeLine(`${controller} ${key}`, 60),
		hints: ["↑↓ scroll", "b back", "[ ] resource"],
		hasSiblings: true,
		lines() {
			const { value, problem = "Reading…" } = read();
			return value ? renderResource(value, board.style()).split("\n") : safeLines(problem);
		},
	});
	return {
		...text,
		runId,
		draw: (width, height) => ({
			...text.draw(width, height),
			hints: runId() ? ["enter latest run"] : [],
		}),
		open() {
			const run = runId();
			return run ? { ...stagesScreen(board, run), hasSiblings: false } : undefined;
		},
	};
}

/** The project's resources, schedules among them, with their conditions. */
export function resourcesScreen(board: BoardContext, actions: BoardActions): Screen {
	const { tui } = board;
	const read = watch(board, actions.resources);
	return listScreen(board, {
		crumb: "Controllers",
		hints: ["↑↓ move", "enter open", "b back", "f next failure"],
		runId: latestRun,
		items: () => read().value?.resources ?? [],
		id: ({ metadata }) => metadata.uid,
		head(width) {
			const { resources = [], host = null } = read().value ?? {};
			const notice = resources.length > 0 && hostingNotice(host, board.style());
			return notice ? wrap(notice, width, tui) : [];
		},
		hasHeadings: true,
		rows(resources, width) {
			const style = board.style();
			const headings = HEADINGS.map((heading) => style.theme.fg("muted", heading));
			const rows = resources.map((resource) => resourceCells(resource, style));
			const name = Math.max(14, Math.floor(width / 5));
			return table([headings, ...rows], { tui, maxWidths: { 0: name, 1: name } });
		},
		detail: {
			height: () => DETAIL_ROWS,
			lines: (resource, width) =>
				resourceLines(resource, board.style()).flatMap((line) => wrap(line, width, tui)),
		},
		get empty() {
			const { value, problem = "Reading…" } = read();
			return value ? noResources(board.style()) : safeLine(problem);
		},
		open: (resource) => resourceScreen(board, actions, resource),
		isTrouble: ({ error, lastRun }) =>
			error !== undefined || ["failed", "timed_out", "blocked"].includes(lastRun?.status ?? ""),
	});
}
