import { askGit, git, withIndexCopy } from "../base/git.js";
import { count } from "../base/markdown.js";
import { readInput, readPaths } from "../base/stage-sources.js";
import { coverageOf, earlierReview, splitPatch } from "./earlier-review.js";
import { firstPage, numberDiff } from "./numbered-diff.js";
import { branchRange, namedRange, uncommittedRange } from "./range.js";

/** @import { GitPlace } from "../base/git.js" */

/**
 * @typedef {object} Change
 * @property {string} scope
 * @property {string} [base] The commit that it is measured from.
 * @property {string} [head] The commit under review. Absent for the working tree.
 * @property {string} [tip] Where the base branch is now.
 * @property {string} [prefix] From the repository's root to the project.
 * @property {string[]} notes
 *
 * @typedef {object} Collected
 * @property {string} digest
 * @property {Change} change
 * @property {boolean} isEmpty There is nothing to review, so no agent need run.
 * @property {string} diff What reviewers are shown: the notes, and the first page.
 * @property {string} analysis All the pages.
 * @property {boolean} isCovered It is empty, or an earlier review has seen all of it.
 * @property {import("./earlier-review.js").Coverage} [coverage]
 * @property {import("./earlier-review.js").Outcome & {seen: string[]}} [earlier] Of the review that this one builds on.
 * @property {boolean} [remembers] A later review may build on this one.
 */

const MAX_DIFF_CHARS = 2_000_000;
const MAX_LISTED_FILES = 100;
const SEEN_BEFORE = "An earlier review saw the rest as it is. It is here for context.";
const RAISED_BEFORE = "These were raised before and need not be raised again:";
const RUN_DATA = [":(exclude).pi/workflows", ":(exclude).pi/workflow-subagents"];
const DIFF = [
	"diff",
	"--relative",
	"--find-renames",
	"--no-ext-diff",
	"--no-textconv",
	"--no-color",
];
const PATCH = ["-U5", "--full-index", "--submodule=short", "--src-prefix=a/", "--dst-prefix=b/"];

/**
 * @param {string[]} names
 * @param {number} max
 */
function abridge(names, max) {
	return names.length > max ? [...names.slice(0, max), `and ${names.length - max} more`] : names;
}

/**
 * A change can have git call its own code binary, with one line in `.gitattributes`. So each such
 * file is diffed again as text, and shown if that is what it holds.
 * @param {GitPlace} place
 * @param {string[]} range
 * @param {string[]} paths
 */
async function readPatch(place, range, paths) {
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
			...range,
			`:(literal)${path}`,
		).catch(() => "\0");
		if (!patch.includes("\0")) revealed.set(`:(exclude,literal)${path}`, patch);
	}
	const rest = await git(
		place,
		...DIFF,
		...PATCH,
		...range,
		...(paths.length > 0 ? paths : ["."]),
		...revealed.keys(),
	);
	return rest + [...revealed.values()].join("");
}

/**
 * @param {GitPlace} place
 * @param {import("./range.js").Range} commits
 * @param {string[]} paths
 * @param {import("../base/stage-sources.js").Context} [memory] To build on an earlier review.
 * @returns {Promise<Collected>}
 */
