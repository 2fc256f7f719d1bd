import { glob, readFile, realpath } from "node:fs/promises";
import { homedir } from "node:os";
import { delimiter, dirname, isAbsolute, join, relative } from "node:path";
import { isInside, statOf } from "../git/disk.ts";

// A search path, or a Python package that was installed for editing, can lead a command in a
// checkout back to the user's files. Its tests would then pass whatever the task had done.

const SEARCH_PATHS = ["PATH", "NODE_PATH", "PYTHONPATH", "RUBYLIB", "PERL5LIB", "CLASSPATH"];
const EDITABLES = "lib/python*/site-packages/{*.pth,*.egg-link,__editable__*.py}";

/** The folders in the project from which the user's Python imports packages. */
export async function findPythonRoots(project: string, cwd: string): Promise<string[]> {
	const { VIRTUAL_ENV, CONDA_PREFIX } = process.env;
	const own = [project, cwd].flatMap((folder) => [join(folder, ".venv"), join(folder, "venv")]);
	const roots = new Set<string>();
	for (const prefix of new Set([VIRTUAL_ENV, CONDA_PREFIX, ...own, join(homedir(), ".local")])) {
		for await (const name of prefix ? glob(EDITABLES, { cwd: prefix }) : []) {
			const text = await readFile(join(prefix ?? "", name), "utf8").catch(() => "");
			// A finder of setuptools names each package's own folder, and the others their parents.
			const packages = /^MAPPING\b.*/m.exec(text)?.[0].matchAll(/: '([^']+)'/g) ?? [];
			const lines = name.endsWith(".py") ? [] : text.split(/\r?\n/).filter(isAbsolute);
			for (const folder of [...lines, ...Array.from(packages, ([, path = ""]) => dirname(path))]) {
				const real = await realpath(folder).catch(() => folder);
				if (isInside(project, real)) roots.add(real);
			}
		}
	}
	return [...roots];
}

/** The entries of each search path in `env` that lie in a folder, as paths from there. */
export function searchedIn(folder: string, env: NodeJS.ProcessEnv): [string, string[]][] {
	return SEARCH_PATHS.map((name) => {
		const entries = env[name]?.split(delimiter) ?? [];
		const own = entries.filter((entry) => isAbsolute(entry) && isInside(folder, entry));
		return [name, own.map((entry) => relative(folder, entry))];
	});
}

/** The variables that put such entries, in this folder, ahead of this process's own. */
export function searchingIn(
	folder: string,
	searched: [string, string[]][],
): Record<string, string> {
	const changed = searched.flatMap(([name, paths]) => {
		const entries = [...paths.map((path) => join(folder, path)), process.env[name] || []];
		return paths.length > 0 ? [[name, entries.flat().join(delimiter)]] : [];
	});
	return Object.fromEntries(changed);
}

/**
 * The variables that a command in the checkout needs set. Each entry in the project gets its
 * counterpart ahead of it. The entry itself stays only for what a checkout lacks, such as a venv.
 */
export async function environmentFor(
	{ project, checkout }: { project: string; checkout: string },
	pythonRoots: string[],
): Promise<Record<string, string>> {
	const changed: Record<string, string> = {};
	for (const name of SEARCH_PATHS) {
		const given = process.env[name]?.split(delimiter) ?? [];
		const entries = name === "PYTHONPATH" ? [...given, ...pythonRoots] : given;
		const mapped: string[] = [];
		for (const entry of entries) {
			const isOwn = isAbsolute(entry) && isInside(project, entry);
			const counterpart = isOwn ? join(checkout, relative(project, entry)) : entry;
			mapped.push(counterpart, ...(isOwn && !(await statOf(counterpart)) ? [entry] : []));
		}
		if (mapped.join() !== given.join()) changed[name] = mapped.join(delimiter);
	}
	return changed;
}
