import type { RunSource } from "../run/source.ts";
import { fit, type TuiKit, table } from "../style/layout.ts";
import { type CommandPrefix, styleOf, type Theme } from "../style/theme.ts";
import { safeLine } from "../style/untrusted.ts";
import { runsScreen } from "./levels.ts";
import { createReader } from "./reader.ts";
import { progressScreen, statusScreen, traceScreen } from "./run-views.ts";
import type { BoardContext, Drawing, Motion, Screen } from "./screen.ts";
import { textScreen } from "./text-screen.ts";

export interface BoardOptions {
	source: RunSource;
	tui: TuiKit;
	theme?: Theme;
	commandPrefix?: CommandPrefix;
	/** Opens on this run's stages. It must be a whole id. */
	runId?: string;
	/** Text that takes the place of the key hints, read at each render. */
	notice?(): string | undefined;
	/** The terminal's height, read at each render. */
	rows(): number;
	requestRender(): void;
	/** The person closed the board. Its timer has stopped already. */
	onClose(): void;
	/** Default: the system clock. */
	now?(): number;
}

/** A read-only pi-tui component that fills the screen. It refreshes each second until disposed. */
export interface Board {
	render(width: number): string[];
	handleInput(data: string): void;
	invalidate(): void;
	dispose(): void;
	/** Asks pi-tui for the paging keys, which it would otherwise keep. */
	readonly capturesViewportInput: true;
}

const TICK_MS = 1000;
const MOTIONS = new Set(["up", "down", "pageUp", "pageDown", "home", "end"]);
const ALIASES: Record<string, string> = {
	k: "up",
	j: "down",
	p: "[",
	n: "]",
	space: "pageDown",
	"shift+?": "?",
	"ctrl+c": "q",
};
const RUN_VIEWS: Record<string, typeof traceScreen> = {
	g: progressScreen,
	t: traceScreen,
	s: statusScreen,
};

const KEYS = [
	["Enter, →", "Open the row under the cursor"],
	["b, Esc, ←", "Go back"],
	["↑ ↓, k j", "Move, or scroll"],
	["PgUp PgDn, Home End", "Move by a page, or to either end"],
	["[ ], p n", "Previous or next run, stage or task"],
	["← →", "In a task: switch between output and prompt"],
	["f", "Next failure in the list"],
	["g", "The run's progress tracks"],
	["t", "The run's trace"],
	["s", "The run's status, with its result or question"],
	["r", "Refresh now"],
	["q", "Close"],
];

export function createBoard(options: BoardOptions): Board {
	const { tui, theme, commandPrefix, now = Date.now } = options;
	const reader = createReader(options.source);
	const board: BoardContext = {
		reader,
		tui,
		style: () => styleOf({ theme, commandPrefix, now: now() }),
		taskTab: "output",
	};
	const root = runsScreen(board, options.runId);
	const stack: Screen[] = [root];
	const help = textScreen(board, { crumb: "Keys", hints: ["b back"], lines: () => table(KEYS) });
	const top = (): Screen => stack.at(-1) ?? root;
	/** Why the last key failed. A run may be pruned, or the store unreadable, at any moment. */
	let problem: string | undefined;
	/** The open view of a whole run, which the next one replaces. */
	let runView: Screen | undefined;

	const guarded = (action: () => void): void => {
		try {
			action();
		} catch (error) {
			problem = safeLine(error instanceof Error ? error.message : String(error));
		}
	};
	const push = (screen: Screen | undefined): void => {
		if (screen) stack.push(screen);
	};
	const timer = setInterval(() => {
		guarded(() => reader.refresh(false));
		options.requestRender();
	}, TICK_MS).unref();
	const dispose = (): void => clearInterval(timer);
	const close = (): void => {
		dispose();
		options.onClose();
	};

	const sibling = (motion: Motion): void => {
		const parent = stack.at(-2);
		if (!parent) root.move(motion);
		if (!parent || !top().hasSiblings) return;
		parent.move(motion);
		stack[stack.length - 1] = parent.open?.() ?? top();
	};
	const showRunView = (create: typeof traceScreen): void => {
		const runId = top().runId();
		if (!runId) return;
		const screen = create(board, runId);
		if (runView && stack.includes(runView)) stack.length = stack.indexOf(runView);
		runView = screen;
		push(screen);
	};
	const press = (key: string): void => {
		const view = RUN_VIEWS[key];
		if (top().press?.(key)) return;
		if (MOTIONS.has(key)) top().move(key as Motion);
		else if (key === "enter" || key === "right") push(top().open?.());
		else if (key === "q" || (key === "escape" && stack.length === 1)) close();
		else if (key === "b" || key === "escape" || key === "left")
			stack.length = Math.max(1, stack.length - 1);
		else if (key === "[" || key === "]") sibling(key === "[" ? "up" : "down");
		else if (key === "r") reader.refresh(true);
		else if (key === "?" && top() !== help) push(help);
		else if (view) showRunView(view);
	};

	const titleBar = (position: string, width: number): string => {
		const style = board.style();
		const crumbs = stack.map((screen, at) =>
			at === stack.length - 1 ? style.theme.bold(screen.crumb) : screen.crumb,
		);
		const room = width - position.length - 2;
		while (crumbs.length > 1 && tui.visibleWidth(crumbs.join(" › ")) > room) crumbs.shift();
		const path = fit(crumbs.join(style.theme.fg("muted", " › ")), room, tui);
		const gap = " ".repeat(Math.max(1, width - tui.visibleWidth(path) - position.length));
		return path + gap + style.theme.fg("muted", position);
	};
	const hintBar = (width: number): string => {
		const notice = options.notice?.();
		if (notice) return board.style().theme.fg("warning", notice);
		const hints = [...top().hints, "? keys", "q close"];
		while (hints.length > 2 && hints.join("  ").length > width) hints.splice(-3, 1);
		return board.style().theme.fg("muted", hints.join("  "));
	};

	if (options.runId)
		guarded(() => push(root.runId() === options.runId ? root.open?.() : undefined));

	return {
		capturesViewportInput: true,
		dispose,
		invalidate: () => reader.refresh(true),
		handleInput(data) {
			const key = tui.parseKey(data) ?? data;
			problem = undefined;
			guarded(() => press(ALIASES[key] ?? key));
			options.requestRender();
		},
		render(width) {
			const { theme: colours } = board.style();
			const rows = Math.max(1, options.rows());
			const height = Math.max(1, rows - 3);
			let drawing: Drawing = { lines: [], position: "" };
			const keyProblem = problem;
			guarded(() => {
				drawing = top().draw(width, height);
			});
			const footer = problem ? colours.fg("error", `Cannot read: ${problem}`) : hintBar(width);
			problem = keyProblem;
			const body = Array.from({ length: height }, (_, row) => drawing.lines[row] ?? "");
			const lines = [
				titleBar(drawing.position, width),
				colours.fg("muted", "─".repeat(Math.max(0, width))),
				...body,
				footer,
			];
			return lines.slice(0, rows).map((line) => fit(line, width, tui));
		},
	};
}
