import { formatCount } from "@piw/updates-core";
import { clamp, indent } from "../style/layout.ts";
import { type BoardContext, distance, type Focus, type Screen } from "./screen.ts";

interface ListSpec<T> extends Pick<Screen, "crumb" | "hints" | "hasSiblings"> {
	runId(selected: T | undefined): string | undefined;
	focus?(selected: T | undefined): Focus;
	hintsFor?(selected: T): string[];
	items(): readonly T[];
	/** The cursor stays on its item while rows come and go. */
	id(item: T): string;
	/** The item that the cursor starts on. Default: the first. */
	start?: string;
	/** Without a `start`, the row that the cursor keeps to until it is used. */
	restsAt?(items: readonly T[]): number;
	/** Lines above the list. */
	head?(width: number): string[];
	/** A line for each visible item. Any extra lines at the start are headings. */
	rows(visible: readonly T[], width: number): string[];
	/** Lines below the list, about the selected item. They get `height` rows, so that the list stays still. */
	detail?: { height(): number; lines(item: T, width: number): string[] };
	hasHeadings?: boolean;
	empty: string;
	open(item: T): Screen | undefined;
	/** What `f` finds. */
	isTrouble?(item: T): boolean;
}

const MIN_LIST_ROWS = 4;

/** A list with a cursor. Only the rows on show are formatted. */
export function listScreen<T>(board: BoardContext, spec: ListSpec<T>): Screen {
	let selectedId = spec.start;
	let restsAt = spec.start === undefined ? spec.restsAt : undefined;
	let index = 0;
	let top = 0;
	let page = 10;

	const select = (items: readonly T[], wanted: number): T | undefined => {
		index = clamp(wanted, 0, items.length - 1);
		const item = items[index];
		if (item !== undefined) selectedId = spec.id(item);
		return item;
	};
	const selected = (items = spec.items()): T | undefined => {
		if (restsAt) return select(items, restsAt(items));
		const here = items[index];
		if (here !== undefined && spec.id(here) === selectedId) return here;
		const found = items.findIndex((item) => spec.id(item) === selectedId);
		return select(items, found < 0 ? index : found);
	};

	return {
		crumb: spec.crumb,
		hints: spec.hints,
		hasSiblings: spec.hasSiblings,
		runId: () => spec.runId(selected()),
		focus: () => spec.focus?.(selected()) ?? {},
		move(motion) {
			selected();
			restsAt = undefined;
			select(spec.items(), index + distance(motion, page));
		},
		open() {
			const item = selected();
			restsAt = undefined;
			return item === undefined ? undefined : spec.open(item);
		},
		press(key) {
			const { isTrouble } = spec;
			if (key !== "f" || !isTrouble) return false;
			const items = spec.items();
			selected(items);
			restsAt = undefined;
			const later = items.findIndex((item, at) => at > index && isTrouble(item));
			const found = later < 0 ? items.findIndex(isTrouble) : later;
			if (found >= 0) select(items, found);
			return true;
		},
		draw(width, height) {
			const { theme } = board.style();
			const items = spec.items();
			const item = selected(items);
			// On a short screen the detail gives way first, then the head.
			const spare = Math.max(
				0,
				height - clamp(items.length, 1, MIN_LIST_ROWS) - Number(!!spec.hasHeadings),
			);
			const headLines = (spec.head?.(width) ?? []).slice(0, Math.max(0, spare - 1));
			const head = headLines.length > 0 ? [...headLines, ""] : [];
			if (item === undefined) return { lines: [...head, `  ${spec.empty}`], position: "" };

			const detailRoom = clamp(spare - head.length - 1, 0, spec.detail?.height() ?? 0);
			page = Math.max(
				1,
				height - head.length - Number(!!spec.hasHeadings) - (detailRoom && detailRoom + 1),
			);
			top = clamp(clamp(top, index - page + 1, index), 0, items.length - page);
			const visible = items.slice(top, top + page);
			const rows = spec.rows(visible, width - 2);
			const cursorRow = rows.length - visible.length + index - top;
			const list = rows.map(
				(row, at) => `${at === cursorRow ? theme.fg("accent", "❯") : " "} ${row}`,
			);
			const detail = detailRoom > 0 ? (spec.detail?.lines(item, width - 2) ?? []) : [];
			return {
				lines: [...head, ...list, "", ...indent(detail.slice(0, detailRoom))],
				hints: spec.hintsFor?.(item),
				position: `${formatCount(index + 1)}/${formatCount(items.length)}`,
			};
		},
	};
}
