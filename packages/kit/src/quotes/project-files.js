import { glob, readFile, realpath, stat } from "node:fs/promises";
import { isAbsolute, relative, resolve, sep } from "node:path";
import { git } from "../base/git.js";
import { SAMPLE_FILES } from "../base/sample-project.js";

/**
 * @typedef {object} Project
 * @property {string} cwd
 * @property {string} [original] The user's folder, if `cwd` is an agent's copy of it. Git never runs
 * in that copy, since the agent can write its settings, and some of those are commands.
 * @property {AbortSignal} [signal]
 * @property {boolean} [dryRun]
 */

const MAX_FILE_BYTES = 16 * 1024 * 1024;
const MAX_NAMESAKES = 200;
/** Agents' own answers are kept there, so an invented quote would be found in them. */
const RUN_DATA = /(^|\/)\.pi\/(workflows\/(workflow_|\.state)|workflow-subagents\/)/i;

/**
 * A path from the project's root, or nothing if it leads elsewhere.
 * @param {string} root
 * @param {string} path
 */
export function within(root, path) {
	const inner = relative(root, resolve(root, path));
	const leaves = inner === "" || inner.split(sep)[0] === ".." || isAbsolute(inner);
	return leaves ? undefined : inner.replaceAll(sep, "/");
}

/**
 * A path as it was given, then without what `grep` or a link adds, then without a diff's `a/`.
 * @param {string} given
 */
function spellingsOf(given) {
	const plain = given
		.trim()
		.replace(/^[`"'](.*)[`"']$/, "$1")
		.replace(/(?:(?::|#L)\d+|(?<=\.\w{1,20})-\d+-).*$/s, "")
		.replaceAll("\\", "/");
	return [given, plain, plain.replace(/^[ab]\//, "")];
}

/** @param {string} path */
const keyOf = (path) => `/${path.normalize().toLowerCase()}`;

/** The project's files, in the working tree or at one commit. */
export class ProjectFiles {
	#project;
	#commit;
	/** @type {Promise<Map<string, string[]>> | undefined} */
	#byName;

	/**
	 * @param {Project} project
	 * @param {string} [commit]
	 */
	constructor({ cwd, original, signal, dryRun }, commit) {
		this.#project = { cwd, original, signal, dryRun };
		this.#commit = commit;
	}

	/**
	 * The paths that a cited one may be, as it stands.
	 * @param {string} given
	 */
	named(given) {
		return [
			...new Set(spellingsOf(given).flatMap((path) => within(this.#project.cwd, path) ?? [])),
		];
	}

	/**
	 * The files whose paths end in a cited one, in any case. Pi's `grep` prints a path from the
	 * folder that it searched, and only the name of a file that it searched alone.
	 * @param {string} given
	 */
	async endingIn(given) {
		this.#byName ??= this.#list().then((paths) =>
			Map.groupBy(paths, (path) => keyOf(path).split("/").at(-1) ?? ""),
		);
		const byName = await this.#byName;
		const found = this.named(given)
			.map(keyOf)
			.flatMap((end) =>
				(byName.get(end.split("/").at(-1) ?? "") ?? []).filter((path) => keyOf(path).endsWith(end)),
			);
		return found.length > MAX_NAMESAKES ? [] : [...new Set(found)];
	}

	/**
	 * A file's text, or nothing if it is missing, too large or not the project's own.
	 * @param {string} file
	 */
	async read(file) {
		const { cwd, signal, dryRun } = this.#project;
		if (dryRun && SAMPLE_FILES.has(file)) return SAMPLE_FILES.get(file);
		if (RUN_DATA.test(file)) return undefined;
		try {
			if (this.#commit) return await this.#git("cat-file", "blob", `${this.#commit}:./${file}`);
			const path = await realpath(resolve(cwd, file));
			const info = await stat(path);
			const isFit = within(await realpath(cwd), path) && info.isFile();
			return isFit && info.size <= MAX_FILE_BYTES ? await readFile(path, "utf8") : undefined;
		} catch {
			signal?.throwIfAborted();
			return undefined;
		}
	}

	/** @param {string[]} args */
	#git(...args) {
		const { cwd, original = cwd, signal } = this.#project;
		return git({ cwd: original, signal }, ...args);
	}

	async #list() {
		const { cwd, original, signal } = this.#project;
		const args = this.#commit
			? ["ls-tree", "-rz", "--name-only", this.#commit]
			: ["ls-files", "-z", "--cached", "--others", "--exclude-standard"];
		// It fails in a project that is not in git.
		const listed = (this.#commit || !original) && (await this.#git(...args).catch(() => ""));
		if (listed) return listed.split("\0");
		const paths = [];
		const exclude = (/** @type {string} */ path) => path.endsWith("node_modules");
		for await (const path of glob("**/*", { cwd, exclude })) {
			signal?.throwIfAborted();
			paths.push(path.replaceAll(sep, "/"));
		}
		return paths;
	}
}
