import type { GraphListener } from "@piw/host/internal";
import { safeText } from "@piw/views";
import type { PiSession } from "./modules.ts";
import type { Output } from "./output.ts";

const SHOWN_LINES = 10;
const LINE_CHARS = 500;
const STACK_LINES = 4;

/** Shows in the transcript what a graph's code prints, and what it throws outside any step. */
export class GraphOutput implements GraphListener {
	readonly #session: () => { inPi: PiSession; output: Output } | undefined;
	/** The last is the line that has not ended yet. */
	#recent: string[] = [];

	/** `session` gives the open session, if there is one. */
	constructor(session: () => { inPi: PiSession; output: Output } | undefined) {
		this.#session = session;
	}

	onOutput(text: string): void {
		const ctx = this.#session()?.inPi.ctx;
		if (ctx?.mode !== "tui") {
			process.stderr.write(safeText(text));
			return;
		}
		this.#recent = (this.#recent.join("\n") + text)
			.split("\n")
			.slice(-SHOWN_LINES - 1)
			.map((line) => line.slice(0, LINE_CHARS));
		const lines = this.#recent.at(-1) === "" ? this.#recent.slice(0, -1) : this.#recent;
		// Pi replaces a notice with the next and saves none, so a flood takes no room.
		ctx.ui.notify(safeText(lines.slice(-SHOWN_LINES).join("\n")));
	}

	onError({ message, stack }: Error): void {
		const error = (stack || message).split("\n").slice(0, STACK_LINES).join("\n");
		const text = safeText(`A workflow's code failed outside any step: ${error}`);
		const open = this.#session();
		if (open) open.output.print({ text, isError: true });
		else process.stderr.write(`${text}\n`);
	}
}
