import { join } from "node:path";
import { foldersOf } from "../git/changes.ts";
import { namesIn, statOf } from "../git/disk.ts";
import { git, splitRecords, toBytes, toText } from "../git/git.ts";
import type { Base } from "./claim.ts";
import { findInstalled } from "./dependencies.ts";
import { searchedIn } from "./environment.ts";
import { once } from "./once.ts";

// What another machine needs to stand in for a checkout of this one.

const INSTALLERS = {
	"pnpm-lock.yaml": "pnpm install --frozen-lockfile",
	"yarn.lock": "yarn install --frozen-lockfile",
	"bun.lock": "bun install --frozen-lockfile",
	"bun.lockb": "bun install --frozen-lockfile",
	"npm-shrinkwrap.json": "npm ci --no-audit --no-fund",
	"package-lock.json": "npm ci --no-audit --no-fund",
};

/** A command that installs packages, and its folder from the repository's root. */
export interface Install {
	folder: string;
	command: string;
}

interface Installs {
	installs: Install[];
	/** Says what commands would lack, if no lockfile accounts for some packages of the user's. */
	unexplained?: string;
}

/** Each with a slash at its end, outermost first. The root is "". */
const above = (path: string): string[] => ["", ...foldersOf(path).map((folder) => `${folder}/`)];

/** A worktree here uses an ignored folder of the user's that is on a search path, such as a venv. */
async function findBorrowed({ repository, snapshot, store }: Base): Promise<string | undefined> {
	for (const [name, paths] of searchedIn(repository.root, process.env)) {
		for (const path of paths) {
			const isInstalled = path.split("/").includes("node_modules");
			if (!path || isInstalled || !(await statOf(join(repository.root, path)))) continue;
			if (!(await git(store, ["ls-tree", snapshot.base.tree, "--", `./${path}`])))
				return `${name} leads to ${path}, which git ignores`;
		}
	}
	return undefined;
}

async function readInstalls(base: Base, cwd: string): Promise<Installs> {
	const { repository, snapshot, store } = base;
	const installed: string[] = [];
	for (const [path, source] of await findInstalled(repository.root, snapshot.packages)) {
		if ((await namesIn(source)).some((name) => !name.startsWith("."))) installed.push(path);
	}
	const folders = new Set([toBytes(`${cwd}/`.replace(/^\//, "")), ...installed].flatMap(above));
	const listing = ["ls-tree", "-z", "--name-only", snapshot.base.tree, "--"];
	const names = [...folders].map((folder) => `./${toText(folder)}`);
	const present = new Set(splitRecords(await git(store, [...listing, ...names])));
	const commands = new Map<string, string>();
	for (const folder of folders) {
		const found = Object.entries(INSTALLERS).find(([name]) => present.has(folder + name));
		if (found) commands.set(folder, found[1]);
	}
	const unexplained = installed.find((path) => !above(path).some((one) => commands.has(one)));
	return {
		installs: Array.from(commands, ([folder, command]) => ({ folder: toText(folder), command })),
		unexplained: unexplained ? `${toText(unexplained)} has no lockfile` : await findBorrowed(base),
	};
}

const known = new WeakMap<Base, Promise<Installs>>();

/** `cwd` is the project's folder, from the repository's root. */
export function findInstalls(base: Base, cwd: string): Promise<Installs> {
	return once(known, base, () => readInstalls(base, cwd));
}

/** Why a runner could not have the files that a checkout here has, if it could not. */
export async function whyNotPortable(
	base: Base,
	cwd: string,
	needsPackages: boolean,
): Promise<string | undefined> {
	const { filtered, absent } = base.snapshot;
	if (filtered.length > 0)
		return "the project has files with a git filter, such as git-crypt or LFS, or with line ends that core.autocrlf changes";
	if (absent.length > 0) return "the project is a sparse checkout";
	const lack = needsPackages && (await findInstalls(base, cwd)).unexplained;
	return lack ? `${lack}, and no worktreeSetup installs it` : undefined;
}
