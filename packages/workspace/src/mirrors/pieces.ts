import * as fs from "node:fs";
import { open } from "node:fs/promises";
import { join } from "node:path";
import { WorktreeError } from "../errors.ts";
import { foldersOf } from "../git/changes.ts";
import { diskPath } from "../git/disk.ts";
import { toText } from "../git/git.ts";

// Files on their way from one machine to another. They travel as they are on disk, so the owner's
// git sees the very bytes that it would have seen in a checkout of its own.

const { O_NOFOLLOW, O_NONBLOCK, O_RDONLY } = fs.constants;
const PIECE_BYTES = 1_500_000;
const MAX_TRANSFER_BYTES = 4 * 2 ** 30;

/** The parts of a checkout's `.git` that are the agent's work. The rest is each machine's own. */
export const AGENT_GIT =
	/^\.git\/([A-Z_]+$|index$|packed-refs$|(refs|logs|objects(?!\/info)|rebase-merge|rebase-apply|sequencer)(\/|$))/;

/** What is at a path now. A large file is several pieces in a row. Paths are byte strings. */
export interface Piece {
	path: string;
	kind: "file" | "more" | "link" | "folder" | "none";
	mode?: number;
	base64?: string;
}

const lstatAt = (root: string, path: string): fs.Stats | undefined =>
	fs.lstatSync(diskPath(root, path), { throwIfNoEntry: false });

/** Nothing is behind a link: git would not follow it, and it may lead to what is hidden from agents. */
export function entryAt(root: string, path: string): fs.Stats | undefined {
	const isReachable = foldersOf(path).every((folder) => lstatAt(root, folder)?.isDirectory());
	return isReachable ? lstatAt(root, path) : undefined;
}

/** `root` has no link in it. `name` is the path that the pieces carry. */
export async function* piecesOf(root: string, path: string, name = path): AsyncGenerator<Piece> {
	const [stats, source] = [entryAt(root, path), diskPath(root, path)];
	if (stats?.isSymbolicLink()) {
		return yield { path: name, kind: "link", base64: fs.readlinkSync(source, "base64") };
	}
	if (!stats?.isFile()) return yield { path: name, kind: stats?.isDirectory() ? "folder" : "none" };
	const file = await open(source, O_RDONLY | O_NOFOLLOW | O_NONBLOCK).catch((error) => {
		if (error.code !== "ENOENT") throw error;
	});
	try {
		// A job in the background may have removed it, or swapped a link in on the way to it.
		const isSame = process.platform !== "linux" || (file && source.equals(pathOf(file.fd)));
		if (!file || !isSame) return yield { path: name, kind: "none" };
		for (let at = 0; at === 0 || at < stats.size; at += PIECE_BYTES) {
			const room = Buffer.allocUnsafe(Math.min(PIECE_BYTES, stats.size - at));
			const { bytesRead } = await file.read(room, 0, room.length, at);
			const base64 = room.toString("base64", 0, bytesRead);
			yield { path: name, kind: at === 0 ? "file" : "more", mode: stats.mode & 0o777, base64 };
		}
	} finally {
		await file?.close();
	}
}

const pathOf = (fd: number): Buffer => fs.readlinkSync(`/proc/self/fd/${fd}`, "buffer");

function requireInside(path: string): void {
	const isPlain = path.split("/").every((step) => !/^\.{0,2}$|\0/.test(step));
	const isInGit = /^\.git(\/|$)/i.test(path) && !AGENT_GIT.test(path);
	if (isPlain && !isInGit && !(process.platform === "win32" && /[\\:]/.test(path))) return;
	throw new WorktreeError("outside_repository", `A checkout cannot take "${toText(path)}".`);
}

/** Gathers pieces in `spool`, so that a transfer which breaks off changes nothing in `root`. */
export class Inbox {
	readonly #root: string;
	readonly #spool: string;
	#entries: Omit<Piece, "base64">[] = [];
	#folder: string | undefined;
	#bytes = 0;

	/** `spool` is a folder on the same disk. */
	constructor(root: string, spool: string) {
		this.#root = root;
		this.#spool = spool;
	}

	add({ base64 = "", ...entry }: Piece): void {
		requireInside(entry.path);
		const content = Buffer.from(base64, "base64");
		this.#bytes += content.length;
		if (this.#bytes > MAX_TRANSFER_BYTES) {
			throw new WorktreeError(
				"git_failed",
				"More than 4 GiB of files would have to travel at once.",
			);
		}
		this.#folder ??= fs.mkdtempSync(join(this.#spool, ".inbox-"));
		if (entry.kind !== "more") this.#entries.push(entry);
		const file = join(this.#folder, String(this.#entries.length - 1));
		if (entry.kind === "link") fs.symlinkSync(content, file);
		else if (entry.kind === "file") fs.writeFileSync(file, content);
		else if (entry.kind !== "more") return;
		else if (this.#entries.at(-1)?.kind === "file") fs.appendFileSync(file, content);
	}

	/** Puts them all in place without yielding, and gives their paths. It follows no link. */
	commit(): string[] {
		const entries = this.#entries;
		const remove = (path: string): void =>
			fs.rmSync(diskPath(this.#root, path), { recursive: true, force: true });
		// First, since on a disk that ignores letter case a new name may stand for an old file.
		for (const { path, kind } of entries)
			if (kind === "none" && entryAt(this.#root, path)) remove(path);
		entries.forEach(({ path, kind, mode = 0o644 }, index) => {
			if (kind === "none") return;
			for (const folder of [...foldersOf(path), ...(kind === "folder" ? [path] : [])]) {
				if (lstatAt(this.#root, folder)?.isDirectory()) continue;
				remove(folder);
				fs.mkdirSync(diskPath(this.#root, folder));
			}
			if (kind === "folder") return;
			const file = join(this.#folder ?? "", String(index));
			if (kind === "file") fs.chmodSync(file, mode & 0o777);
			if (lstatAt(this.#root, path)?.isDirectory()) remove(path);
			fs.renameSync(file, diskPath(this.#root, path));
		});
		this.discard();
		return entries.map(({ path }) => path);
	}

	discard(): void {
		if (this.#folder) fs.rmSync(this.#folder, { recursive: true, force: true });
		[this.#entries, this.#folder, this.#bytes] = [[], undefined, 0];
	}
}
