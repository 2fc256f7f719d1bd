import { type ChildProcess, spawn } from "node:child_process";
import { basename } from "node:path";
import { type FromHub, hub, type ToHub } from "./hub.ts";

export type Stream = "stdout" | "stderr";

/** A compiler that keeps function names wraps each function in a call of `__name`. */
export const PRELUDE = "const __name = (target) => target;";

/** The child process has ended, and every thread with it. */
export class ProcessLost extends Error {
	/** Other code was at work in it too, and may be the cause. */
	readonly wasShared: boolean;

	constructor(message: string, wasShared: boolean) {
		super(message);
		this.wasShared = wasShared;
	}
}

/** A thread, as its process sees it. */
export interface Tenant {
	readonly isIdle: boolean;
	hear(message: FromHub | ProcessLost): void;
	onOutput(stream: Stream, text: string): void;
	close(): Promise<void>;
}

export function killGroup(pid: number): void {
	try {
		process.kill(process.platform === "win32" ? pid : -pid, "SIGKILL");
	} catch {
		// The group has already gone.
	}
}

function spawnHub(cwd = process.cwd()): ChildProcess {
	const isBun = Boolean(process.versions.bun);
	const program = !isBun && basename(process.execPath) === "pi" ? "node" : process.execPath;
	const source = `${PRELUDE}(${hub})(${JSON.stringify(cwd)})`;
	// Bun would download a package that an import names and nobody has installed.
	return spawn(program, [...(isBun ? ["--no-install"] : []), "-e", source], {
		// Bun would take settings, and code to preload, from the folder in which it starts.
		cwd: "/",
		// With this, a Pi that Bun compiled acts as Bun itself.
		env: isBun ? { ...process.env, BUN_BE_BUN: "1" } : process.env,
		// In a group of its own it misses the terminal's Ctrl-C, which is the owner's to handle.
		detached: true,
		windowsHide: true,
		stdio: ["ignore", "pipe", "pipe", "ipc"],
	});
}

/**
 * The child process in which a run's code has its threads. It starts when a thread needs it, and
 * again after it has ended. It dies with this process.
 */
export class CodeProcess {
	readonly #tenants = new Map<number, Tenant>();
	readonly #cwd: string | undefined;
	#child: ChildProcess | undefined;
	#lastId = 0;
	/** Gets what commands print straight to the process's streams, which names no thread. */
	#lastHeard: Tenant | undefined;

	/** The code works in `cwd`, or else in this process's folder. */
	constructor(cwd?: string) {
		this.#cwd = cwd;
	}

	/** Returns the function by which to send the hub messages about this thread. */
	admit(tenant: Tenant): (message: ToHub) => void {
		this.#child ??= this.#start();
		const child = this.#child;
		const id = ++this.#lastId;
		this.#tenants.set(id, tenant);
		return (message) => {
			if (message.type === "end") this.#tenants.delete(id);
			// A message fails only when the process has ended, and its `exit` says so.
			if (child.connected) child.send({ id, ...message }, () => {});
		};
	}

	/**
	 * Does `work` here. If the process ends under it while other code is at work too, nobody can
	 * tell which was the cause, so `work` is done again in a process that it has to itself.
	 */
	async orAlone<T>(work: (process: CodeProcess) => Promise<T>): Promise<T> {
		try {
			return await work(this);
		} catch (error) {
			if (!(error instanceof ProcessLost && error.wasShared)) throw error;
		}
		const own = new CodeProcess(this.#cwd);
		return work(own).finally(() => own.close());
	}

	/** Ends the threads, and then the process with any commands that they have left in its group. */
	async close(): Promise<void> {
		await Promise.all(Array.from(this.#tenants.values(), (tenant) => tenant.close()));
		const child = this.#child;
		if (child?.pid === undefined) return;
		const exited = new Promise((resolve) => child.once("exit", resolve));
		killGroup(child.pid);
		await exited;
	}

	#start(): ChildProcess {
		const child = spawnHub(this.#cwd);
		for (const stream of ["stdout", "stderr"] as const) {
			child[stream]
				?.setEncoding("utf8")
				.on("data", (text) => this.#lastHeard?.onOutput(stream, text));
		}
		child.on("message", (message: FromHub & { id: number }) => {
			const tenant = this.#tenants.get(message.id);
			if (message.type === "gone") this.#tenants.delete(message.id);
			else if (tenant && !tenant.isIdle) this.#lastHeard = tenant;
			tenant?.hear(message);
		});
		child.on("error", ({ message }) => this.#lose(child, `its process did not start: ${message}`));
		child.on("exit", (exitCode, signal) => {
			const how = signal ? `was ended by ${signal}` : `exited with ${exitCode}`;
			this.#lose(child, `its process ${how}.`);
		});
		return child;
	}

	#lose(child: ChildProcess, message: string): void {
		if (child !== this.#child) return;
		this.#child = undefined;
		if (child.pid !== undefined) killGroup(child.pid);
		// A command that left the group could keep the pipes open for ever.
		child.stdout?.destroy();
		child.stderr?.destroy();
		const tenants = [...this.#tenants.values()];
		this.#tenants.clear();
		const lost = new ProcessLost(message, tenants.filter(({ isIdle }) => !isIdle).length > 1);
		for (const tenant of tenants) tenant.hear(lost);
	}
}
