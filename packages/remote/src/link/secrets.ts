import { globSync, readdirSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { resolve } from "node:path";
import { unescape as decode } from "node:querystring";

// Whoever has the database's password can run commands on every runner, so no command may find it.

/** From the home folder. A shell adds to its history long after the command, so these are always hidden. */
const ALWAYS_HIDDEN = [
	".bash_history",
	".bash_sessions",
	".zsh_history",
	".zsh_sessions",
	".histfile",
	".local/share/fish/fish_history",
	".psql_history",
];
/** Where people set a variable, or start a service. These are hidden if they have the password. */
const START_FILES = [
	".{profile,bashrc,bash_profile,zshrc,zshenv,zprofile}",
	".config/fish/config.fish",
	".config/environment.d/*.conf",
	"{.config/systemd/user,/etc/systemd/system}/{*.service,*.service.d/*.conf}",
	"Library/LaunchAgents/*.plist",
	"/etc/environment",
];

/** The password in each spelling. As for the driver, `PGPASSWORD` stands in if the URL has none. */
export function passwordsOf(url: string): string[] {
	const { password = "", searchParams } = URL.parse(url.trim()) ?? {};
	const plain = searchParams?.get("password") || decode(password) || process.env.PGPASSWORD || "";
	return [...new Set([password, plain, encodeURIComponent(plain)])].filter(Boolean);
}

/** A password may be a common word, so it counts only where it stands as one. */
const holds = (passwords: string[], text: string): boolean =>
	passwords.some(
		(password) =>
			text.includes(`:${password}@`) ||
			text.split(/password=["']?/i).some((rest, at) => at > 0 && rest.startsWith(password)),
	);

function textOf(path: string): string {
	try {
		return readFileSync(path, "utf8");
	} catch {
		return "";
	}
}

/** Where this machine has it now. A shell or `npx` that started a runner keeps it among its arguments. */
export function placesOf(passwords: string[]): { paths: string[]; variables: string[] } {
	const { HISTFILE, PGPASSFILE } = process.env;
	const inHome = (name: string): string => resolve(homedir(), name);
	const files = globSync(START_FILES, { cwd: homedir() }).map(inHome);
	const pids = process.platform === "linux" ? readdirSync("/proc").filter(Number) : [];
	const processes = pids.map((pid) => `/proc/${pid}`);
	return {
		paths: [
			...[...ALWAYS_HIDDEN, HISTFILE || [], PGPASSFILE || ".pgpass"].flat().map(inHome),
			...files.filter((file) => holds(passwords, textOf(file))),
			...processes.filter((folder) => holds(passwords, textOf(`${folder}/cmdline`))),
		],
		variables: Object.keys(process.env).filter(
			(name) => name === "PIW_RUNNERS_URL" || holds(passwords, `${name}=${process.env[name]}`),
		),
	};
}

/** Takes it out of this process's command line, which any process can read, and out of its children's variables. */
export function forgetPassword(passwords: string[]): void {
	process.title = "piw runner";
	// On this signal, Node would open its debugger to whoever sent it.
	process.on("SIGUSR1", () => {});
	for (const name of placesOf(passwords).variables) delete process.env[name];
}
