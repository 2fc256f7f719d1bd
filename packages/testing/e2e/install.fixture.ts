import { execFile, spawn } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { cp } from "node:fs/promises";
import { createServer } from "node:net";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

export const ROOT = fileURLToPath(new URL("../../..", import.meta.url));

export const manifestIn = (dir) => JSON.parse(readFileSync(join(dir, "package.json"), "utf8"));

export const PUBLIC_PACKAGES = readdirSync(join(ROOT, "packages"))
	.map((name) => join(ROOT, "packages", name))
	.concat(join(ROOT, "workflows"))
	.filter((dir) => existsSync(join(dir, "package.json")))
	.map((dir) => ({ dir, ...manifestIn(dir) }))
	.filter((manifest) => !manifest.private);

/** Runs a tool in the checkout, in the developer's own environment. */
export async function tool(program, ...args) {
	try {
		return (await promisify(execFile)(program, args, { cwd: ROOT })).stdout;
	} catch (error) {
		throw new Error(`${error.message}\n${error.stdout}`);
	}
}

/** Packs the existing build: building again would take it from under the other tests. */
export const packInto = (dir) => tool("pnpm", "pack-built", "--out", join(dir, "%s.tgz"));

/** The tracked and the new files that exist, from the checkout's root. */
export async function treeFiles() {
	const listed = await tool("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard");
	return listed.split("\0").filter((file) => file && existsSync(join(ROOT, file)));
}

export async function succeed(box, command, options) {
	const { exitCode, stdout, stderr } = await box.run(command, options);
	if (exitCode !== 0) throw new Error(`${command.join(" ")} failed:\n${stdout}${stderr}`);
	return stdout;
}

/** Makes a repository whose one commit is the working tree as it is now. */
export async function snapshotInto(box, dir) {
	const copy = (file) => cp(join(ROOT, file), join(dir, file), { verbatimSymlinks: true });
	await Promise.all((await treeFiles()).map(copy));
	const script = "git init --quiet && git add --all && git commit --quiet --message Snapshot";
	await succeed(box, ["sh", "-c", script], { cwd: dir });
}

/** Serves the repositories under a folder. We listen and git does not, so no port is raced for. */
export async function serveGit(base, env) {
	const server = createServer({ pauseOnConnect: true }, (socket) => {
		const args = ["daemon", "--inetd", "--export-all", `--base-path=${base}`];
		spawn("git", args, { env, stdio: [socket, socket, "ignore"] }).on("exit", () =>
			socket.destroy(),
		);
	});
	await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
	return { origin: `git://127.0.0.1:${server.address().port}`, close: () => server.close() };
}

/** What lets npm in a scratch home use the developer's registry, certificates and cache. */
export async function npmEnvironment() {
	const inherited = Object.entries(process.env).filter(([name]) =>
		/^(npm_config_(registry|@)|NODE_EXTRA_CA_CERTS$|SSL_CERT_|(https?|no)_proxy$)/i.test(name),
	);
	const paths = await Promise.all(
		["userconfig", "globalconfig", "cache"].map(async (key) => [
			`npm_config_${key}`,
			(await tool("npm", "config", "get", key)).trim(),
		]),
	);
	return {
		...Object.fromEntries([...inherited, ...paths]),
		npm_config_prefer_offline: "true",
		npm_config_audit: "false",
		npm_config_update_notifier: "false",
	};
}

/** Runs an example of the manual. Global installs go into the home. */
export function followManual(box, commands, { cwd, env }) {
	const PATH = [join(box.home, "bin"), box.env.PATH].join(delimiter);
	return succeed(box, ["bash", "-ec", commands], {
		cwd,
		env: { ...env, PATH, npm_config_prefix: box.home },
	});
}
