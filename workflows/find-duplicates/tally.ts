import { readingOrder } from "./candidates.ts";
import type { Batch } from "./hash-batch.ts";
import { type RawPath, readable, type SkipReason } from "./paths.ts";
import type { Scan } from "./scan.ts";

export interface DuplicateSet {
	bytesEach: number;
	copies: number;
	/** Relative to the folder. */
	paths: string[];
}

/** The run's result. Counts cover everything, and each list is cut to `top` entries. */
export interface Findings {
	folder: string;
	files: number;
	hardLinks: number;
	sets: number;
	/** What would go if each set kept one file. */
	extraCopies: number;
	wastedBytes: number;
	skipped?: Record<SkipReason, number> & { paths: string[] };
	largest: DuplicateSet[];
}

export const wasteOf = ({ bytesEach, copies }: DuplicateSet): number => bytesEach * (copies - 1);

export async function tally(scan: Scan, batches: Batch[], top: number): Promise<Findings> {
	const candidates = await readingOrder(scan.candidates);
	const digests = batches.flatMap((batch) => batch.digests);
	const skipped = [...scan.skipped];
	const byDigest = new Map<string, { bytesEach: number; paths: RawPath[] }>();
	for (const [index, [path, bytesEach]] of candidates.entries()) {
		const digest = digests[index] as string;
		if (digest === "unreadable" || digest === "changed") skipped.push([path, digest]);
		else if (!byDigest.get(digest)?.paths.push(path))
			byDigest.set(digest, { bytesEach, paths: [path] });
	}

	const firstOf = (paths: RawPath[]): string[] => paths.sort().slice(0, top).map(readable);
	const sets = [...byDigest.values()]
		.filter(({ paths }) => paths.length > 1)
		.map(({ bytesEach, paths }) => ({ bytesEach, copies: paths.length, paths: firstOf(paths) }))
		.sort((a, b) => wasteOf(b) - wasteOf(a) || (String(a.paths[0]) < String(b.paths[0]) ? -1 : 1));
	const changed = skipped.filter(([, reason]) => reason === "changed").length;
	return {
		folder: scan.folder,
		files: scan.files,
		hardLinks: scan.hardLinks,
		sets: sets.length,
		extraCopies: sets.reduce((sum, set) => sum + set.copies - 1, 0),
		wastedBytes: sets.reduce((sum, set) => sum + wasteOf(set), 0),
		...(skipped.length > 0 && {
			skipped: {
				unreadable: skipped.length - changed,
				changed,
				paths: firstOf(skipped.map(([path]) => path)),
			},
		}),
		largest: sets.slice(0, top),
	};
}
