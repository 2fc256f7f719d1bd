import { execFile } from "node:child_process";
import { readdirSync, realpathSync, statSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import { promisify } from "node:util";
import { isInside } from "../git/disk.ts";
import { accessTo, type Rule } from "./rules.ts";

// The system's own sandbox. It bounds what a command can write and see, and leaves the network alone.

export interface SandboxRequest {
	argv: string[];
	cwd: string;
	env: NodeJS.ProcessEnv;
	rules: readonly Rule[];
	/** The task's own temporary folder. */
	temporary: string;
}

export interface Sandbox {
	name: "bubblewrap" | "Seatbelt";
	/** The task's temporary folder takes the place of `/tmp`. */
	replacesTmp: boolean;
	/** A rule can only hold for a folder that exists. */
	needsFolders: boolean;
	wrap(request: SandboxRequest): string[];
	fix: string;
}

function mountFor({ path, access }: Rule): string[] {
	if (access !== "none") return [access === "write" ? "--bind" : "--ro-bind", path, path];
	return statSync(path).isDirectory() ? ["--tmpfs", path] : ["--ro-bind", "/dev/null", path];
}

function exists(path: string): boolean {
	try {
		return statSync(path, { throwIfNoEntry: false }) !== undefined;
	} catch {
		return false;
	}
}

/** What the command names in the real `/tmp` stays there for it to read. */
function namedInTmp({ argv, cwd, env, rules }: SandboxRequest): Rule[] {
	const paths = rules.flatMap(({ path, access }) => (access === "none" ? [] : path));
	const text = [...argv, cwd, ...Object.values(env), ...paths].join("\0");
	const named = readdirSync("/tmp")
		.map((name) => join("/tmp", name))
		.filter((path) => text.includes(path) && exists(path));
	return named.map((path) => ({ path, access: accessTo(rules, path) }));
}

const bubblewrapAt = (program: string): Sandbox => ({
	name: "bubblewrap",
	replacesTmp: true,
	needsFolders: true,
	wrap(request) {
		const { argv, cwd, rules, temporary } = request;
		const hasRealTmp = accessTo(rules, "/tmp") === "write";
		const all = [
			...(hasRealTmp ? [] : namedInTmp(request)),
			...rules.filter(({ path }) => exists(path) && realpathSync(path) === path),
		];
		const byDepth = [...new Map(all.map((rule) => [rule.path, rule])).values()].sort(
			(a, b) => a.path.length - b.path.length,
		);
		const hiddenFolders = byDepth.filter((rule) => mountFor(rule)[0] === "--tmpfs");
		return [
			program,
			// Its own user namespace keeps it out of /proc/PID/environ and /proc/PID/root of the owner.
			// It shares the process ids, so that one command can end a server that another started.
			...["--unshare-user", "--cap-drop", "ALL", "--ro-bind", "/", "/", "--dev", "/dev"],
			...(hasRealTmp ? [] : ["--bind", temporary, "/tmp"]),
			...byDepth.flatMap(mountFor),
			...hiddenFolders.flatMap(({ path }) => ["--remount-ro", path]),
			...["--chdir", cwd, "--", ...argv],
		];
	},
	fix: 'Install it, as with "apt install bubblewrap". In Docker, start the container with "--security-opt seccomp=unconfined --security-opt apparmor=unconfined". On Ubuntu 24.04, run "sysctl kernel.apparmor_restrict_unprivileged_userns=0".',
});

/** Settled before any command runs, and never in the project: an agent could put its own there. */
function findBubblewrap(project: string): string {
	const folders = [...(process.env.PATH ?? "").split(delimiter), "/usr/bin"].filter(
		(folder) => isAbsolute(folder) && !isInside(project, folder),
	);
	return folders.map((folder) => join(folder, "bwrap")).find(exists) ?? "/usr/bin/bwrap";
}

const SEATBELT_RULES = {
	write: (path: string) => `(allow file-read-data file-write* network-outbound ${path})`,
	read: (path: string) => `(allow file-read-data ${path}) (deny file-write* ${path})`,
	none: (path: string) => `(deny file-read-data file-write* network-outbound ${path})`,
};

/** Later lines win. Paths travel as parameters, so that none can be read as part of the profile. */
export const seatbelt: Sandbox = {
	name: "Seatbelt",
	replacesTmp: false,
	needsFolders: false,
	wrap({ argv, rules, temporary }) {
		const all: Rule[] = [...rules, { path: temporary, access: "write" }];
		const profile = [
			"(version 1) (allow default) (deny file-write*) (deny appleevent-send) (deny lsopen)",
			'(allow file-write* (subpath "/dev"))',
			...all.map(({ access }, at) => SEATBELT_RULES[access](`(subpath (param "P${at}"))`)),
		];
		const parameters = all.flatMap(({ path }, at) => ["-D", `P${at}=${path}`]);
		return ["/usr/bin/sandbox-exec", "-p", profile.join("\n"), ...parameters, "--", ...argv];
	},
	fix: "It cannot run inside another sandbox. Start piw from a plain terminal.",
};

export type SandboxState =
	{ sandbox: Sandbox } | { sandbox?: undefined; problem: string; fix: string };

/** Finds out by running it, since a container or AppArmor can forbid one that is installed. */
export async function probeSandbox(project: string): Promise<SandboxState> {
	const sandbox = { linux: bubblewrapAt(findBubblewrap(project)), darwin: seatbelt }[
		process.platform as string
	];
	if (!sandbox) {
		return { problem: `piw has no sandbox for ${process.platform}`, fix: "Run it under WSL 2." };
	}
	const [program = "", ...args] = sandbox.wrap({
		argv: ["/bin/sh", "-c", ":"],
		cwd: "/",
		env: {},
		rules: [],
		temporary: "/tmp",
	});
	try {
		await promisify(execFile)(program, args);
		return { sandbox };
	} catch (error) {
		const { code, stderr = "" } = error as { code?: unknown; stderr?: string };
		const why =
			code === "ENOENT" ? "is not installed" : `does not work (${stderr.trim().slice(0, 300)})`;
		return { problem: `${sandbox.name} ${why}`, fix: sandbox.fix };
	}
}
