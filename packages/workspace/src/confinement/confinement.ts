import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join, relative } from "node:path";
import { isInside, removeAll } from "../git/disk.ts";
import { sandboxedEnv, withoutKeys } from "./command-env.ts";
import { ProtectedFolders } from "./protected-folders.ts";
import { accessTo, type Bounds, cacheFolder, type Rule, realPathOf, rulesFor } from "./rules.ts";
import type { Sandbox } from "./sandbox.ts";

const { O_CREAT, O_DIRECTORY, O_NOFOLLOW, O_NONBLOCK, O_TRUNC, O_WRONLY } = fs.constants;

export interface ConfinementOptions extends Bounds {
	/** Without one, commands are not bounded. They still get no keys. */
	sandbox?: Sandbox;
	/** Variables to set for each command. */
	env?: Record<string, string>;
	/** Variables that the person lets through as they are. */
	passEnv?: readonly string[];
	/** Further variables that no command gets. */
	keys?: readonly string[];
}

export interface Command {
	argv: string[];
	cwd: string;
	env?: NodeJS.ProcessEnv;
	/** Further variables that hold a provider's key. */
	keys?: string[];
}

/** How a file tool may go ahead. */
export interface Clearance {
	/** Use this in place of the path that was asked for. */
	path?: string;
	/** Paths from that one, of which a search must show nothing. */
	hidden: string[];
}

/** Holds one task's tools within its bounds. Nothing touches the disk until a tool does. */
export class Confinement {
	readonly #options: ConfinementOptions;
	readonly #protected: ProtectedFolders;
	#known: Rule[] | undefined;
	#temporary: string | undefined;

	constructor(options: ConfinementOptions) {
		this.#options = options;
		this.#protected = new ProtectedFolders(options.project, options.agentDir);
	}

	/** Resolved once, so that no link which the agent makes later can move a rule. */
	get #rules(): Rule[] {
		if (!this.#known) this.#protected.restore();
		this.#known ??= rulesFor(this.#options);
		return this.#known;
	}

	get #temporaryFolder(): string {
		this.#temporary ??= fs.mkdtempSync(join(fs.realpathSync(tmpdir()), "piw-task-"));
		return this.#temporary;
	}

	/** For a model whose write was refused. */
	get advice(): string {
		const { root, project, writable = [], sandbox } = this.#options;
		const temporary = sandbox?.replacesTmp ? "a new name in /tmp" : this.#temporaryFolder;
		const except = root === project ? ", apart from its .git, .pi, .claude and .agents" : "";
		return [
			root ? `You may write in ${root}${except}.` : "This task is read-only.",
			...(writable.length > 0 ? [`You may also write to ${writable.join(", ")}.`] : []),
			`For temporary files, use ${temporary}.`,
		].join(" ");
	}

	/** As in the sandbox, a name that the real `/tmp` lacks belongs to the task's own. */
	#inTemporary(path: string): string | undefined {
		const [top] = /^\/tmp\/[^/]+/.exec(path) ?? [];
		const isOwn = top && this.#options.sandbox?.replacesTmp && !fs.existsSync(top);
		if (!isOwn || accessTo(this.#rules, path) === "write") return undefined;
		return join(this.#temporaryFolder, relative("/tmp", path));
	}

	#requireWritable(real: string, asked: string): void {
		if (this.#temporary && isInside(this.#temporary, real)) return;
		const { project } = this.#options;
		// A repository inside the project has hooks too.
		const own = realPathOf(project);
		const isInGit = isInside(own, real) && /\/\.git(\/|$)/i.test(real.slice(own.length));
		const isGranted = this.#options.writable?.some((path) => /\/\.git(\/|$)/.test(path));
		if (accessTo(this.#rules, real) === "write" && (!isInGit || isGranted)) return;
		const via = real === asked ? "" : `, which leads to ${real},`;
		throw new Error(`${asked}${via} cannot be written. ${this.advice}`);
	}

	/** For an absolute path. It throws, in words for the model, if the task may not use it so. */
	clear(asked: string, use: "read" | "write"): Clearance {
		const path = this.#inTemporary(asked);
		const real = realPathOf(path ?? asked);
		// The file tools run in a process that holds the keys, and /proc would show them.
		const rules: Rule[] = [...this.#rules, { path: "/proc", access: "none" }];
		if (use === "write") this.#requireWritable(real, asked);
		else if (accessTo(rules, real) === "none") {
			throw new Error(
				`${asked} is hidden from agents, since it may hold keys or piw's own records.`,
			);
		}
		const below = rules.filter((rule) => rule.access === "none" && isInside(real, rule.path));
		return { path, hidden: below.map((rule) => relative(real, rule.path)) };
	}

	/** Makes the file and its folders. A command that swaps a link in meanwhile gains nothing. */
	writeFile(asked: string, content: string): void {
		const real = realPathOf(asked);
		this.#requireWritable(real, asked);
		inFolder(dirname(real), (folder) => {
			const flags = O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_NONBLOCK;
			const file = fs.openSync(join(folder, basename(real)), flags);
			try {
				fs.writeFileSync(file, content);
			} finally {
				fs.closeSync(file);
			}
		});
	}

	/** What to start in place of a command. */
	command({ argv, cwd, env = process.env, keys = [] }: Command): Command {
		const { sandbox, agentDir, project, passEnv = [], keys: own = [] } = this.#options;
		const plain = withoutKeys({ ...env, ...this.#options.env }, [...keys, ...own], passEnv);
		if (!sandbox) return { argv, cwd, env: plain };
		// A command may signal this process, and on this signal Node would open its debugger to it.
		if (process.listenerCount("SIGUSR1") === 0) process.on("SIGUSR1", () => {});
		const rules = this.#rules;
		const temporary = this.#temporaryFolder;
		const cache = cacheFolder(agentDir);
		fs.mkdirSync(cache, { recursive: true, mode: 0o700 });
		if (accessTo(rules, realPathOf(project)) === "write") this.#protected.hold(sandbox);
		const folders = { cache, temporary: sandbox.replacesTmp ? "/tmp" : temporary };
		const inside = sandboxedEnv(plain, folders, passEnv);
		return { argv: sandbox.wrap({ argv, cwd, env: inside, rules, temporary }), cwd, env: inside };
	}

	/** Call it after each command. It undoes what the sandbox cannot refuse, and gives those paths. */
	restore(): string[] {
		return this.#protected.restore();
	}

	/** Call it once the task's commands have ended. Never rejects. */
	async close(): Promise<void> {
		this.#protected.release();
		if (this.#temporary) await removeAll(this.#temporary).catch(() => {});
	}
}

/** Makes a folder, and gives `use` a path to it that no rename can lead elsewhere, where the system has one. */
function inFolder(real: string, use: (folder: string) => void): void {
	if (process.platform !== "linux") {
		fs.mkdirSync(real, { recursive: true });
		use(real);
		return;
	}
	if (!fs.existsSync(real)) {
		inFolder(dirname(real), (parent) =>
			fs.mkdirSync(join(parent, basename(real)), { recursive: true }),
		);
	}
	const handle = fs.openSync(real, O_DIRECTORY);
	try {
		const pinned = `/proc/self/fd/${handle}`;
		if (fs.readlinkSync(pinned) !== real) throw new Error(`${real} has just been replaced.`);
		use(pinned);
	} finally {
		fs.closeSync(handle);
	}
}
