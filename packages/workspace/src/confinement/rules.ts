import { readlinkSync, realpathSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { isInside } from "../git/disk.ts";

// What an agent may do with each path. The file tools and both sandboxes follow one list of rules,
// in which the deepest rule above a path decides. A path under no rule can be read.

const MAX_LINKS = 40;
/** What is in these would run later with the user's own rights. */
const PROTECTED = [".git", ".pi", ".claude", ".agents"];
/** The parts of Pi's agent folder that hold no keys and no conversations. */
const SHARED = ["bin", "skills", "agents", "prompts", "workflows", "extensions", "npm", "git"];

export type Access = "write" | "read" | "none";

export interface Rule {
	/** With no link in it. */
	path: string;
	access: Access;
}

/** Every path is absolute. */
export interface Bounds {
	project: string;
	/** Pi's agent folder. */
	agentDir: string;
	/** The task's checkout, or the project. A read-only task has none. */
	root?: string;
	/** What a person has allowed besides. */
	writable?: readonly string[];
	/** What the task needs inside a hidden folder, such as the objects that its checkout borrows. */
	readable?: readonly string[];
	hidden?: readonly string[];
}

/** Where a path leads, also through a link whose target does not exist yet. */
export function realPathOf(path: string, linksLeft: number = MAX_LINKS): string {
	try {
		return realpathSync.native(path);
	} catch (error) {
		if (linksLeft === 0 || dirname(path) === path) throw error;
	}
	const here = join(realPathOf(dirname(path), linksLeft), basename(path));
	let target: string;
	try {
		target = readlinkSync(here);
	} catch {
		return here;
	}
	// Not `resolve`, which would drop a `..` that follows another link.
	return realPathOf(target.startsWith("/") ? target : `${dirname(here)}/${target}`, linksLeft - 1);
}

/** Services that would run a command outside the sandbox for whoever can reach their socket. */
function sockets(): string[] {
	const { DOCKER_HOST = "", DBUS_SESSION_BUS_ADDRESS = "", TMUX_TMPDIR } = process.env;
	const uid = process.getuid?.();
	const runtimes = ["/var/run", process.env.XDG_RUNTIME_DIR || `/run/user/${uid}`];
	const services = ["docker.sock", "docker", "podman", "containerd", "bus", "dbus"];
	return [
		...runtimes.flatMap((folder) =>
			[...services, "systemd/private"].map((name) => join(folder, name)),
		),
		...[".docker/run", ".docker/desktop", ".colima", ".orbstack/run"].map((name) =>
			join(homedir(), name),
		),
		...[TMUX_TMPDIR || "/tmp", tmpdir()].map((folder) => join(folder, `tmux-${uid}`)),
		/^unix:\/\/(.+)/.exec(DOCKER_HOST)?.[1] ?? [],
		/\bpath=([^,;]+)/.exec(DBUS_SESSION_BUS_ADDRESS)?.[1] ?? [],
	].flat();
}

export const cacheFolder = (agentDir: string): string => join(agentDir, "piw", "cache");

export const protectedIn = (project: string): string[] =>
	PROTECTED.map((name) => join(project, name));

/** Shallowest first. Of two rules for one path, only the later is kept. */
export function rulesFor(bounds: Bounds): Rule[] {
	const { project, agentDir, root, writable = [], readable = [], hidden = [] } = bounds;
	const inAgentDir = (names: string[]): string[] => names.map((name) => join(agentDir, name));
	const keys = inAgentDir(["auth.json", "models.json", "web-search.json", "piw.json", "piw"]);
	const lists: [Access, readonly string[]][] = [
		["none", [agentDir, ...sockets()]],
		["read", [...inAgentDir([...SHARED, "AGENTS.md"]), project, ...readable]],
		["write", [cacheFolder(agentDir), ...(root ? [root] : [])]],
		["read", protectedIn(project)],
		["write", writable],
		["none", [...keys, resolve(agentDir, "../web-search.json"), ...hidden]],
	];
	const byPath = new Map<string, Access>();
	for (const [access, paths] of lists)
		for (const path of paths) byPath.set(realPathOf(path), access);
	const rules = Array.from(byPath, ([path, access]) => ({ path, access }));
	return rules.sort((a, b) => a.path.length - b.path.length);
}

/** `path` has no link in it. */
export function accessTo(rules: readonly Rule[], path: string): Access {
	// A disk that ignores letter case must not let `.Claude` pass for another folder than `.claude`.
	const covers = ({ path: folder, access }: Rule): boolean =>
		access === "write"
			? isInside(folder, path)
			: isInside(folder.toLowerCase(), path.toLowerCase());
	return rules.findLast(covers)?.access ?? "read";
}
