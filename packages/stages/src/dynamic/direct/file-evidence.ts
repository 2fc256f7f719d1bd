import { readFile, stat } from "node:fs/promises";
import { resolve } from "node:path";
import { QuotableText } from "@piw/kit";
import type { FilePlace } from "./citations.ts";

const MAX_FILE_BYTES = 16 * 1024 * 1024;

/** Nothing if there is no such file. `text` is absent from one that is too large to check. */
async function open(cwd: string, file: string): Promise<{ text?: string } | undefined> {
	try {
		const path = resolve(cwd, file);
		const info = await stat(path);
		if (!info.isFile()) return undefined;
		return info.size > MAX_FILE_BYTES ? {} : { text: await readFile(path, "utf8") };
	} catch {
		return undefined;
	}
}

export async function placeProblem(cwd: string, { file, line }: FilePlace): Promise<string[]> {
	const opened = await open(cwd, file);
	if (!opened) return [`There is no file ${file}. Cite a file that you read, by its whole path.`];
	const lineCount = opened.text?.replace(/\n$/, "").split("\n").length ?? line;
	return line <= lineCount ? [] : [`You cite ${file}:${line}, but it ends at line ${lineCount}.`];
}

export async function fileMayHold(cwd: string, file: string, quote: string): Promise<boolean> {
	const opened = await open(cwd, file);
	if (opened?.text === undefined) return opened !== undefined;
	return new QuotableText(opened.text).find(quote) !== undefined;
}
