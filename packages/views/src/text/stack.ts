import type { TaskFailure } from "@piw/engine/internal";
import type { Style } from "../style/theme.ts";
import { safeLine, safeLines } from "../style/untrusted.ts";

const FRAME = /^\s+at /;
const LOCATION = /^\s+at (?:async )?(?:[^(]*\()?(.+?)(?:\?[^:]*)?(:\d+:\d+)\)?$/;
const NOT_THE_AUTHORS =
	/^node:|[\\/]node_modules[\\/]|[\\/]packages[\\/](?:engine|stages|tasks|code|host|workers|workspace|shell-parser|store-sqlite|updates-core)[\\/](?:src|dist)[\\/]/;

/** `file:line:column`, if the frame is in the workflow's own code. */
function authorsPlace(frame: string): string | undefined {
	const [, file, position] = LOCATION.exec(frame.slice(0, 1000)) ?? [];
	if (!file || NOT_THE_AUTHORS.test(file)) return undefined;
	if (!file.startsWith("file://")) return file + position;
	const path = file.slice("file://".length);
	try {
		return safeLine(decodeURIComponent(path), 1000) + position;
	} catch {
		return path + position;
	}
}

/** The message, the author's file and line, then the stack with other people's frames muted. */
export function failureLines({ message, stack }: TaskFailure, { theme }: Style): string[] {
	const lines = safeLines(stack ?? "");
	const start = lines.findIndex((line) => FRAME.test(line));
	const frames = start < 0 ? [] : lines.slice(start);
	const place = frames.map(authorsPlace).find(Boolean);
	return [
		...safeLines(message).map((line) => theme.fg("error", line)),
		...(place ? [`in ${theme.bold(place)}`] : []),
		...frames.map(
			(frame) => `  ${authorsPlace(frame) ? frame.trim() : theme.fg("muted", frame.trim())}`,
		),
	];
}
