import { createHash } from "node:crypto";
import { lstat, readFile } from "node:fs/promises";
import { join } from "node:path";
import { git, markdown, readInput, readPaths } from "@piw/workflows/kit";

/**
 * @typedef {{id: string, path: string, version: string}} File
 * @typedef {{digest: string, files: File[]}} Listing
 */

/** @param {string | Uint8Array} content */
function shortHash(content) {
	return createHash("sha256").update(content).digest("hex").slice(0, 8);
}

/**
 * @param {import("@piw/workflows/kit").GitPlace} place
 * @param {string[]} paths
 * @param {string} containing
 */
async function findFiles(place, paths, containing) {
	const listed = await git(
		place,
		"ls-files",
		"-z",
		"--cached",
		"--others",
		"--exclude-standard",
		"--",
		...paths,
	);
	/** @type {File[]} */
	const files = [];
	for (const path of [...new Set(listed.split("\0"))].filter(Boolean).sort()) {
		if (!(await lstat(join(place.cwd, path)).catch(() => undefined))?.isFile()) continue;
		const content = await readFile(join(place.cwd, path));
		if (content.includes(0) || !content.includes(containing)) continue;
		// Task keys ignore case and are cut short, so a path alone would not be unique. `version` makes
		// a rerun notice that the file has changed.
		files.push({ id: `${path.slice(-48)}-${shortHash(path)}`, path, version: shortHash(content) });
	}
	return files;
}

/**
 * Lists the text files to migrate. Code does this, because a model would miss some of 300.
 * @param {import("@piw/workflows/kit").Call} call
 * @returns {Promise<Listing>}
 */
export default async function listFiles({ context }) {
	const {
		paths,
		containing = "",
		testCommand,
	} = readInput(context, ["paths", "containing", "testCommand"]);
	if (typeof containing !== "string") throw new Error("input.containing must be a string.");
	if (typeof testCommand !== "string" || testCommand.trim() === "") {
		throw new Error('input.testCommand must be a shell command, such as "npm test".');
	}
	const wanted = readPaths(paths, "paths");
	try {
		const files = await findFiles({ cwd: context.cwd, signal: context.signal }, wanted, containing);
		if (files.length === 0) throw new Error("No file matches input.paths and input.containing.");
		return { digest: `${markdown.count(files.length, "file")} to migrate.`, files };
	} catch (error) {
		if (!context.dryRun) throw error;
		const digest = `A real run would stop here. ${/** @type {Error} */ (error).message}`;
		return { digest, files: [{ id: "sample", path: "sample.js", version: "" }] };
	}
}
