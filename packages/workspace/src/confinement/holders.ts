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

/**
 * Which tasks, in any process, rely on a path. Each path has a folder under `home`, in which each
 * such task leaves a file PID-UUID. One of these objects stands for one task.
 */
export class Holders {
	readonly #home: string;
	readonly #name = `${process.pid}-${randomUUID()}`;

	constructor(home: string) {
		this.#home = home;
	}

	#listOf(path: string): string {
		return join(this.#home, hash("sha256", path));
	}

	/** Also if its holders have died. */
	isListed(path: string): boolean {
		return fs.existsSync(this.#listOf(path));
	}

	join(path: string, note = ""): void {
		const list = this.#listOf(path);
		fs.mkdirSync(list, { recursive: true, mode: 0o700 });
		if (!fs.existsSync(join(list, this.#name))) fs.writeFileSync(join(list, this.#name), note);
	}

	/** What a live holder noted when it joined. */
	noteOn(path: string): string | undefined {
		const list = this.#listOf(path);
		const names = this.isListed(path) ? fs.globSync("*", { cwd: list }) : [];
		for (const name of names.filter(isAlive)) {
			try {
				const note = fs.readFileSync(join(list, name), "utf8");
				if (note) return note;
			} catch {
				// It has just left.
			}
		}
		return undefined;
	}

	/** Says whether no live holder is left, in which case the list goes too. Never throws. */
	leave(path: string): boolean {
		if (!this.isListed(path)) return false;
		const list = this.#listOf(path);
		try {
			fs.rmSync(join(list, this.#name), { force: true });
			if (fs.readdirSync(list).some(isAlive)) return false;
			fs.rmSync(list, { recursive: true });
			return true;
		} catch {
			return false;
		}
	}
}
