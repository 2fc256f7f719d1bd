import { promisify } from "node:util";
import { deflate, inflate } from "node:zlib";
import type { RawPath } from "./paths.ts";

/** A step's output may be 64 MiB, and the list shares it with the skipped paths. */
const MAX_PACKED_CHARS = 56 * 2 ** 20;

/** A file that shares its size with another. */
export type Candidate = [path: RawPath, bytes: number];

/** Compressed, because a million paths would not fit in a step's output. */
export interface PackedCandidates {
	bytes: number;
	packed: string;
}

export async function packCandidates(files: Candidate[]): Promise<PackedCandidates> {
	const counts = new Map<number, number>();
	for (const [, bytes] of files) counts.set(bytes, (counts.get(bytes) ?? 0) + 1);
	const candidates = files.filter(([, bytes]) => counts.get(bytes) !== 1);
	const packed = (await promisify(deflate)(JSON.stringify(candidates))).toString("base64");
	if (packed.length > MAX_PACKED_CHARS)
		throw new Error("The list of files is too large to store. Choose a smaller folder.");
	const bytes = candidates.reduce((sum, [, size]) => sum + size, 0);
	return { bytes, packed };
}

/** Every batch needs the list, and only the first in each process pays for it. */
const unpacked = new WeakMap<PackedCandidates, Candidate[]>();

/** The candidates in the order to read them, which is the same every time. */
export async function readingOrder(stored: PackedCandidates): Promise<Candidate[]> {
	const known = unpacked.get(stored);
	if (known) return known;
	const json = await promisify(inflate)(Buffer.from(stored.packed, "base64"));
	const ascending = (JSON.parse(json.toString()) as Candidate[]).sort((a, b) => a[1] - b[1]);
	const order = mixSizes(ascending, stored.bytes);
	unpacked.set(stored, order);
	return order;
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
