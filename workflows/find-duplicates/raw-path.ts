import { sep } from "node:path";

/** A path under the scanned folder, one character a byte, since a name need not be valid UTF-8. */
export type RawPath = string;

export const RAW_ENCODING = "latin1";

export const onDisk = (folder: string, path: RawPath): Buffer =>
	Buffer.concat([Buffer.from(folder + sep), Buffer.from(path, RAW_ENCODING)]);

export const readable = (path: RawPath): string => Buffer.from(path, RAW_ENCODING).toString();
