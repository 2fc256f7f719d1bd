import type { Terminal } from "@earendil-works/pi-tui";
import xterm from "@xterm/headless";

/** A real terminal emulator, usable as an output stream and as pi-tui's terminal. */
export function headlessTerminal(cols: number, rows: number) {
	const emulator = new xterm.Terminal({ cols, rows, convertEol: true, allowProposedApi: true });
	const flush = () => new Promise<void>((resolve) => emulator.write("", resolve));
	const listeners = { input: (_data: string) => {}, resize: () => {} };
	const terminal = {
		get columns() {
			return emulator.cols;
		},
		get rows() {
			return emulator.rows;
		},
		write: (text: string) => emulator.write(text),
		start(input: (data: string) => void, resize: () => void) {
			Object.assign(listeners, { input, resize });
		},
		type: (data: string) => listeners.input(data),
		async resize(newCols: number, newRows: number) {
			await flush();
			emulator.resize(newCols, newRows);
			listeners.resize();
		},
		/** With whatever has scrolled off the top. */
		async screen() {
			await flush();
			const buffer = emulator.buffer.active;
			const lines = Array.from({ length: buffer.length }, (_, row) =>
				buffer.getLine(row)?.translateToString(true).trimEnd(),
			);
			return lines.join("\n").trimEnd();
		},
	};
	// pi-tui's other calls, for the cursor, the title and the like, change no text.
	const ignored = (name: string | symbol) => (name === "kittyProtocolActive" ? false : () => {});
	return new Proxy(terminal, {
		get: (target, name) => Reflect.get(target, name) ?? ignored(name),
	}) as typeof terminal & Terminal;
}
