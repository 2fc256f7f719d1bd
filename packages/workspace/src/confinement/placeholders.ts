// Bubblewrap can only protect a folder that exists, so an empty one is made for each that does not.
// Removing it would take the protection from every command that is running, in any process. So each
// task that needs it leaves a file PID-UUID in a list of its own, and the last to go removes both.

import { hash, randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { join } from "node:path";

function isAlive(holder: string): boolean {
	try {
		return process.kill(Number.parseInt(holder, 10), 0);
	} catch (error) {
		return (error as NodeJS.ErrnoException).code === "EPERM";
	}
}

/** The placeholders that one task's commands need. */
export class Placeholders {
	readonly #home: string;
	readonly #holder = `${process.pid}-${randomUUID()}`;

	constructor(agentDir: string) {
		this.#home = join(agentDir, "piw", "placeholders");
	}

	#listOf(folder: string): string {
		return join(this.#home, hash("sha256", folder));
	}

	hold(folder: string): void {
		const list = this.#listOf(folder);
		const isThere = fs.lstatSync(folder, { throwIfNoEntry: false }) !== undefined;
		if (isThere && !fs.existsSync(list)) return;
		fs.mkdirSync(list, { recursive: true, mode: 0o700 });
		fs.writeFileSync(join(list, this.#holder), "");
		if (!isThere) fs.mkdirSync(folder, { recursive: true });
	}

	/** Also removes those that a dead process left. Never throws. */
	release(folders: string[]): void {
		for (const folder of folders) {
			const list = this.#listOf(folder);
			if (!fs.existsSync(list)) continue;
			try {
				fs.rmSync(join(list, this.#holder), { force: true });
				if (fs.readdirSync(list).some(isAlive)) continue;
				fs.rmSync(list, { recursive: true });
				fs.rmdirSync(folder);
			} catch {
				// The user has begun to use it.
			}
		}
	}
}
