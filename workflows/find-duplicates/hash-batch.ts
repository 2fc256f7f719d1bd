import { createHash } from "node:crypto";
import { constants, open } from "node:fs/promises";
import type { WorkflowActionContext } from "@piw/engine";
import { type Candidate, readingOrder } from "./candidates.ts";
import { createMeter } from "./meter.ts";
import { onDisk, skipReason } from "./paths.ts";
import type { Scan } from "./scan.ts";

const BATCH_FILES = 1_000;
const BATCH_BYTES = 256 * 2 ** 20;
const MAX_BATCHES_BY_SIZE = 2_000;
const READERS = 8;
const CHUNK_BYTES = 256 * 2 ** 10;
const MEGABYTE = 1e6;
/** A path may have become a link or a pipe since the scan, and opening a pipe would block. */
const READ_FLAGS = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;

/** One step's output. It holds its own files alone, so the run stores each digest once. */
export interface Batch {
	/** For each candidate in turn: its SHA-256, or the reason that it was skipped. */
	digests: string[];
	/** How many candidates, and how many of their bytes, are behind this batch's end. */
	files: number;
	bytes: number;
	more: boolean;
}

export async function hashBatch(
	context: WorkflowActionContext,
	scan: Scan,
	previous: Pick<Batch, "files" | "bytes"> = { files: 0, bytes: 0 },
): Promise<Batch> {
	const { folder } = scan;
	const candidateBytes = scan.candidates.bytes;
	const candidates = await readingOrder(scan.candidates);
	if (candidates.length === 0) return { digests: [], files: 0, bytes: 0, more: false };
	const [scale, unit] = candidateBytes < 10 * MEGABYTE ? [1, "bytes"] : [MEGABYTE, "MB"];
	const total = candidateBytes / scale;
	const meter = createMeter(context, "overall", { label: "Comparing", total, unit });
	const batch = nextBatch(candidates, previous.files, candidateBytes);
	const queue = batch.entries();
	const digests = batch.map(() => "");
	let { bytes } = previous;

	const reader = async (): Promise<void> => {
		const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
		for (const [index, [path, size]] of queue) {
			let left = size;
			const onRead = (count: number): unknown => {
				context.signal.throwIfAborted();
				left -= count;
				bytes += count;
				return meter.advance(bytes / scale);
			};
			digests[index] = await hashFile(onDisk(folder, path), size, buffer, onRead).catch(skipReason);
			await onRead(left);
		}
	};
	await meter.advance(bytes / scale);
	await Promise.all(Array.from({ length: READERS }, reader));

	const files = previous.files + batch.length;
	const more = files < candidates.length;
	if (!more) await meter.finish(total);
	return { digests, files, bytes, more };
}

function nextBatch(candidates: Candidate[], start: number, candidateBytes: number): Candidate[] {
	let room = Math.max(BATCH_BYTES, candidateBytes / MAX_BATCHES_BY_SIZE);
	const batch: Candidate[] = [];
	for (const candidate of candidates.slice(start, start + BATCH_FILES)) {
		batch.push(candidate);
		room -= candidate[1];
		if (room <= 0) break;
	}
	return batch;
}

async function hashFile(
	path: Buffer,
	size: number,
	buffer: Buffer,
	onRead: (count: number) => unknown,
): Promise<string> {
	const file = await open(path, READ_FLAGS);
	try {
		const before = await file.stat();
		if (!before.isFile() || before.size !== size) return "changed";
		const hash = createHash("sha256");
		for (let left = size; left > 0; ) {
			const { bytesRead } = await file.read(buffer, 0, Math.min(left, buffer.length));
			if (bytesRead === 0) return "changed";
			hash.update(buffer.subarray(0, bytesRead));
			left -= bytesRead;
			await onRead(bytesRead);
		}
		// Only a file that took several reads can have been caught half written.
		if (size > buffer.length && (await file.stat()).mtimeMs !== before.mtimeMs) return "changed";
		return hash.digest("base64url");
	} finally {
		await file.close();
	}
}
