/** A stream of the given chunks. Strings are sent as UTF-8. */
export async function* streamOf(...chunks: (string | Uint8Array)[]) {
	for (const chunk of chunks) yield typeof chunk === "string" ? Buffer.from(chunk) : chunk;
}

/** A stream that never ends, and records how it was used. */
export function endlessStream(text: string) {
	const use = { chunksRead: 0, closed: false };
	async function* read() {
		try {
			for (;;) {
				use.chunksRead++;
				yield Buffer.from(text);
			}
		} finally {
			use.closed = true;
		}
	}
	return { source: read(), use };
}

/** What an iterable yields before it ends or throws. */
export async function drain(iterable) {
	const values = [];
	try {
		for await (const value of iterable) values.push(value);
		return { values };
	} catch (error) {
		return { values, error };
	}
}
