import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import { SHORT_LIVED } from "./commands.ts";
import type { CommandOptions, CommandResult } from "./running-command.ts";

/** A process of the built `piw` that carries out one command after another, so that piw and Pi load once. */
export class Resident {
	isBusy = false;
	readonly #child: ChildProcess;
	readonly #ended: Promise<unknown>;

	constructor(env: NodeJS.ProcessEnv | undefined) {
		this.#child = fork(new URL("resident-main.ts", import.meta.url), {
			env,
			execArgv: SHORT_LIVED,
			stdio: ["ignore", "ignore", "inherit", "ipc"],
		});
		this.#ended = once(this.#child, "exit");
	}

	async run(argv: string[], { cwd, env }: CommandOptions): Promise<CommandResult> {
		this.isBusy = true;
		this.#child.send({ argv, cwd, env });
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

/** The idle process that a test has left for the next, with what the two must have in common. */
let spare: { kind: string; resident: Resident } | undefined;

/** Gives a process, and a function to call when the test is over. */
export function borrowResident(
	kind: string,
	env: NodeJS.ProcessEnv | undefined,
): [Resident, giveBack: () => Promise<unknown>] {
	const resident = spare?.kind === kind ? spare.resident : new Resident(env);
	if (spare?.resident === resident) spare = undefined;
	async function giveBack(): Promise<unknown> {
		if (resident.isBusy) return resident.close();
		const older = spare?.resident;
		spare = { kind, resident };
		return older?.close();
	}
	return [resident, giveBack];
}
