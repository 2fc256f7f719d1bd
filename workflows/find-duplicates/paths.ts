import { sep } from "node:path";

/** A path under the scanned folder, one character a byte, since a name need not be valid UTF-8. */
export type RawPath = string;

export const RAW_ENCODING = "latin1";

export const onDisk = (folder: string, path: RawPath): Buffer =>
	Buffer.concat([Buffer.from(folder + sep), Buffer.from(path, RAW_ENCODING)]);

export const readable = (path: RawPath): string => Buffer.from(path, RAW_ENCODING).toString();

export type SkipReason = "unreadable" | "changed";

/** What a path gives once it has gone, or has become another kind of thing. */
const GONE = new Set(["ENOENT", "ENOTDIR", "ELOOP", "ENXIO"]);
/** These say nothing about the file, so they fail the step, which can be resumed. */
const OUR_OWN = new Set(["EMFILE", "ENFILE", "ENOMEM"]);

/** Why a file system error leaves a path out. Any other error is thrown again. */
export function skipReason(error: unknown): SkipReason {
	const { code = "", syscall } = error as NodeJS.ErrnoException;
	if (!syscall || OUR_OWN.has(code)) throw error;
	return GONE.has(code) ? "changed" : "unreadable";
}
