import { stripVTControlCharacters } from "node:util";

const MAX_LINE_CHARS = 65_536;

/** Keeps the start and the end of a command's output, and passes on each of its lines. */
export class CommandOutput {
	readonly #decoder = new TextDecoder();
	readonly #headChars: number;
	readonly #tailChars: number;
	readonly #onLine: (line: string) => void;
	#head = "";
	#tail = "";
	#chars = 0;
	#line = "";

	constructor(maxChars: number, onLine: (line: string) => void) {
		this.#headChars = Math.floor(maxChars / 4);
		this.#tailChars = maxChars - this.#headChars;
		this.#onLine = onLine;
	}

	/** Gives the chunk's text. Call it with none at the end. */
	add(chunk?: Uint8Array): string {
		const text = this.#decoder.decode(chunk, { stream: chunk !== undefined });
		const room = this.#headChars - this.#head.length;
		this.#chars += text.length;
		this.#head += text.slice(0, room);
		this.#tail += text.slice(room);
		if (this.#tail.length > 2 * this.#tailChars) this.#tail = this.#tail.slice(-this.#tailChars);
		const lines = (this.#line + text).split(/[\r\n]/);
		this.#line = chunk ? (lines.pop() ?? "").slice(0, MAX_LINE_CHARS) : "";
		for (const line of lines) if (line !== "") this.#onLine(line.slice(0, MAX_LINE_CHARS));
		return text;
	}

	get isTruncated(): boolean {
		return this.#chars > this.#headChars + this.#tailChars;
	}

	get text(): string {
		const left = this.#chars - this.#headChars - this.#tailChars;
		const gap = left > 0 ? `\n…[${left} characters left out]\n` : "";
		const whole = this.#head + gap + this.#tail.slice(-this.#tailChars);
		return stripVTControlCharacters(whole).replaceAll("\r\n", "\n").toWellFormed();
	}
}
