import { createHash } from "node:crypto";
import { askGit, git, withIndexCopy } from "../base/git.js";
import { count } from "../base/markdown.js";
import { readInput, readPaths } from "../base/stage-sources.js";
import { firstPage, numberDiff } from "./numbered-diff.js";

/** @import { GitPlace } from "../base/git.js" */

/**
 * @typedef {object} Change What reviewers are told.
 * @property {string} scope
 * @property {string} [base] The commit that it is measured from.
 * @property {string} [head] The commit under review. Absent for the working tree.
 * @property {string[]} notes
 * @property {string} files
 * @property {string} diff The first page. All of it is in `analysis`.
 * @property {number} [continuesAt]
 *
 * @typedef {{digest: string, change: Change, fingerprint: string, analysis: string}} Collected
 */

const MAX_DIFF_CHARS = 2_000_000;
const MAX_LISTED_FILES = 100;
const RUN_DATA = [":(exclude).pi/workflows", ":(exclude).pi/workflow-subagents"];
const DIFF = [
	"diff",
	"--relative",
	"--find-renames",
	"--no-ext-diff",
	"--no-textconv",
	"--no-color",
];
const PATCH = ["--full-index", "--submodule=short", "--src-prefix=a/", "--dst-prefix=b/"];
const DEEPEN = 'Run "git fetch --unshallow", or set "fetch-depth: 0" on actions/checkout.';

/**
 * @param {string[]} names
 * @param {number} max
 */
function abridge(names, max) {
	return names.length > max ? [...names.slice(0, max), `and ${names.length - max} more`] : names;
}

/** @param {GitPlace} place */
async function isShallow(place) {
	return (await git(place, "rev-parse", "--is-shallow-repository")).trim() === "true";
}

/**
 * @param {GitPlace} place
 * @param {string} ref
 */
async function commitOf(place, ref) {
	const args = ["--verify", "--quiet", "--end-of-options", `${ref}^{commit}`];
	return (await askGit(place, "rev-parse", ...args))?.trim();
}

/**
 * @param {GitPlace} place
 * @param {string} key
 * @param {unknown} ref
 */
async function resolveRef(place, key, ref) {
	if (typeof ref !== "string") throw new Error(`input.${key} must be a branch, a tag or a commit.`);
	const commit = await commitOf(place, ref);
	if (commit) return commit;
	const fix = (await isShallow(place))
		? `The clone is shallow. ${DEEPEN}`
		: 'Check the name, or fetch it. A remote branch is written "origin/main".';
	throw new Error(`input.${key}: there is no commit ${JSON.stringify(ref)} here. ${fix}`);
}

/**
 * @param {GitPlace} place
 * @param {Record<string, unknown>} input
 * @returns {Promise<{base: string, head?: string, scope: string}>}
 */
async function findRange(place, input) {
	if (input.base === undefined) {
		if (input.head !== undefined) throw new Error('input.head needs a "base" to compare it with.');
		const base =
			(await commitOf(place, "HEAD")) ??
			(await git(place, "hash-object", "-t", "tree", "--stdin")).trim();
		return { base, scope: "uncommitted changes" };
	}
	const tip = await resolveRef(place, "base", input.base);
	const head = await resolveRef(place, "head", input.head ?? "HEAD");
	const base = (await askGit(place, "merge-base", tip, head))?.trim();
	if (base)
		return { base, head, scope: `changes from ${base.slice(0, 10)} to ${head.slice(0, 10)}` };
	throw new Error(
		(await isShallow(place))
			? `The clone is too shallow to hold the merge base of base and head. ${DEEPEN}`
			: "base and head have no history in common.",
	);
}

/**
 * A change can have git call its own code binary, with one line in `.gitattributes`. So each such
 * file is diffed again as text, and shown if that is what it holds.
 * @param {GitPlace} place
 * @param {string[]} range
 * @param {string} context How many lines around each change, as a flag.
 * @param {string[]} paths
 */
