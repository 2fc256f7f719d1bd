import { cp, mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { namesIn, removeAll, unlessMissing, walk } from "../git/disk.ts";
import { git, splitRecords, toBytes, toText } from "../git/git.ts";
import { repositoryAt } from "../git/nested.ts";
import { type Repository, readCommit } from "../git/repository.ts";

// A checkout's own `.git`. It reads the user's objects and starts with a copy of their refs, so an
// agent can compare, commit, branch and stash, and none of that reaches the user's repository. The
// owner never runs git under it: an agent can write its configuration.

const MAX_KEY_BYTES = 1_000_000;
/** Git's own parts of a repository, and ours. Anything else may be a filter's keys. */
const NOT_KEYS =
	/^([A-Z_]+(\..*)?|.*\.(lock|log|pid)|(shared)?index.*|config.*|piw-.*|rebase-.*|fsmonitor.*|objects|refs|reftable|packed-refs|logs|hooks|info|modules|worktrees|branches|remotes|rr-cache|sequencer|description|commondir|gitdir|locked|shallow|lfs|annex)$/;
const COPIED_FILES = ["shallow", "info/exclude", "info/attributes"];
/** Settings that describe the user's own directory, or hold credentials. */
const NOT_COPIED =
	/^(core\.(repositoryformatversion|bare|worktree|sparsecheckout.*|splitindex|untrackedcache)$|(extensions|include|includeif|branch|index|http|credential|maintenance)\.|lfs\.storage$)/;
const FROM_ANY_SCOPE = /^(user|filter)\./;
const OVERRIDES = [
	["core.hookspath", ".git/hooks"],
	["core.fsmonitor", "false"],
	["commit.gpgsign", "false"],
	["tag.gpgsign", "false"],
	["gc.auto", "0"],
	["maintenance.auto", "false"],
];
/** Stands in for every address to push to. A hook would not do: husky moves the hooks on install. */
const NO_PUSH = "/no pushing, since this checkout holds files that the user has not committed/";

type Setting = (string | undefined)[];

/** What every checkout's `.git` takes from one repository. Contents are byte strings. */
export interface GitDirTemplate {
	settings: Setting[];
	files: [name: string, content: string][];
	refs: string[];
	/** Absolute paths, by the name of their copy. */
	keys: Map<string, string>;
}

export interface GitDirHead {
	commit: string;
	/** Without one, HEAD is detached. */
	branch?: string;
	/** The folders of objects that it reads. */
	objects: string[];
	isPrivate?: boolean;
}

function formatSetting([key = "", value]: Setting): string {
	const [, section, subsection, name] = /^([^.]+)\.(?:(.*)\.)?([^.]+)$/s.exec(key) ?? [];
	const quote = (text: string): string =>
		`"${text.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"`;
	const header = subsection === undefined ? section : `${section} ${quote(subsection)}`;
	return `[${header}]\n\t${name}${value === undefined ? "" : ` = ${quote(value)}`}\n`;
}

function withoutPush(settings: Setting[]): Setting[] {
	const remotes = settings.flatMap(([key = ""]) => /^(remote\..+)\.url$/s.exec(key)?.[1] ?? []);
	return [
		...settings.filter(([key = ""]) => !key.endsWith(".pushurl")),
		...remotes.map((remote) => [`${remote}.pushurl`, NO_PUSH]),
		[`url.${NO_PUSH}.pushinsteadof`, ""],
	];
}

async function readConfig(repository: Repository): Promise<Setting[]> {
	const listing = await git({ root: repository.root }, ["config", "--list", "--show-scope", "-z"]);
	const settings: Setting[] = [["core.repositoryformatversion", "1"]];
	for (const [, scope, key = "", value] of listing.matchAll(
		/(\w+)\0([^\n\0]*)(?:\n([^\0]*))?\0/gy,
	)) {
		const isOwn = (scope === "local" || scope === "worktree") && !NOT_COPIED.test(key);
		// A conditional include may give the project what it would not give a folder elsewhere.
		if (isOwn || FROM_ANY_SCOPE.test(key) || key === "extensions.objectformat")
			settings.push([key, value]);
	}
	return [...settings, ...OVERRIDES];
}

async function findKeys({ gitDir, commonDir }: Repository): Promise<Map<string, string>> {
	const keys = new Map<string, string>();
	for (const folder of new Set([commonDir, gitDir])) {
		for (const name of (await namesIn(folder)).filter((name) => !NOT_KEYS.test(name))) {
			let bytes = 0;
			await walk(folder, toBytes(name), (_path, stats) => {
				bytes += stats.isSocket() || stats.isFIFO() ? Infinity : stats.size;
				return bytes <= MAX_KEY_BYTES;
			});
			if (bytes <= MAX_KEY_BYTES) keys.set(name, join(folder, name));
		}
	}
	return keys;
}

async function readTemplate(repository: Repository): Promise<GitDirTemplate> {
	const wanted = ["refs/heads", "refs/remotes", "refs/tags"];
	const [settings, refs, keys] = await Promise.all([
		readConfig(repository),
		git(repository, ["for-each-ref", "--format=%(objectname) %(refname)%00", ...wanted]),
		findKeys(repository),
	]);
	const files: GitDirTemplate["files"] = [];
	for (const name of COPIED_FILES) {
		const content = await unlessMissing(readFile(join(repository.commonDir, name), "latin1"));
		if (content !== undefined) files.push([name, content]);
	}
	return { settings, files, keys, refs: splitRecords(refs).map((line) => line.trimStart()) };
}

export interface Templates {
	project: GitDirTemplate;
	nested: { path: string; template: GitDirTemplate; head: GitDirHead }[];
}

/** Of the project, and of those of the repositories nested at these paths that have a commit. */
export async function readTemplates(project: Repository, paths: string[]): Promise<Templates> {
	const nested: Templates["nested"] = [];
	for (const path of paths) {
		const repository = await repositoryAt(project, path);
		const commit = repository && (await readCommit(repository, "HEAD"));
		if (!commit) continue;
		const head = { commit: commit.id, objects: [join(repository.commonDir, "objects")] };
		nested.push({ path, head, template: await readTemplate(repository) });
	}
	return { project: await readTemplate(project), nested };
}

/** Replaces the `.git` in `root` with a new one, which has no index yet. */
export async function writeGitDir(
	root: string,
	template: GitDirTemplate,
	{ commit, branch, objects, isPrivate }: GitDirHead,
): Promise<void> {
	const gitDir = join(root, ".git");
	await removeAll(gitDir);
	const own = `refs/heads/${branch}`;
	const others = template.refs.filter((line) => !`${line}/`.includes(` ${own}/`));
	const settings = isPrivate ? withoutPush(template.settings) : template.settings;
	const files: GitDirTemplate["files"] = [
		...template.files,
		["config", settings.map(formatSetting).join("")],
		["HEAD", `${branch ? `ref: ${own}` : commit}\n`],
		["packed-refs", others.map((line) => `${line}\n`).join("")],
		["objects/info/alternates", toBytes(`${objects.join("\n")}\n`)],
	];
	if (branch) files.push([own, `${commit}\n`]);
	const folders = new Set(["refs", "hooks", ...files.map(([name]) => dirname(name))]);
	for (const folder of folders) await mkdir(join(gitDir, folder), { recursive: true });
	await Promise.all([
		...files.map(([name, content]) => writeFile(join(gitDir, name), content, "latin1")),
		...Array.from(template.keys, ([name, source]) =>
			unlessMissing(cp(source, join(gitDir, name), { recursive: true })),
		),
	]);
}

/** Where an agent has left its repository. */
export interface AgentRefs {
	head?: string;
	branch?: string;
	/** The commits of the stash, and of each branch that was made or moved. */
	moved: string[];
}

/** Reads the files themselves, which is safe whatever the configuration says. */
export async function readAgentRefs(root: string): Promise<AgentRefs> {
	const gitDir = join(root, ".git");
	const read = async (name: string): Promise<string> =>
		(await readFile(join(gitDir, name), "latin1").catch(() => "")).trim();
	const isId = (text: string | undefined): text is string => /^[0-9a-f]{40,64}$/.test(text ?? "");
	const heads = await unlessMissing(readdir(join(gitDir, "refs/heads"), { recursive: true }));
	const names = ["refs/stash", ...(heads ?? []).map((name) => `refs/heads/${name}`)];
	const moved = (await Promise.all(names.map(read))).filter(isId);
	const pointer = await read("HEAD");
	const ref = /^ref: (refs\/heads\/.+)/.exec(pointer)?.[1];
	if (!ref) return { moved, head: isId(pointer) ? pointer : undefined };
	const packed = async (): Promise<string | undefined> =>
		(await read("packed-refs"))
			.split("\n")
			.find((line) => line.endsWith(` ${ref}`))
			?.split(" ")[0];
	const head = (await read(toText(ref))) || (await packed());
	return { moved, branch: ref.slice("refs/heads/".length), head: isId(head) ? head : undefined };
}
