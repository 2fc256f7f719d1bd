import { messageOf } from "@piw/engine/internal";
import { type TuiKit, wrap } from "../style/layout.ts";
import type { Theme, Tone } from "../style/theme.ts";
import { safeLine, safeText } from "../style/untrusted.ts";
import type { Done } from "./actions.ts";
import type { Screen } from "./screen.ts";

/** Something that the board asks at its foot before it acts. All its text is safe. */
export interface Prompt {
	title: string;
	/** What Enter does. Without it, `y` confirms and nothing is typed. */
	verb?: string;
	mayBeEmpty?: boolean;
	/** What ↑ and ↓ fill in. */
	choices?: string[];
	/** Shown above it, in place of the present screen. */
	screen?: Screen;
	/** Gives what to tell the person, or the next thing to ask. */
	submit(text: string): Promise<Done> | Prompt;
}

/** The foot of the board: a prompt, the work that it started, or how that ended. */
export interface Dialog {
	readonly prompt: Prompt | undefined;
	ask(prompt: Prompt): void;
	say(text: string, tone?: Tone): void;
	/** Shows the outcome of work that needs no prompt. */
	run(work: Promise<Done>): void;
	/** Returns whether it took the key. */
	press(key: string, data: string): boolean;
	lines(width: number, theme: Theme): string[];
}

const MAX_MESSAGE_ROWS = 4;
/** Good news gives way to the key hints by itself. Anything else stays until the next key. */
const SUCCESS_MS = 10_000;

/** `onDone` hears that work has ended, and so may have changed the runs. */
export function createDialog(tui: TuiKit, onDone: (runId?: string) => void): Dialog {
	let open: { prompt: Prompt; input: InstanceType<TuiKit["Input"]> } | undefined;
	let message: { text: string; tone: Tone; at: number } | undefined;

	const say = (text: string, tone: Tone = "warning"): void => {
		message = { text: safeLine(text, 1000), tone, at: Date.now() };
	};
	const ask = (prompt: Prompt): void => {
		open = { prompt, input: Object.assign(new tui.Input(), { focused: true }) };
	};
	function run(work: Promise<Done>, from?: typeof open): void {
		say("Working…", "muted");
		work.then(
			({ text, runId }) => {
				say(text, "success");
				onDone(runId);
			},
			(error: unknown) => {
				say(messageOf(error), "error");
				// What was typed is not lost.
				if (from?.input.getValue()) open ??= from;
				onDone();
			},
		);
	}
	function submit(from: NonNullable<typeof open>): void {
		const text = from.input.getValue().trim();
		if (text === "" && from.prompt.verb && !from.prompt.mayBeEmpty) return;
		open = undefined;
		const next = from.prompt.submit(text);
		if (next instanceof Promise) run(next, from);
		else ask(next);
	}

	return {
		get prompt() {
			return open?.prompt;
		},
		ask,
		say,
		run,
		press(key, data) {
			message = undefined;
			if (!open) return false;
			const { input, prompt } = open;
			const { choices = [], verb, screen } = prompt;
			if (key === "pageUp" || key === "pageDown") screen?.move(key);
			else if (key === (verb ? "enter" : "y")) submit(open);
			else if (!verb || key === "escape" || key === "ctrl+c") open = undefined;
			else if ((key === "up" || key === "down") && choices.length > 0) {
				const at = choices.indexOf(input.getValue());
				const next = key === "down" ? (at + 1) % choices.length : Math.max(at, 0) - 1;
				input.setValue(choices.at(next) ?? "");
			} else if (key === "up" || key === "down") screen?.move(key);
			else {
				// pi-tui would join the lines of a paste with nothing between them.
				input.handleInput(data.length > 1 ? data.replace(/[\r\n]+/g, " ") : data);
				const safe = safeText(input.getValue());
				if (safe !== input.getValue()) input.setValue(safe);
			}
			return true;
		},
		lines(width, theme) {
			if (message?.tone === "success" && Date.now() - message.at > SUCCESS_MS) message = undefined;
			const said = message
				? wrap(theme.fg(message.tone, message.text), width, tui).slice(0, MAX_MESSAGE_ROWS)
				: [];
			if (!open) return said;
			const { title, verb, choices, screen } = open.prompt;
			const keys = [
				verb ? `enter ${verb}` : "y yes",
				...(choices?.length ? ["↑↓ choose"] : []),
				...(screen ? ["pgup/pgdn scroll"] : []),
				"esc cancel",
			];
			return [
				...said,
				theme.fg("muted", "─".repeat(Math.max(0, width))),
				...wrap(theme.bold(title), width, tui),
				...(verb ? open.input.render(Math.max(3, width)) : []),
				theme.fg("muted", keys.join("  ")),
			];
		},
	};
}