async function readPatch(place, range, context, paths) {
	const rows = await git(place, ...DIFF, "--no-renames", "--numstat", "-z", ...range, ...paths);
	/** @type {Map<string, string>} */
	const revealed = new Map();
	for (const row of rows.split("\0").filter((one) => one.startsWith("-\t-\t"))) {
		const path = row.slice(4);
		// What is too large to print stays listed as binary.
		const patch = await git(
			place,
			...DIFF,
			...PATCH,
			"--text",
			context,
			...range,
			`:(literal)${path}`,
		).catch(() => "\0");
		if (!patch.includes("\0")) revealed.set(`:(exclude,literal)${path}`, patch);
	}
	const rest = await git(
		place,
		...DIFF,
		...PATCH,
		context,
		...range,
		...(paths.length > 0 ? paths : ["."]),
		...revealed.keys(),
	);
	return rest + [...revealed.values()].join("");
}

/**
 * @param {GitPlace} place
 * @param {Record<string, unknown>} input
 * @param {boolean} mayBeEmpty
 * @returns {Promise<Collected>}
 */
async function collect(place, input, mayBeEmpty) {
	const paths = readPaths(input.paths, "paths");
	const { base, head, scope } = await findRange(place, input);
	const range = [base, ...(head ? [head] : []), "--"];
	const [patch, names, isElsewhere] = await withIndexCopy(place, async (copy) => {
		const differs =
			head !== undefined && (await askGit(copy, ...DIFF, "--quiet", head, "--")) === undefined;
		// Untracked files are part of the working tree's change.
		if (!head)
			await askGit(copy, "add", "--intent-to-add", "--ignore-errors", "--", ".", ...RUN_DATA);
		return Promise.all([
			readPatch(copy, range, differs ? "-U40" : "-U5", paths),
			git(copy, ...DIFF, "--name-status", ...range, ...paths),
			differs,
		]);
	});
	if (patch === "" && !mayBeEmpty) {
		const where = paths.length > 0 ? " under input.paths" : "";
		const fix = head
			? "Check that base is the older of the two."
			: 'To review commits, give the input {"base": "main"}.';
		throw new Error(`Nothing to review: there are no ${scope}${where}. ${fix}`);
	}
	const { text, notShown } = numberDiff(patch);
	if (text.length > MAX_DIFF_CHARS) {
		throw new Error(
			`The diff has ${text.length} characters, and the limit is ${MAX_DIFF_CHARS}. Review it in parts, with an input such as {"paths": ["src"]}.`,
		);
	}
	const files = names.split("\n").filter(Boolean);
	const diff = firstPage(text);
	const notes = [
		isElsewhere &&
			"The checkout differs from the commit under review. Where a file disagrees with the diff, the diff is right.",
		notShown.length > 0 &&
			`The diff leaves out the content of ${count(notShown.length, "binary or lock file")}: ${abridge(notShown, 10).join(", ")}.`,
		paths.length > 0 && `Only changes under ${paths.join(", ")} are included.`,
	].filter((note) => note !== false);
	const summary = patch ? `${scope}, in ${count(files.length, "file")}` : "no changes";
	return {
		digest: `Diff: ${summary}.`,
		change: {
			scope: summary,
			base,
			head,
			notes,
			files: abridge(files, MAX_LISTED_FILES).join("\n"),
			continuesAt: diff === text ? undefined : diff.length,
			diff,
		},
		// A rerun must also notice a change in what the diff leaves out.
		fingerprint: createHash("sha256").update(patch).digest("hex"),
		analysis: text,
	};
}

/**
 * Collects the change under review, which agents with read-only tools cannot do themselves. With
 * `optional`, a project with no uncommitted change, or with no repository, is fine too.
 * @param {import("../base/stage-sources.js").Call<{optional?: boolean} | undefined>} call
 * @returns {Promise<Collected>}
 */
export async function collectDiff({ options, context }) {
	const input = readInput(context, ["base", "head", "paths"]);
	const isImplied = Object.keys(input).length === 0;
	const optional = isImplied && options?.optional === true;
	try {
		return await collect({ cwd: context.cwd, signal: context.signal }, input, optional);
	} catch (error) {
		const { message } = /** @type {Error} */ (error);
		const hasNoGit = /not a git repository|not on PATH/.test(message);
		// A dry run is how people try a workflow out, wherever they happen to be.
		if (!(optional && hasNoGit) && !(isImplied && context.dryRun)) throw error;
		const notes = optional ? [] : [`A real run would stop here. ${message}`];
		const change = { scope: "no changes", notes, files: "", diff: "" };
		return {
			digest: notes[0]?.slice(0, 500) ?? "Diff: no changes.",
			change,
			fingerprint: "",
			analysis: "",
		};
	}
}
