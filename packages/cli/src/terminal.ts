import { ansiTheme, plainTheme, type Theme } from "@piw/views";

export function isTerminal(stream: { isTTY?: boolean }): boolean {
	return stream.isTTY === true && process.env.TERM !== "dumb";
}

export function themeFor(stream: NodeJS.WriteStream): Theme {
	return isTerminal(stream) && !process.env.NO_COLOR ? ansiTheme : plainTheme;
}
