import type { BigIntStats } from "node:fs";
import { lstat, readdir, stat } from "node:fs/promises";
import type { WorkflowActionContext } from "@piw/engine";
import { type Candidate, type PackedCandidates, packCandidates } from "./candidates.ts";
import { createMeter } from "./meter.ts";
import { onDisk, RAW_ENCODING, type RawPath, type SkipReason, skipReason } from "./paths.ts";

const MAX_FILES = 1_000_000;
const PATHS_AT_ONCE = 64;

export interface Scan {
	folder: string;
	files: number;
	/** Further names of files that were already counted. They take no space. */
	hardLinks: number;
	skipped: [RawPath, SkipReason][];
	candidates: PackedCandidates;
}

/** Lists regular files. It follows no symbolic link below the folder, so it cannot loop. */
export async function scanFolder(
	context: WorkflowActionContext,
	folder: string,
	minBytes: number,
	maxFiles = MAX_FILES,
): Promise<Scan> {
	const meter = createMeter(context, "files", { label: "Listing", unit: "files" });
	const pending = await listRoot(folder);
	const sized: Candidate[] = [];
	const inodes = new Set<string>();
	const found = { files: 0, hardLinks: 0, skipped: [] as Scan["skipped"] };

	const isNew = ({ dev, ino }: BigIntStats): boolean =>
		// Some file systems number no inodes.
		ino === 0n || inodes.size < inodes.add(`${dev}:${ino}`).size;
	const skip = (path: RawPath, error: unknown): undefined => {
		found.skipped.push([path, skipReason(error)]);
	};
	const addFile = (path: RawPath, stats: BigIntStats): void => {
		found.files++;
		const bytes = Number(stats.size);
		if (stats.nlink > 1n && !isNew(stats)) found.hardLinks++;
		else if (bytes >= minBytes) sized.push([path, bytes]);
	};

	while (pending.length > 0) {
		context.signal.throwIfAborted();
		await meter.advance(found.files);
		const paths = pending.splice(-PATHS_AT_ONCE);
		const entries = await Promise.all(
			paths.map((path) =>
				lstat(onDisk(folder, path), { bigint: true }).catch((error) => skip(path, error)),
			),
		);
		const folders: RawPath[] = [];
		for (const [index, path] of paths.entries()) {
			const stats = entries[index];
			if (stats?.isFile()) addFile(path, stats);
			// A bind mount can show one folder twice.
			else if (stats?.isDirectory() && isNew(stats)) folders.push(path);
		}
		if (found.files > maxFiles) {
			const limit = maxFiles.toLocaleString("en-US");
			throw new Error(`${folder} holds more than ${limit} files. Choose a folder inside it.`);
		}
		const listings = await Promise.all(
			folders.map((path) =>
				readdir(onDisk(folder, path), RAW_ENCODING).catch((error) => skip(path, error)),
			),
		);
		for (const [index, path] of folders.entries())
			for (const name of listings[index] ?? []) pending.push(`${path}/${name}`);
	}
	await meter.finish(found.files);

	return { folder, ...found, candidates: await packCandidates(sized) };
}

async function listRoot(folder: string): Promise<RawPath[]> {
	const stats = await stat(folder).catch((error) => {
		if (skipReason(error) === "unreadable") throw error;
	});
	if (!stats) throw new Error(`There is no folder at ${folder}.`);
	if (!stats.isDirectory()) throw new Error(`${folder} is a file. Name a folder to search.`);
	return readdir(folder, RAW_ENCODING);
}