async function collect(place, commits, paths, memory) {
	const { base, head, tip, scope } = commits;
	const range = [base, ...(head ? [head] : []), "--"];
	const [patch, names] = await withIndexCopy(place, async (copy) => {
		// Untracked files are part of the working tree's change.
		if (!head)
			await askGit(copy, "add", "--intent-to-add", "--ignore-errors", "--", ".", ...RUN_DATA);
		// A misspelt path would make an empty diff, which passes any gate.
		const trees = [base, ...(head ? [head] : [])].map((tree) => `--with-tree=${tree}`);
		for (const path of paths) {
			const lists = await Promise.all(trees.map((tree) => git(copy, "ls-files", tree, "--", path)));
			if (lists.join("") === "")
				throw new Error(`input.paths: no file matches ${JSON.stringify(path)}.`);
		}
		return Promise.all([
			readPatch(copy, range, paths),
			git(copy, ...DIFF, "--name-status", ...range, ...paths),
		]);
	});
	const parts = splitPatch(patch);
	// A rerun must also notice a change in what the diff leaves out.
	const coverage = coverageOf(commits, paths, parts);
	const earlier = memory && (await earlierReview(memory, coverage));
	const known = new Set(earlier?.seen);
	const { seen = [], touched = [] } = Object.groupBy(parts, ([heading]) =>
		known.has(heading) ? "seen" : "touched",
	);
	const { text, notShown: unseen } = numberDiff(touched.map(([, part]) => part).join(""));
	const rest = numberDiff(seen.map(([, part]) => part).join(""));
	const notShown = [...unseen, ...rest.notShown];
	const whole = seen.length > 0 ? `${text}\n\n${SEEN_BEFORE}\n${rest.text}` : text;
	if (whole.length > MAX_DIFF_CHARS) {
		throw new Error(
			`The diff has ${whole.length} characters, and the limit is ${MAX_DIFF_CHARS}. Review it in parts, with an input such as {"paths": ["src"]}.`,
		);
	}
	const files = names.split("\n").filter(Boolean);
	const page = firstPage(text);
	const notes = [
		notShown.length > 0 &&
			`The diff leaves out the content of ${count(notShown.length, "binary or lock file")}: ${abridge(notShown, 10).join(", ")}.`,
		paths.length > 0 && `Only changes under ${paths.join(", ")} are included.`,
		seen.length > 0 &&
			`An earlier review saw ${seen.length} of these ${count(parts.size, "file")} as they are now, so reviewers got only the other ${touched.length}. Its findings were checked again.`,
	].filter((note) => note !== false);
	const summary = patch ? `${scope}, in ${count(files.length, "file")}` : `no ${scope}`;
	const shown =
		page === text
			? [text]
			: ["Files:", ...abridge(files, MAX_LISTED_FILES), "", `${page}continuesAt: ${page.length}`];
	// A review of everything keeps its prompts, so that work which still holds is reused.
	const standing = (seen.length > 0 && earlier ? earlier.findings : []).map(
		({ file, title }) => `- ${file}: ${title}`,
	);
	const prefix = (await git(place, "rev-parse", "--show-prefix")).replace(/\n$/, "");
	return {
		digest: `Diff: ${summary}.`,
		change: { scope: summary, base, head, tip, prefix, notes },
		isEmpty: patch === "",
		isCovered: touched.length === 0,
		diff: [
			...notes,
			...(standing.length > 0 ? [RAISED_BEFORE, ...abridge(standing, MAX_LISTED_FILES)] : []),
			...shown,
		].join("\n"),
		analysis: whole,
		coverage,
		...(memory && { remembers: true }),
		...(earlier && { earlier }),
	};
}

/**
 * Collects the change under review, which agents with read-only tools cannot do themselves. With no
 * `base`, that is what is uncommitted, or else the branch. With `optional`, a review needs no
 * change: the branch is left alone, and a project with no repository is fine too. With
 * `incremental`, reviewers of a rerun get only the files that the last review did not see as they
 * are.
 *
 * `base` reviews `head`, or HEAD, since their merge base. Read-only agents that have this stage as a
 * source then read that commit's files, and not the user's. `paths` are git pathspecs, and each must
 * match a file. Only changes under the project's folder count. Lines are cut at 500 characters.
 * Reviewers get the first 24 KB in their prompt, and page through the rest. A diff of over
 * 2,000,000 characters, an unknown ref or too shallow a clone fails before any model is asked.
 * @param {import("../base/stage-sources.js").Call<{optional?: boolean, incremental?: boolean} | undefined>} call
 * @returns {Promise<Collected>}
 */
export async function collectDiff({ options, context }) {
	const input = readInput(context, ["base", "head", "paths"]);
	const paths = readPaths(input.paths, "paths");
	const place = { cwd: context.cwd, signal: context.signal };
	const isImplied = Object.keys(input).length === 0;
	const optional = options?.optional === true;
	const memory = options?.incremental ? context : undefined;

	async function find() {
		if ((input.base ?? input.head) !== undefined) {
			return collect(place, await namedRange(place, input), paths, memory);
		}
		const uncommitted = await collect(place, await uncommittedRange(place), paths, memory);
		const branch = uncommitted.isEmpty && !optional && (await branchRange(place));
		return branch ? collect(place, branch, paths, memory) : uncommitted;
	}

	try {
		const collected = await find();
		return optional || context.dryRun
			? { ...collected, isEmpty: false, isCovered: false }
			: collected;
	} catch (error) {
		const { message } = /** @type {Error} */ (error);
		const needsNoGit = optional && /not a git repository|not on PATH/.test(message);
		// A dry run is how people try a workflow out, wherever they happen to be.
		if (!isImplied || !(needsNoGit || context.dryRun)) throw error;
		const notes = optional ? [] : [`A real run would stop here. ${message}`];
		return {
			digest: notes[0]?.slice(0, 500) ?? "Diff: no changes.",
			change: { scope: "no changes", notes },
			isEmpty: false,
			isCovered: false,
			diff: "",
			analysis: "",
		};
	}
}
