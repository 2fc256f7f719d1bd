import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { createServer, type Socket } from "node:net";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import type { ConversationHost } from "@piw/engine/internal";
import { textOf } from "../base/setup-error.ts";
import { settlesWithin, untilAborted } from "../base/waiting.ts";
import { type Channel, type Handlers, openChannel } from "./channel.ts";
import { throughLaunchGate } from "./launch-gate.ts";
import { addressPrompt, type ChildMethods, type OwnerMethods } from "./protocol.ts";

/** Long enough for Pi to install a package that its settings name. */
const BOOT_TIMEOUT_MS = 180_000;
const EXIT_GRACE_MS = 2_000;
const STDERR_TAIL_CHARS = 2_000;

interface LaunchRequest {
	/** The extension that Pi must load before any other. */
	entry: string;
	/** Must be Pi's last argument, or end it. */
	prompt: string;
	/** Ends the child and its process group. */
	signal: AbortSignal;
	onStderr(text: string): void;
	/** Absent for a child that only answers a question. */
	host?: ConversationHost;
}

/** Starts Pi and, once it has ended, says how, as in "exit code 1". */
export type Launcher = (request: LaunchRequest) => Promise<string>;

export interface PiChild extends Channel<ChildMethods> {
	/** Says how the child ended, with the last of its standard error. Never rejects. */
	ended: Promise<string>;
	/** Asks the child to exit, and ends it if it does not. */
	stop(): Promise<void>;
	kill(): void;
}

interface BootOptions {
	host?: ConversationHost;
	handlers?: Handlers<OwnerMethods>;
	signal?: AbortSignal;
}

function start(
	launch: Launcher,
	address: string,
	host: ConversationHost | undefined,
): Pick<PiChild, "ended" | "kill"> {
	const lifetime = new AbortController();
	let stderr = "";
	const ended = launch({
		entry: fileURLToPath(new URL("./pi-entry.ts", import.meta.url)),
		prompt: addressPrompt(address),
		signal: lifetime.signal,
		host,
		onStderr(text) {
			stderr = (stderr + text).slice(-STDERR_TAIL_CHARS);
			host?.onStderr(text);
		},
	})
		.catch(textOf)
		.then((how) => (stderr.trim() ? `${how}: ${stderr.trim()}` : how));
	return { ended, kill: () => lifetime.abort() };
}

async function boot<T>(
	launch: Launcher,
	{ host, handlers, signal }: BootOptions,
	prepare: (child: PiChild) => Promise<T>,
): Promise<{ child: PiChild; prepared: T }> {
	// The folder is private to this user, and goes as soon as the one connection is made.
	const dir = await mkdtemp(join(tmpdir(), "piw-"));
	const address =
		process.platform === "win32" ? `\\\\.\\pipe\\${basename(dir)}` : join(dir, "bridge");
	const server = createServer();
	const stopListening = async (): Promise<void> => {
		server.close();
		await rm(dir, { recursive: true, force: true });
	};
	const deadline = AbortSignal.timeout(BOOT_TIMEOUT_MS);
	const giveUp = signal ? AbortSignal.any([signal, deadline]) : deadline;
	let started: Pick<PiChild, "ended" | "kill"> | undefined;
	let child: PiChild | undefined;
	try {
		await once(server.listen(address), "listening");
		giveUp.throwIfAborted();
		const connected = once(server, "connection") as Promise<[Socket]>;
		started = start(launch, address, host);
		const { ended, kill } = started;
		const died = ended.then((how) => Promise.reject(new Error(`Pi did not start (${how})`)));
		const [socket] = await untilAborted(Promise.race([connected, died]), giveUp);
		await stopListening();

		const channel = openChannel<OwnerMethods, ChildMethods>(
			socket,
			handlers ?? ({} as Handlers<OwnerMethods>),
		);
		const stop = async (): Promise<void> => {
			channel.notify("quit", null);
			await settlesWithin(ended, EXIT_GRACE_MS);
			kill();
			await ended;
			socket.destroy();
			await channel.closed;
		};
		child = { ...channel, ended, kill, stop };
		const ready = prepare(child).catch(async (error: unknown) => {
			if (!socket.destroyed) throw error;
			await stop();
			return died;
		});
		return { child, prepared: await untilAborted(ready, giveUp) };
	} catch (error) {
		if (child && !giveUp.aborted) await child.stop();
		started?.kill();
		await Promise.all([started?.ended, stopListening()]);
		throw deadline.aborted ? new Error(`Pi did not start in ${BOOT_TIMEOUT_MS / 1000} s.`) : error;
	}
}

/** Starts a Pi child, which counts as booting until `prepare` is done. On failure none is left. */
export function bootChild<T>(
	launch: Launcher,
	options: BootOptions,
	prepare: (child: PiChild) => Promise<T>,
): Promise<{ child: PiChild; prepared: T }> {
	const { host, signal } = options;
	return throughLaunchGate(
		() => {
			host?.onActivity("starting Pi");
			return boot(launch, options, prepare);
		},
		{ signal, onWait: (text) => host?.onActivity(text) },
	);
}

/** Starts a Pi child for the sake of one answer. */
export async function askChild<T>(
	launch: Launcher,
	question: (child: PiChild) => Promise<T>,
): Promise<T> {
	const { child, prepared } = await bootChild(launch, {}, question);
	await child.stop();
	return prepared;
}
