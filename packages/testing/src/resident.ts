import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import type { CommandResult } from "./running-command.ts";

/** A process of the built `piw` that carries out one command after another, so that piw and Pi load once. */
export class Resident {
	isBusy = false;
	readonly #child: ChildProcess;
	readonly #ended: Promise<unknown>;

	constructor(env: NodeJS.ProcessEnv | undefined) {
		this.#child = fork(new URL("resident-main.ts", import.meta.url), {
			env,
			execArgv: [],
			stdio: ["ignore", "ignore", "inherit", "ipc"],
		});
		this.#ended = once(this.#child, "exit");
	}

	async run(argv: string[], cwd: string | undefined): Promise<CommandResult> {
		this.isBusy = true;
		this.#child.send({ argv, cwd });
		const [result] = await Promise.race([once(this.#child, "message"), this.#ended.then(() => [])]);
		if (!result) throw new Error(`The process ended during: piw ${argv.join(" ")}`);
		this.isBusy = false;
		return result;
	}

	/** An idle one exits by itself, and so saves what it has compiled. */
	close(): Promise<unknown> {
		if (this.isBusy) this.#child.kill("SIGKILL");
		else if (this.#child.connected) this.#child.disconnect();
		return this.#ended;
	}
}
