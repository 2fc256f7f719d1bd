import type { BigIntStats } from "node:fs";
import { lstat, readdir, stat } from "node:fs/promises";
import type { WorkflowActionContext } from "@piw/engine";
import { createMeter } from "./meter.ts";
import { onDisk, RAW_ENCODING, type RawPath } from "./raw-path.ts";
import { type SkipReason, skipReason } from "./skip.ts";

export const MAX_FILES = 1_000_000;
const PATHS_AT_ONCE = 64;

export type Candidate = [path: RawPath, bytes: number];

export interface Scan {
	folder: string;
	files: number;
	/** Further names of files that were already counted. They take no space. */
	hardLinks: number;
	skipped: [RawPath, SkipReason][];
	/** The files that share their size with another, in the order to read them. */
	candidates: Candidate[];
	candidateBytes: number;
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
	const bySize = new Map<number, RawPath[]>();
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
		else if (bytes >= minBytes && !bySize.get(bytes)?.push(path)) bySize.set(bytes, [path]);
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

	const candidates = [...bySize]
		.filter(([, paths]) => paths.length > 1)
		.sort(([a], [b]) => a - b)
		.flatMap(([bytes, paths]) => paths.map((path): Candidate => [path, bytes]));
	const candidateBytes = candidates.reduce((sum, [, bytes]) => sum + bytes, 0);
	return { folder, ...found, candidates: mixSizes(candidates, candidateBytes), candidateBytes };
}

async function listRoot(folder: string): Promise<RawPath[]> {
	const stats = await stat(folder).catch((error) => {
		if (skipReason(error) === "unreadable") throw error;
	});
	if (!stats) throw new Error(`There is no folder at ${folder}.`);
	if (!stats.isDirectory()) throw new Error(`${folder} is a file. Name a folder to search.`);
	return readdir(folder, RAW_ENCODING);
}

/**
 * Small files cost far more time a byte than large ones. Mixing the two keeps the share of bytes
 * read level with the share of files, which steadies the ETA. The very largest, which no mixing can
 * hide, come last, when there is little left to misjudge.
 */
function mixSizes(ascending: Candidate[], totalBytes: number): Candidate[] {
	const meanBytes = totalBytes / ascending.length;
	const small = ascending.filter(([, bytes]) => bytes <= meanBytes).reverse();
	const large = ascending.filter(([, bytes]) => bytes > meanBytes).reverse();
	let bytes = 0;
	return ascending.map((_, taken) => {
		const behind = bytes < taken * meanBytes;
		const candidate = ((behind && large.pop()) || small.pop() || large.pop()) as Candidate;
		bytes += candidate[1];
		return candidate;
	});
}
