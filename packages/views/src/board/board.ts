import type { RunSource } from "../run/source.ts";
import { fit, type TuiKit, table } from "../style/layout.ts";
import { type CommandPrefix, styleOf, type Theme } from "../style/theme.ts";
import { safeLine } from "../style/untrusted.ts";
import type { BoardActions } from "./actions.ts";
import { createChanges } from "./changes.ts";
import { createDialog } from "./dialog.ts";
import { runsScreen } from "./levels.ts";
import { createReader } from "./reader.ts";
import { resourcesScreen } from "./resources.ts";
import { progressScreen, statusScreen, traceScreen } from "./run-views.ts";
import type { BoardContext, Drawing, Motion, Screen } from "./screen.ts";
import { pressSteeringKey, STEERING_HELP } from "./steering-keys.ts";
import { textScreen } from "./text-screen.ts";

export interface BoardOptions {
	source: RunSource;
	tui: TuiKit;
	/** What the keys that act on a run do. Without it, the board only reads. */
	actions?: BoardActions;
	theme?: Theme;
	commandPrefix?: CommandPrefix;
	/** Opens on this run's stages. It must be a whole id. */
	runId?: string;
	/** Text to show under the title, read at each render. */
	notice?(): string | undefined;
	/** The terminal's height, read at each render. */
	rows(): number;
	requestRender(): void;
	/** The person closed the board. Its timer has stopped already. */
	onClose(): void;
	/** Default: the system clock. */
	now?(): number;
}

/** A pi-tui component that fills the screen. It keeps itself current until it is disposed. */
export interface Board {
	render(width: number): string[];
	handleInput(data: string): void;
	invalidate(): void;
	dispose(): void;
	/** Asks pi-tui for the paging keys, which it would otherwise keep. */
	readonly capturesViewportInput: true;
}

const TICK_MS = 1000;
/** For a conversation that is on show. */
const POLL_MS = 100;
const MOTIONS = new Set(["up", "down", "pageUp", "pageDown", "home", "end"]);
const ALIASES: Record<string, string> = {
	k: "up",
	j: "down",
	p: "[",
	n: "]",
	space: "pageDown",
	// As tmux, screen and the Linux console send them. pi-tui has no name for these.
	"\x1b[1~": "home",
	"\x1b[4~": "end",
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
	["← →", "In a task: switch between its tabs"],
	["Enter, e", "In a conversation: expand one part, or all"],
	["f", "Next failure in the list"],
	["g", "The run's progress tracks"],
	["t", "The run's trace"],
	["s", "The run's status, with its result or question"],
	["r", "Refresh now"],
	["q", "Close"],
];

const RESOURCES_HELP = ["c", "Controllers' resources, and schedules"];

export function createBoard(options: BoardOptions): Board {
	const { tui, theme, commandPrefix, now = Date.now } = options;
	const reader = createReader(options.source);
	const { actions } = options;
	let isOpen = true;
	const redraw = (): void => {
		if (isOpen) options.requestRender();
	};
	const finished = (runId: string): number =>
		reader.remember(`finished ${runId}`, (source) => source.summary(runId).counts.completed);
	const board: BoardContext = {
		reader,
		tui,
		style: () => styleOf({ theme, commandPrefix, now: now() }),
		taskTab: "conversation",
		changes: createChanges(actions, finished, redraw),
		canAct: actions !== undefined,
		redraw,
	};
	const dialog = createDialog(tui, (runId) => {
		reader.refresh(true);
		if (runId && actedFrom === top() && !dialog.prompt) guarded(() => goOnIn(runId));
		redraw();
	});
	let root = runsScreen(board, options.runId);
	const stack: Screen[] = [root];
	/** The screen of the last key that acted on a run. */
	let actedFrom: Screen | undefined;
	const keys = table([...KEYS, ...(actions ? [RESOURCES_HELP, ...STEERING_HELP] : [])]);
	const help = textScreen(board, { crumb: "Keys", hints: ["b back"], lines: () => keys });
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
	/** A follow-up or an answer at a checkpoint starts another run, and the board goes with it. */
	const goOnIn = (runId: string): void => {
		let shown = reader.source.summary(top().runId() ?? runId);
		while (shown.runId !== runId && shown.relation === "nested")
			shown = reader.source.summary(shown.parentRunId as string);
		if (shown.runId === runId) return;
		root = runsScreen(board, runId);
		stack.splice(0, Infinity, root);
		push(root.open?.());
	};
	const timer = setInterval(() => {
		guarded(() => reader.refresh(false));
		options.requestRender();
	}, TICK_MS).unref();
	const poller = setInterval(() => guarded(() => top().poll?.() && redraw()), POLL_MS).unref();
	const dispose = (): void => {
		isOpen = false;
		clearInterval(timer);
		clearInterval(poller);
	};
	const close = (): void => {
		dispose();
		options.onClose();
	};

	const refresh = (): void => {
		reader.refresh(true);
		board.changes.forget();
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
	const showChanges = (): void => {
		const [runId, task] = [top().runId(), top().focus?.().task];
		if (!runId || !task) dialog.say("Open a stage, and put the cursor on a task first.");
		else {
			board.taskTab = "changes";
			push(top().open?.());
		}
	};
	const act = (key: string): void => {
		const runId = actions && top().runId();
		if (!actions || !runId) return;
		actedFrom = top();
		if (key === "d") showChanges();
		else pressSteeringKey(key, { board, actions, dialog, runId, ...top().focus?.() });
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
		else if (key === "r") refresh();
		else if (key === "?" && top() !== help) push(help);
		else if (key === "c" && actions) stack.splice(1, Infinity, resourcesScreen(board, actions));
		else if (view) showRunView(view);
		else act(key);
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
	const rule = (width: number): string => {
		const { theme: colours } = board.style();
		const notice = options.notice?.();
		const text = notice ? `${notice} ` : "";
		const line = "─".repeat(Math.max(0, width - tui.visibleWidth(text)));
		return (text && colours.fg("warning", text)) + colours.fg("muted", line);
	};
	const hintBar = ({ hints: first = [] }: Drawing, width: number): string => {
		const hints = [...first, ...top().hints, "? keys", "q close"];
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
			const named = key.replace(/^shift\+([a-z])$/, (_all, letter: string) => letter.toUpperCase());
			guarded(() => dialog.press(key, data) || press(ALIASES[named] ?? named));
			options.requestRender();
		},
		render(width) {
			const { theme: colours } = board.style();
			const rows = Math.max(1, options.rows());
			const foot = dialog.lines(width, colours);
			const height = Math.max(1, rows - 2 - Math.max(1, foot.length));
			let drawing: Drawing = { lines: [], position: "" };
			const keyProblem = problem;
			guarded(() => {
				drawing = (dialog.prompt?.screen ?? top()).draw(width, height);
			});
			const footer = problem
				? colours.fg("error", `Cannot read: ${problem}`)
				: hintBar(drawing, width);
			problem = keyProblem;
			const body = Array.from({ length: height }, (_, row) => drawing.lines[row] ?? "");
			const lines = [
				titleBar(drawing.position, width),
				rule(width),
				...body,
				...(foot.length > 0 ? foot : [footer]),
			];
			return lines.slice(0, rows).map((line) => fit(line, width, tui));
		},
	};
}
