import { askGit, git } from "../base/git.js";

/**
 * @import { GitPlace } from "../base/git.js"
 * @typedef {{base: string, head?: string, tip: string, scope: string}} Range Without `head`, the working
 * tree. `tip` is where the base branch is now.
 */

const DEEPEN = 'Run "git fetch --unshallow", or set "fetch-depth: 0" on actions/checkout.';
const NAME_THE_BASE = 'Name it in the input, as in {"base": "origin/main"}.';
const TRUNKS = ["main", "master", "trunk", "develop"];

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
 * @returns {Promise<Range>}
 */
export async function uncommittedRange(place) {
	const base =
		(await commitOf(place, "HEAD")) ??
		(await git(place, "hash-object", "-t", "tree", "--stdin")).trim();
	return { base, tip: base, scope: "uncommitted changes" };
}

/**
 * @param {GitPlace} place
 * @param {Record<string, unknown>} input
 * @returns {Promise<Range>}
 */
export async function namedRange(place, input) {
	if (input.base === undefined) throw new Error('input.head needs a "base" to compare it with.');
	const tip = await resolveRef(place, "base", input.base);
	const head = await resolveRef(place, "head", input.head ?? "HEAD");
	const base = (await askGit(place, "merge-base", tip, head))?.trim();
	if (base)
		return { base, head, tip, scope: `changes on ${input.head ?? "HEAD"} since ${input.base}` };
	throw new Error(
		(await isShallow(place))
			? `The clone is too shallow to hold the merge base of base and head. ${DEEPEN}`
			: "base and head have no history in common.",
	);
}

/**
 * The current branch since it left the nearest trunk, or a trunk since its remote copies. Gives
 * nothing if there is nothing to compare it with, and throws if the base may be there unnamed.
 * @param {GitPlace} place
 * @returns {Promise<Range | undefined>}
 */
export async function branchRange(place) {
	const head = await commitOf(place, "HEAD");
	if (!head) return undefined;
	const branch = (await git(place, "branch", "--show-current")).trim();
	const format = "--format=%(refname) %(symref)";
	const refs = (await git(place, "for-each-ref", format, "refs/heads", "refs/remotes"))
		.split("\n")
		.filter(Boolean)
		.map((row) => row.split(" "))
		.filter(([ref]) => ref !== `refs/heads/${branch}`);
	const nameOf = (ref = "") => ref.replace(/^refs\/(heads|remotes\/[^/]+)\//, "");
	// A clone of a working copy takes whichever branch was checked out there for the default.
	const defaults = refs.map(([, target]) => nameOf(target)).filter((name) => name !== branch);
	const trunks = TRUNKS.includes(branch) ? [branch] : [...TRUNKS, ...defaults];
	let bases = refs.filter(([ref]) => trunks.includes(nameOf(ref)));
	if (bases.length === 0) bases = refs.filter(([, target]) => target && nameOf(target) === branch);

	/** @type {Range & {commits: number} | undefined} */
	let nearest;
	for (const [ref = ""] of bases) {
		const base = (await askGit(place, "merge-base", ref, head))?.trim();
		if (!base) continue;
		const commits = Number(await git(place, "rev-list", "--count", `${base}..${head}`));
		const scope = `changes on ${branch || "HEAD"} since ${ref.replace(/^refs\/\w+\//, "")}`;
		const tip = (await commitOf(place, ref)) ?? base;
		// Of two copies of one branch, the one that is ahead has the newer dismissals.
		const isAhead = async (/** @type {string} */ other) =>
			tip !== other &&
			(await askGit(place, "merge-base", "--is-ancestor", other, tip)) !== undefined;
		if (!nearest || commits < nearest.commits) nearest = { base, head, tip, scope, commits };
		else if (base === nearest.base && (await isAhead(nearest.tip))) nearest.tip = tip;
	}
	if (nearest) return nearest;
	const shallow = await isShallow(place);
	if (
		!shallow &&
		bases.length === 0 &&
		(TRUNKS.includes(branch) || (branch && refs.length === 0))
	) {
		return undefined;
	}
	const fix = shallow ? `The clone is shallow. ${DEEPEN}` : NAME_THE_BASE;
	throw new Error(`Nothing is uncommitted, and this branch's base was not found. ${fix}`);
}
