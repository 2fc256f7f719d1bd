import { existsSync } from "node:fs";
import { mkdir, mkdtemp, realpath, symlink, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { piCommand } from "./commands.ts";

/** Shared, so that sources are transpiled once and not in every test. */
export const SHARED_CACHE: string = join(tmpdir(), `piw-test-cache-${process.getuid?.()}`);

/** Contents by path. Anything but a string is written as JSON. */
export type Files = Record<string, string | object>;

export interface Scratch {
	root: string;
	home: string;
	/** Pi's agent folder. */
	agentDir: string;
	project: string;
	/** A whole environment. It has none of the developer's keys, proxies or Pi settings. */
	env: Record<string, string>;
}

export async function writeFiles(dir: string, files: Files): Promise<void> {
	for (const [name, content] of Object.entries(files)) {
		const path = resolve(dir, name);
		await mkdir(dirname(path), { recursive: true });
		await writeFile(path, typeof content === "string" ? content : JSON.stringify(content, null, 2));
	}
}

/** Makes an empty home and project, on paths that catch careless quoting and URL handling. */
export async function createScratch(): Promise<Scratch> {
	const root = await realpath(await mkdtemp(join(tmpdir(), "piw-test-")));
	const home = join(root, "home of Zoë");
	const agentDir = join(home, ".pi/agent");
	const project = join(root, "café project");
	const bin = join(root, "bin");
	for (const dir of [agentDir, project, bin]) await mkdir(dir, { recursive: true });

	const systemPath = (process.env.PATH ?? "").split(delimiter);
	const fdfind = systemPath.map((dir) => join(dir, "fdfind")).find(existsSync);
	// Debian installs fd under another name.
	if (fdfind) await symlink(fdfind, join(bin, "fd"));
	await symlink(process.execPath, join(bin, "node"));
	await symlink(piCommand({ extensions: [] }).at(-1) as string, join(bin, "pi"));

	const env = {
		PATH: [bin, ...systemPath].join(delimiter),
		HOME: home,
		TMPDIR: tmpdir(),
		XDG_CACHE_HOME: SHARED_CACHE,
		LANG: "C.UTF-8",
		PI_CODING_AGENT_DIR: agentDir,
		PI_OFFLINE: "1",
		GIT_CONFIG_NOSYSTEM: "1",
		...(process.env.PIW_TEST_PI && { PIW_PI_PATH: process.env.PIW_TEST_PI }),
	};
	await writeFiles(home, {
		".gitconfig": "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n",
	});
	return { root, home, agentDir, project, env };
}
