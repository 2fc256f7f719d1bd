import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import type { PlanContext } from "@piw/engine";
import { BINARY_PREFIX, TEXT_PREFIX } from "../load/bundle.ts";
import { KIT, kitLink } from "../load/kit.ts";
import { FRESH_PREFIX } from "../steps/helper-context.ts";

export type Documents = Pick<PlanContext, "document" | "documentNames">;

/** Readers see the old file or the new one, never part of one. */
export function writeWhole(path: string, content: string | Uint8Array): void {
	const draft = `${path}.${process.pid}.tmp`;
	writeFileSync(draft, content, { mode: 0o600 });
	renameSync(draft, path);
}

/**
 * Writes files into a folder, in order. A new folder appears with all of them at once, which takes
 * one rename and not one for each.
 */
export function writeFiles(folder: string, files: [name: string, text: string][]): void {
	if (existsSync(folder)) {
		for (const [name, text] of files) writeWhole(join(folder, name), text);
		return;
	}
	const draft = join(dirname(folder), `.${basename(folder)}.${process.pid}.tmp`);
	mkdirSync(draft, { recursive: true });
	try {
		for (const [name, text] of files) writeFileSync(join(draft, name), text, { mode: 0o600 });
		renameSync(draft, folder);
	} catch (error) {
		rmSync(draft, { recursive: true, force: true });
		// Another writer, such as an export, may have made the folder meanwhile.
		if (!existsSync(folder)) throw error;
		writeFiles(folder, files);
	}
}

/** Makes a folder that other users cannot read and that git ignores. */
export function makePrivateFolder(folder: string): void {
	mkdirSync(dirname(folder), { recursive: true });
	mkdirSync(folder, { recursive: true, mode: 0o700 });
	if (!existsSync(join(folder, ".gitignore"))) writeWhole(join(folder, ".gitignore"), "*\n");
}

function writeDeep(path: string, content: string | Uint8Array): void {
	mkdirSync(dirname(path), { recursive: true });
	writeWhole(path, content);
}

/** Writes a run document under its name. One whose name would leave the folder is passed over. */
export function writeDocument(folder: string, documents: Documents, name: string): void {
	const text = documents.document(name);
	if (text === undefined || name.startsWith(FRESH_PREFIX) || name.split(/[\\/]/).includes(".."))
		return;
	const isBinary = name.startsWith(BINARY_PREFIX);
	const path = join(folder, isBinary ? TEXT_PREFIX + name.slice(BINARY_PREFIX.length) : name);
	writeDeep(path, isBinary ? Buffer.from(text, "base64") : text);
}

/**
 * Puts a run's bundle on disk when its code is needed: in the run folder, where imports find the
 * project's packages, or else in a temporary one. Files from an earlier owner are never trusted.
 */
export function createBundleFiles(
	documents: Documents,
	runFolder: string | undefined,
	kitDir: string | undefined,
): { path(ref?: string): string; close(): Promise<void> } {
	let temporary: string | undefined;
	let root: string | undefined;
	const restore = (folder: string): string => {
		makePrivateFolder(folder);
		for (const prefix of [TEXT_PREFIX, BINARY_PREFIX]) {
			for (const name of documents.documentNames(prefix)) writeDocument(folder, documents, name);
		}
		// The link hides a project's own @piw/workflows, so only a bundle that needs it gets one.
		const namesKit = (name: string) => documents.document(name)?.includes(KIT);
		if (kitDir !== undefined && documents.documentNames(TEXT_PREFIX).some(namesKit)) {
			for (const [name, text] of Object.entries(kitLink(kitDir)))
				writeDeep(join(folder, name), text);
		}
		return join(folder, TEXT_PREFIX);
	};
	const restoreSomewhere = (): string => {
		try {
			if (runFolder !== undefined) return restore(runFolder);
		} catch {
			// The mirror reports a run folder that cannot be written, and the run goes on without it.
		}
		temporary ??= mkdtempSync(join(tmpdir(), "piw-bundle-"));
		return restore(temporary);
	};
	return {
		path(ref = "") {
			if (root === undefined || !existsSync(join(root, ref))) root = restoreSomewhere();
			return resolve(root, ref);
		},
		async close() {
			if (temporary) await rm(temporary, { recursive: true, force: true });
		},
	};
}
