import type { CommandResult, RunningCommand } from "./running-command.ts";
import { waitFor } from "./wait-for.ts";

/** A line of Pi's RPC protocol: a response, a session event or a UI request. */
export interface RpcRecord {
	type: string;
	[field: string]: unknown;
}

export interface PiRpc {
	process: RunningCommand;
	/** Everything that Pi has sent. Its length is a mark to pass to `waitFor` as `from`. */
	readonly records: RpcRecord[];
	/** Writes a record and waits for nothing, as an `extension_ui_response` needs. */
	write(record: RpcRecord): void;
	/** Sends a command and gives its response's `data`. Rejects if Pi reports a failure. */
	request<T = unknown>(command: RpcRecord): Promise<T>;
	/** Sends text or a slash command. If that starts the agent, waits until it has settled. */
	prompt(message: string): Promise<void>;
	/** The first record at or after `from` of this type, or that passes this test. */
	waitFor(match: string | ((record: RpcRecord) => unknown), from?: number): Promise<RpcRecord>;
	/** Closes Pi's input, which makes it shut down in good order. */
	quit(): Promise<CommandResult>;
}

export function connectRpc(process: RunningCommand): PiRpc {
	const records: RpcRecord[] = [];
	let partial = "";
	let ended = false;
	let lastId = 0;
	process.stdout.on("data", (text: string) => {
		const lines = (partial + text).split("\n");
		partial = lines.pop() ?? "";
		for (const line of lines) records.push(JSON.parse(line));
	});
	process.done.then(() => {
		ended = true;
	});

	const rpc: PiRpc = {
		process,
		records,
		write: (record) => void process.stdin.write(`${JSON.stringify(record)}\n`),
		async request<T>(command: RpcRecord) {
			const id = `request-${++lastId}`;
			const from = records.length;
			rpc.write({ ...command, id });
			const response = await rpc.waitFor((r) => r.type === "response" && r.id === id, from);
			if (!response.success) throw new Error(`Pi refused ${command.type}: ${response.error}`);
			return response.data as T;
		},
		async prompt(message) {
			const from = records.length;
			const sent = await rpc.request<{ disposition: string }>({ type: "prompt", message });
			if (sent.disposition !== "handled") await rpc.waitFor("agent_settled", from);
		},
		waitFor(match, from = 0) {
			const test = typeof match === "string" ? (r: RpcRecord) => r.type === match : match;
			const describe = (): string =>
				`${match}. Pi's last output:\n${process.output.stdout.slice(-3000)}${process.output.stderr}`;
			return waitFor(() => {
				const found = records.slice(from).find(test);
				if (!found && ended) throw new Error(`Pi ended before ${describe()}`);
				return found;
			}, describe);
		},
		quit() {
			process.stdin.end();
			return process.done;
		},
	};
	return rpc;
}
