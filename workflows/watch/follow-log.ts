import { createHash } from "node:crypto";
import { constants, type FileHandle, open, readdir } from "node:fs/promises";
import { join, parse } from "node:path";

/** A check reads no more than this, from the end, however much the log has grown. */
export const MAX_READ_BYTES = 4 * 2 ** 20;
const MARK_BYTES = 1_024;
const MAX_ROTATED_FILES = 100;
const LF = 0x0a;
const CR = 0x0d;
/** Windows PowerShell's `>` starts a file with one of these. */
const UTF16_MARKS = ["fffe", "feff"];

/** Where reading goes on. No file stays open between checks, so this is all that a restart needs. */
export interface LogPosition {
	/** Just past the last whole line. */
	offset: number;
	size: number;
	/** A hash of the bytes before `offset`. If they differ, the log was replaced or truncated. */
	mark: string;
}

interface LogRead {
	text: string;
	position: LogPosition;
}

/** Returns what has been added since `position`. Throws if the log cannot be read. */
export async function followLog(path: string, position?: LogPosition): Promise<LogRead> {
	return withFile(path, async (file, size) => {
		if (UTF16_MARKS.includes((await readRange(file, 0, 2)).toString("hex")))
			throw new Error("the log is UTF-16; have the job write UTF-8");
		if (position && (await continues(file, position)))
			return readFrom(file, position.offset, size, size === position.size);
		const rest = position ? await restOfRotated(path, position) : "";
		const fresh = await readFrom(file, 0, size, false);
		return { ...fresh, text: rest ? `${rest}\n${fresh.text}` : fresh.text };
	}).catch((error: NodeJS.ErrnoException) => {
		throw error.code === "ENOENT" ? new Error("the log does not exist") : error;
	});
}

async function withFile<T>(
	path: string,
	use: (file: FileHandle, size: number) => Promise<T>,
): Promise<T> {
	// Without O_NONBLOCK, opening a pipe would wait for a writer.
	const file = await open(path, constants.O_RDONLY | constants.O_NONBLOCK);
	try {
		const stats = await file.stat();
		if (!stats.isFile()) throw new Error("the log is not a regular file");
		return await use(file, stats.size);
	} finally {
		await file.close();
	}
}

async function readRange(file: FileHandle, start: number, end: number): Promise<Buffer> {
	const length = Math.max(0, end - start);
	const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(length), 0, length, start);
	return buffer.subarray(0, bytesRead);
}

async function markAt(file: FileHandle, offset: number): Promise<string> {
	const bytes = await readRange(file, Math.max(0, offset - MARK_BYTES), offset);
	return createHash("sha256").update(bytes).digest("base64url");
}

const continues = async (file: FileHandle, { offset, mark }: LogPosition): Promise<boolean> =>
	(await markAt(file, offset)) === mark;

/** An unfinished line may be half a number, so it counts only once the file is `atRest`. */
async function readFrom(
	file: FileHandle,
	from: number,
	size: number,
	atRest: boolean,
): Promise<LogRead> {
	const start = Math.max(from, size - MAX_READ_BYTES);
	const bytes = await readRange(file, start, size);
	const first = start > from ? bytes.findIndex((byte) => byte === LF || byte === CR) + 1 : 0;
	const whole = Math.max(bytes.lastIndexOf(LF), bytes.lastIndexOf(CR)) + 1;
	const offset = start + whole;
	return {
		text: new TextDecoder().decode(bytes.subarray(first, atRest ? bytes.length : whole)),
		position: { offset, size, mark: await markAt(file, offset) },
	};
}

/** The job's last words may have gone to the old file, which is now `job.log.1` or the like. */
async function restOfRotated(path: string, position: LogPosition): Promise<string> {
	const { dir, base } = parse(path);
	const siblings = (await readdir(dir).catch(() => []))
		.filter((sibling) => sibling !== base && sibling.startsWith(base))
		.slice(-MAX_ROTATED_FILES);
	for (const sibling of siblings) {
		const rest = await withFile(join(dir, sibling), async (file, size) =>
			(await continues(file, position)) ? readFrom(file, position.offset, size, true) : undefined,
		).catch(() => undefined);
		if (rest) return rest.text;
	}
	return "";
}
