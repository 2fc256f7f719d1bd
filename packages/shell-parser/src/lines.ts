import { checkOptions, WorkflowUpdateError } from "@piw/updates-core";

const MAX_LINE_BYTES = 65_536;
const LF = 0x0a;
const CR = 0x0d;

export type ReadLinesOptions = {
	/** Also end a line at a lone carriage return, with which progress bars redraw themselves. */
	splitOnCarriageReturn?: boolean;
};

/**
 * Yields each line of UTF-8 text, without its ending, however the bytes are chunked. Reads from
 * `source` only when asked for a line, and closes it when iteration ends. Invalid UTF-8 or a line
 * over 64 KiB throws `malformed_line`, after the lines before it.
 */
export async function* readLines(
	source: AsyncIterable<Uint8Array>,
	options: ReadLinesOptions = {},
): AsyncGenerator<string> {
	checkOptions("readLines", options, ["splitOnCarriageReturn"]);
	const splitter = new LineSplitter("output", options);
	for await (const chunk of source) yield* splitter.push(chunk);
	yield* splitter.end();
}

/** Splits bytes before decoding them, so a fault is found at the same line under any chunking. */
export class LineSplitter {
	readonly #name: string;
	readonly #splitOnCarriageReturn: boolean;
	readonly #decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
	/** The spare byte is for the CR of a CRLF. */
	readonly #pending = new Uint8Array(MAX_LINE_BYTES + 1);
	#size = 0;
	#linesEnded = 0;
	#mayStartWithBom = true;
	/** A CR ended the last line, so an LF that comes next ends nothing. */
	#endedByCarriageReturn = false;

	constructor(name: string, options: ReadLinesOptions) {
		this.#name = name;
		this.#splitOnCarriageReturn = options.splitOnCarriageReturn ?? false;
	}

	*push(chunk: Uint8Array): Generator<string> {
		if (!ArrayBuffer.isView(chunk)) {
			throw new TypeError(`${this.#name} must be read as bytes: do not set an encoding on it`);
		}
		for (let start = 0; start < chunk.length; ) {
			const end = this.#findEnding(chunk, start);
			if (end > start) this.#append(chunk.subarray(start, end));
			if (end < chunk.length) this.#mayStartWithBom = false;
			start = end + 1;
			if (chunk[end] === LF) {
				if (!this.#endedByCarriageReturn) yield this.#takeLine();
				this.#endedByCarriageReturn = false;
			} else if (chunk[end] === CR && this.#size > 0) {
				yield this.#takeLine();
				this.#endedByCarriageReturn = true;
			}
		}
	}

	*end(): Generator<string> {
		if (this.#size > 0) yield this.#takeLine();
	}

	/** An error about the line that was yielded last. */
	malformed(problem: string, cause?: unknown): WorkflowUpdateError {
		const message = `${this.#name} line ${this.#linesEnded}: ${problem}`;
		return new WorkflowUpdateError("malformed_line", message, cause ? { cause } : undefined);
	}

	#findEnding(chunk: Uint8Array, start: number): number {
		const alternative = this.#splitOnCarriageReturn ? CR : LF;
		let index = start;
		while (index < chunk.length && chunk[index] !== LF && chunk[index] !== alternative) index++;
		return index;
	}

	#append(bytes: Uint8Array): void {
		this.#endedByCarriageReturn = false;
		const text = this.#mayStartWithBom ? this.#skipBom(bytes) : bytes;
		const size = this.#size + text.length;
		this.#pending.set(text.subarray(0, this.#pending.length - this.#size), this.#size);
		this.#size = size;
		if (size <= MAX_LINE_BYTES) return;
		if (size === MAX_LINE_BYTES + 1 && this.#pending[MAX_LINE_BYTES] === CR) return;
		this.#linesEnded++;
		const advice = this.#pending.includes(CR)
			? "it holds carriage returns, so set splitOnCarriageReturn"
			: "send long output to a stream that is not parsed";
		throw this.malformed(`a line must be at most 64 KiB (${MAX_LINE_BYTES} bytes); ${advice}`);
	}

	/** Gathers the stream's first three bytes, drops them if they are a BOM, and returns the rest. */
	#skipBom(bytes: Uint8Array): Uint8Array {
		const pending = this.#pending;
		const head = bytes.subarray(0, 3 - this.#size);
		pending.set(head, this.#size);
		this.#size += head.length;
		if (this.#size === 3) {
			this.#mayStartWithBom = false;
			if (pending[0] === 0xef && pending[1] === 0xbb && pending[2] === 0xbf) this.#size = 0;
		}
		return bytes.subarray(head.length);
	}

	#takeLine(): string {
		const size = this.#pending[this.#size - 1] === CR ? this.#size - 1 : this.#size;
		this.#size = 0;
		this.#linesEnded++;
		try {
			return this.#decoder.decode(this.#pending.subarray(0, size));
		} catch {
			throw this.malformed("a line must be valid UTF-8; set the command's output encoding to it");
		}
	}
}
