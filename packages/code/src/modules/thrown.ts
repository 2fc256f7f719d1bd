import { sep } from "node:path";
import { unescape as decodeUrl } from "node:querystring";
import { pathToFileURL } from "node:url";
import type { Attempt } from "@piw/engine/internal";

/**
 * Logs what the module `ref` of the folder `root` threw, and words it. A plain `Error` is the author's own
 * message. Any other kind is taken for a bug, and gets its file and line.
 */
export function reportThrown(
	root: string,
	attempt: Pick<Attempt, "appendArtifact">,
	ref: string,
	{ message, stack = "" }: { message: string; stack?: string },
): string {
	attempt.appendArtifact("stderr.log", `${stack || message}\n`);
	const folder = root + sep;
	const inBundle = (text: string): string =>
		text.replaceAll(pathToFileURL(folder).href, "./").replaceAll(folder, "./");
	const words = inBundle(message);
	if (!/^\w+Error\b/.test(stack)) return `${ref}: ${words}`;
	const place = /^ +at .*?(?<=[ (])(\.\/.+:\d+):\d+\)?$/m.exec(inBundle(stack))?.[1];
	if (place) return `${decodeUrl(place)}: ${words}`;
	// Node gives no place for a fault in a module's syntax.
	return stack.startsWith("SyntaxError")
		? `${ref}: ${words}. For the line, run "node --check" on this file or those that it imports.`
		: `${ref}: ${words}`;
}
