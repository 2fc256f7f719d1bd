// What a sandbox cannot do for the project's protected folders by itself.
//
// Bubblewrap can only protect a folder that exists, so an empty one is made for each that does not.
// Removing it would take the protection from every command that is running, so the last task does.
//
// A sandbox protects where a link leads, and lets a command replace the link. So that is put back.

import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { join } from "node:path";
import { Holders } from "./holders.ts";
import { protectedIn, realPathOf } from "./rules.ts";

const statOf = (path: string): fs.Stats | undefined =>
	fs.lstatSync(path, { throwIfNoEntry: false });
const targetOf = (path: string): string | undefined =>
	statOf(path)?.isSymbolicLink() ? fs.readlinkSync(path) : undefined;

/** Keeps them as they are while one task's commands run. */
export class ProtectedFolders {
	readonly #project: string;
	readonly #placeholders: Holders;
	readonly #links: Holders;
	#known: string[] | undefined;

	constructor(project: string, agentDir: string) {
		this.#project = project;
		this.#placeholders = new Holders(join(agentDir, "piw", "placeholders"));
		this.#links = new Holders(join(agentDir, "piw", "links"));
	}

	get #paths(): string[] {
		this.#known ??= protectedIn(realPathOf(this.#project));
		return this.#known;
	}

	/** Call it before each command that may write in the project. */
	hold({ needsFolders }: { needsFolders: boolean }): void {
		for (const path of this.#paths) {
			// Another task's command may have changed the link just now.
			const target = this.#links.noteOn(path) ?? targetOf(path);
			if (target !== undefined) this.#links.join(path, target);
			else if (needsFolders && (!statOf(path) || this.#placeholders.isListed(path))) {
				this.#placeholders.join(path);
				if (!statOf(path)) fs.mkdirSync(path, { recursive: true });
			}
		}
	}

	/** Gives the links that had changed. What took their place is kept, since it may be the user's. */
	restore(): string[] {
		return this.#paths.filter((path) => {
			const target = this.#links.noteOn(path);
			if (target === undefined || targetOf(path) === target) return false;
			if (statOf(path)) fs.renameSync(path, `${path}.set-aside-${randomUUID().slice(0, 8)}`);
			fs.symlinkSync(target, path);
			return true;
		});
	}

	/** Also removes the empty folders that a dead process left. Never throws. */
	release(): void {
		try {
			this.restore();
		} catch {
			// The project has gone.
		}
		for (const path of this.#known ?? []) {
			this.#links.leave(path);
			try {
				if (this.#placeholders.leave(path)) fs.rmdirSync(path);
			} catch {
				// The user has begun to use it.
			}
		}
	}
}
