/** A subset of the names in Pi's themes. */
export type Tone = "accent" | "success" | "warning" | "error" | "muted";

/** Colours text. Pi's own theme fits this interface. Colour never carries meaning alone. */
export interface Theme {
	fg(tone: Tone, text: string): string;
	bold(text: string): string;
}

export const plainTheme: Theme = {
	fg: (_tone, text) => text,
	bold: (text) => text,
};

const ANSI_CODES: Record<Tone, [open: number, close: number]> = {
	accent: [36, 39],
	success: [32, 39],
	warning: [33, 39],
	error: [31, 39],
	muted: [2, 22],
};

/** Uses the terminal's own palette, so it suits light and dark backgrounds alike. */
export const ansiTheme: Theme = {
	fg(tone, text) {
		const [open, close] = ANSI_CODES[tone];
		return `\x1b[${open}m${text}\x1b[${close}m`;
	},
	bold: (text) => `\x1b[1m${text}\x1b[22m`,
};

/** How commands begin at the front door in use. */
export type CommandPrefix = "piw" | "/workflow";

export interface TextOptions {
	/** Default: `plainTheme`. */
	theme?: Theme;
	/** Default: `piw`. */
	commandPrefix?: CommandPrefix;
	/** Milliseconds since the epoch. Default: the system clock. */
	now?: number;
}

export type Style = Required<TextOptions>;

export function styleOf(options: TextOptions): Style {
	const { theme = plainTheme } = options;
	return {
		// Layout tests text for emptiness, and a theme would wrap even empty text in colour codes.
		theme: {
			fg: (tone, text) => text && theme.fg(tone, text),
			bold: (text) => text && theme.bold(text),
		},
		commandPrefix: options.commandPrefix ?? "piw",
		now: options.now ?? Date.now(),
	};
}

/** Colours one safe line of a diff. */
export function paintDiff(line: string, theme: Theme): string {
	if (/^(diff --git |--- |\+\+\+ )/.test(line)) return theme.bold(line);
	if (line.startsWith("@@")) return theme.fg("accent", line);
	if (line.startsWith("+")) return theme.fg("success", line);
	return line.startsWith("-") ? theme.fg("error", line) : line;
}
