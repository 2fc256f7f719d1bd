import type { Attempt } from "@piw/engine/internal";
import type { Stream } from "./process.ts";

const MAX_OUTPUT_CHARS = 1024 * 1024;

/** Keeps the start of what code prints, in its task's logs. */
export function logOutput(
	attempt: Pick<Attempt, "appendArtifact">,
): (stream: Stream, text: string) => void {
	let printed = 0;
	return (stream, text) => {
		if (printed >= MAX_OUTPUT_CHARS) return;
		const name = stream === "stdout" ? "output.log" : "stderr.log";
		attempt.appendArtifact(name, text.slice(0, MAX_OUTPUT_CHARS - printed));
		printed += text.length;
	};
}
