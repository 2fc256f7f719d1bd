import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

/** The names under which Pi's model and search providers, and piw's own services, take their keys. */
const KEY_NAMES =
	/_API_KEY$|^ANTHROPIC_(AUTH|OAUTH)_TOKEN$|^(COPILOT_GITHUB|HF|CLAUDE_CODE_OAUTH)_TOKEN$|^AWS_(SECRET_ACCESS_KEY|SESSION_TOKEN|BEARER_TOKEN_BEDROCK)$|^PIW_RUNNERS_URL$|^OTEL_EXPORTER_OTLP_\w*HEADERS$/;
const SERVICES = /^(DBUS_SESSION_BUS_ADDRESS|DOCKER_HOST|TMUX|TMUX_PANE)$/;

/** Each package manager's cache, by the variable that moves it. The user's own stay read-only. */
const CACHES = {
	npm_config_cache: "npm",
	pnpm_config_store_dir: "pnpm/store",
	pnpm_config_state_dir: "pnpm/state",
	PNPM_HOME: "pnpm",
	YARN_CACHE_FOLDER: "yarn",
	YARN_GLOBAL_FOLDER: "yarn-global",
	BUN_INSTALL_CACHE_DIR: "bun",
	XDG_CACHE_HOME: "xdg",
	PIP_CACHE_DIR: "pip",
	UV_CACHE_DIR: "uv",
	GOCACHE: "go-build",
	GOMODCACHE: "go-mod",
	CARGO_HOME: "cargo",
	GRADLE_USER_HOME: "gradle",
};

/** Browsers that test tools keep in the user's cache, and only read. */
const DOWNLOADS = { PLAYWRIGHT_BROWSERS_PATH: "ms-playwright", CYPRESS_CACHE_FOLDER: "Cypress" };

/** `keys` are further names to drop, and `passed` those that the person lets through. */
export function withoutKeys(
	env: NodeJS.ProcessEnv,
	keys: readonly string[],
	passed: readonly string[],
): NodeJS.ProcessEnv {
	const isKey = (name: string): boolean => KEY_NAMES.test(name) || keys.includes(name);
	return Object.fromEntries(
		Object.entries(env).filter(([name]) => passed.includes(name) || !isKey(name)),
	);
}

/** The environment inside the sandbox. */
export function sandboxedEnv(
	env: NodeJS.ProcessEnv,
	folders: { cache: string; temporary: string },
	passed: readonly string[],
): NodeJS.ProcessEnv {
	const own: NodeJS.ProcessEnv = { TMPDIR: folders.temporary };
	for (const [name, folder] of Object.entries(DOWNLOADS)) {
		const path = join(env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), folder);
		if (!env[name] && existsSync(path)) own[name] = path;
	}
	for (const [name, folder] of Object.entries(CACHES)) own[name] = join(folders.cache, folder);
	// npm reads its variables in either case.
	const dropped = Object.keys(env).filter(
		(name) => SERVICES.test(name) || name === "NPM_CONFIG_CACHE",
	);
	for (const name of dropped) own[name] = undefined;
	for (const name of passed) own[name] = env[name];
	return { ...env, ...own };
}
