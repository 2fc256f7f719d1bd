import {
	mkdirSync,
	readdirSync,
	readFileSync,
	renameSync,
	rmSync,
	statSync,
	writeFileSync,
} from "node:fs";
import { join, resolve } from "node:path";
import { IN_MEMORY } from "./connection.ts";

const PUBLISH_MS = 100;
const RENEW_MS = 1_000;
/** A mark that is not renewed for this long has lost its reader. */
const LAPSE_MS = 5_000;
/** Of a longer reply, readers get the end. */
const MAX_CHARS = 65_536;
const MARK = ".watched";

export interface DraftKey {
	run: number;
	task: number;
	attempt: number;
}

/** A reply that is still streaming. Its writer adds to `text`, and ends it once it is stored. */
export interface Draft {
	text: string;
	end(): void;
}

const nameOf = ({ run, task, attempt }: DraftKey): string => `${run}-${task}-${attempt}`;

/**
 * Shows streaming replies to readers, and never enters the store. They stay in memory until another
 * process leaves a mark in a folder beside the store, and are then copied there. None of this throws.
 */
export class Drafts {
	/** Undefined for a store in memory, which no other process reads. */
	readonly folder: string | undefined;
	readonly #open = new Map<string, Draft>();
	/** The text in each file that this process wrote. */
	readonly #published = new Map<string, string>();
	/** When this process last renewed each of its marks. */
	readonly #marks = new Map<string, number>();
	#timer: NodeJS.Timeout | undefined;

	constructor(storePath: string) {
		this.folder = storePath === IN_MEMORY ? undefined : resolve(`${storePath}-drafts`);
	}

	/** Call it before an agent starts, since a sandbox can hide only a folder that exists. */
	prepare(): void {
		this.#inFolder((folder) => mkdirSync(folder, { recursive: true, mode: 0o700 }));
	}

	/** Takes the place of the attempt's earlier draft. */
	begin(key: DraftKey): Draft {
		const name = nameOf(key);
		const draft: Draft = {
			text: "",
			end: () => {
				if (this.#open.get(name) !== draft) return;
				this.#open.delete(name);
				this.#withdraw(name);
			},
		};
		this.#withdraw(name);
		this.#open.set(name, draft);
		this.#timer ??= setInterval(() => this.#publish(), PUBLISH_MS).unref();
		return draft;
	}

	/** Another process's text comes a moment after the first call, and for as long as calls follow. */
	watch(key: DraftKey): string {
		const name = nameOf(key);
		let text = this.#open.get(name)?.text.slice(-MAX_CHARS);
		if (text !== undefined) return text;
		this.#inFolder((folder) => {
			if (Math.abs(Date.now() - (this.#marks.get(name) ?? 0)) >= RENEW_MS) {
				this.#marks.set(name, Date.now());
				writeFileSync(join(folder, name + MARK), "", { mode: 0o600 });
			}
			text = readFileSync(join(folder, name), "utf8");
		});
		return text ?? "";
	}

	/** Removes lapsed marks, and the text that nobody reads, such as a dead owner's. Gives the rest. */
	sweep(): Set<string> {
		const watched = new Set<string>();
		this.#inFolder((folder) => {
			const files = readdirSync(folder);
			for (const file of files.filter((each) => each.endsWith(MARK))) {
				const at = statSync(join(folder, file), { throwIfNoEntry: false })?.mtimeMs ?? 0;
				if (Date.now() - at < LAPSE_MS) watched.add(file.slice(0, -MARK.length));
			}
			for (const file of files) {
				if (!watched.has(file.split(".")[0] ?? "")) rmSync(join(folder, file), { force: true });
			}
		});
		return watched;
	}

	close(): void {
		clearInterval(this.#timer);
		for (const draft of this.#open.values()) draft.end();
		this.sweep();
	}

	#publish(): void {
		if (this.#open.size === 0) {
			clearInterval(this.#timer);
			this.#timer = undefined;
			return;
		}
		const watched = this.sweep();
		for (const name of this.#published.keys()) if (!watched.has(name)) this.#withdraw(name);
		for (const name of watched) {
			const text = this.#open.get(name)?.text.slice(-MAX_CHARS);
			if (text === undefined || text === this.#published.get(name)) continue;
			this.#published.set(name, text);
			this.#inFolder((folder) => {
				writeFileSync(join(folder, `${name}.new`), text, { mode: 0o600 });
				renameSync(join(folder, `${name}.new`), join(folder, name));
			});
		}
	}

	#withdraw(name: string): void {
		if (this.#published.delete(name))
			this.#inFolder((folder) => rmSync(join(folder, name), { force: true }));
	}

	#inFolder(use: (folder: string) => unknown): void {
		try {
			if (this.folder) use(this.folder);
		} catch {
			// A reply that cannot be shown as it streams is still shown once it is stored.
		}
	}
}
