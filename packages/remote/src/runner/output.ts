const FLUSH_MS = 200;
const FRAME_BYTES = 500_000;
/** All that is sent stays in the database until the task ends. Past this, only the end is kept. */
const MAX_SENT_BYTES = 20_000_000;
const TAIL_BYTES = 1_000_000;

/** Passes a command's output on in few messages, and in whole lines where it has lines. */
export class OutputPump {
	readonly #send: (output: Buffer) => Promise<void>;
	#held: Buffer = Buffer.alloc(0);
	#sending: Promise<void> = Promise.resolve();
	#sentBytes = 0;
	#isCut = false;
	#timer: NodeJS.Timeout | undefined;

	constructor(send: (output: Buffer) => Promise<void>) {
		this.#send = send;
	}

	/** Await it, to keep a noisy command from running ahead of the database. Never rejects. */
	readonly add = (chunk: Uint8Array): Promise<void> | undefined => {
		this.#held = Buffer.concat([this.#held, chunk]);
		if (this.#sentBytes > MAX_SENT_BYTES) {
			this.#isCut ||= this.#held.length > TAIL_BYTES;
			this.#held = this.#held.subarray(-TAIL_BYTES);
		} else if (this.#held.length >= FRAME_BYTES) {
			return this.#flush(this.#wholeLines() || this.#held.length).catch(() => {});
		} else {
			this.#timer ??= setTimeout(() => this.#flush(this.#wholeLines()).catch(() => {}), FLUSH_MS);
		}
		return undefined;
	};

	#wholeLines(): number {
		return Math.max(this.#held.lastIndexOf("\n"), this.#held.lastIndexOf("\r")) + 1;
	}

	#flush(bytes: number): Promise<void> {
		clearTimeout(this.#timer);
		this.#timer = undefined;
		const output = this.#held.subarray(0, bytes);
		this.#held = this.#held.subarray(bytes);
		this.#sentBytes += bytes;
		if (bytes > 0) this.#sending = this.#sending.then(() => this.#send(output));
		return this.#sending;
	}

	end(): Promise<void> {
		if (this.#isCut) this.#held = Buffer.concat([Buffer.from("\n…[left out]\n"), this.#held]);
		return this.#flush(this.#held.length);
	}
}
