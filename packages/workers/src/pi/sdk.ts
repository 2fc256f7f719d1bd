// biome-ignore lint/suspicious/noTsIgnore: it must reach the declarations, for users without Pi.
/** @ts-ignore Pi is an optional peer, so other files take its types from here. */
import type * as Sdk from "@earendil-works/pi-coding-agent";

export type { Sdk };

/** The module `@earendil-works/pi-coding-agent`. It is always handed in or found at run time. */
export type PiSdk = typeof Sdk;
export type PiModel = NonNullable<Sdk.AgentSession["model"]>;
export type PiThinking = Sdk.AgentSession["thinkingLevel"];
export type PiReply = Extract<Sdk.AgentSession["messages"][number], { role: "assistant" }>;

/** What an extension copies out of the running Pi. All of it outlives `/new` and `/reload`. */
export interface PiHost {
	sdk: PiSdk;
	/** `ctx.modelRegistry`: its providers and keys are copied, and no request goes through it. */
	modelRegistry: Sdk.ModelRegistry;
	/** `ctx.isProjectTrusted()` */
	projectTrusted: boolean;
	/** `ctx.model`: the model of agents that name none. */
	model?: { provider: string; id: string };
	/** `pi.getThinkingLevel()`: the level of agents that name no model and no level. */
	thinking?: PiThinking;
	/** `pi.getAllTools()`: tells which extension supplies a tool that an agent asks for. */
	tools?: readonly { name: string; sourceInfo: { path: string } }[];
	/** Pi's command line, whose `--extension`, `--no-extensions` and `--api-key` children inherit. */
	args?: string[];
}

export interface WorkerOptions {
	/** Where Pi's project settings, trust and relative extension paths come from. */
	projectDir: string;
	/** The Pi that this code runs in. Without it, the worker finds Pi by itself. */
	host?: PiHost;
	/** Pi's package folder or its `pi` program. The default is `$PIW_PI_PATH`. */
	piPath?: string;
	/** The model that a name such as `sonnet` stands for. */
	modelAliases?: Readonly<Record<string, string>>;
	/** Keeps the project's Pi settings, extensions, skills and context files from every agent. */
	ignoreProject?: boolean;
	/** Where a person has allowed every agent to write, besides its own place. */
	writable?: readonly string[];
	/** A person's word that commands run with no sandbox. */
	unconfined?: boolean;
	/** Variables that commands get although they look like a provider's key. */
	passEnv?: readonly string[];
	/** Further paths and variables to keep from agents. It is asked for each task. */
	secrets?(): { paths: string[]; variables: string[] };
	/** Workers in any process that name one folder back off together. */
	rateLimitDir?: string;
	/** Asks a person. Without it, an agent that needs their word is refused. */
	allow?(question: Question): Promise<boolean>;
}

export interface Question {
	/** The same for the same question, so that a yes can be remembered. */
	key: string;
	title: string;
	message: string;
}

/** The choices of a host that a Pi child could not read from disk. Plain JSON. */
export interface Inheritance {
	projectDir: string;
	projectTrusted?: boolean;
	ignoreProject?: boolean;
	model?: string;
	thinking?: PiThinking;
	extensions?: string[];
	noExtensions?: boolean;
	/** The values of the flags that extensions have added. */
	flags?: [name: string, value: boolean | string][];
	/** The only installed extensions to load, once a check has found which an agent needs. */
	needed?: string[];
	/** By provider. */
	apiKeys?: Record<string, string>;
}

export function isOlderThan({ VERSION }: PiSdk, version: `${number}.${number}`): boolean {
	const [[major = 0, minor = 0], [wantedMajor = 0, wantedMinor = 0]] = [
		VERSION.split(".").map(Number),
		version.split(".").map(Number),
	];
	return (major - wantedMajor || minor - wantedMinor) < 0;
}

export function modelName({ provider, id }: { provider: string; id: string }): string {
	return `${provider}/${id}`;
}

/** The providers whose key is in no file or variable, such as the one given with `--api-key`. */
export function providersKeyedInMemory(registry: Sdk.ModelRegistry): string[] {
	const providers = new Set(registry.getAll().map(({ provider }) => provider));
	return [...providers].filter((id) => registry.getProviderAuthStatus(id).source === "runtime");
}

export function inheritanceOf({ projectDir, ignoreProject, host }: WorkerOptions): Inheritance {
	const project = { projectDir, ignoreProject };
	if (!host) return project;
	const { extensions, noExtensions, apiKey, unknownFlags } = host.sdk.parseArgs(host.args ?? []);
	const { projectTrusted, thinking } = host;
	const model = host.model && modelName(host.model);
	// The key is for the model that Pi started with, whose provider need not be the current one.
	const [provider] = providersKeyedInMemory(host.modelRegistry);
	const apiKeys = apiKey && provider ? { [provider]: apiKey } : {};
	return {
		...project,
		projectTrusted,
		model,
		thinking,
		extensions,
		noExtensions,
		flags: [...unknownFlags],
		apiKeys,
	};
}
