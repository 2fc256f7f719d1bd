import { resolve } from "node:path";
import type { AgentSettings } from "@piw/engine/internal";
import {
	Confinement,
	isInside,
	probeSandbox,
	realPathOf,
	type SandboxState,
} from "@piw/workspace/internal";
import { piAgentDir, withHome } from "./base/paths.ts";
import { SetupError } from "./base/setup-error.ts";
import { remember } from "./base/waiting.ts";
import type { Question, WorkerOptions } from "./pi/sdk.ts";
import { type Access, type AccessHost, openAccess } from "./session/access.ts";

const SHELLS = ["bash", "powershell"];

/** Decides what one worker's agents may do, and asks a person where their word is needed. */
export interface Permissions {
	/** Rejects if the agent may not run. Gives whether its commands would run with no sandbox. */
	check(settings: AgentSettings): Promise<boolean>;
	accessFor(settings: AgentSettings, host: AccessHost): Promise<Access>;
}

function hasShell({ tools, optionalTools = {} }: AgentSettings): boolean {
	const names = tools && [...tools, ...Object.values(optionalTools).flat()];
	return names?.some((name) => SHELLS.includes(name)) ?? true;
}

export function createPermissions(options: WorkerOptions): Permissions {
	const { projectDir: project, unconfined, passEnv } = options;
	const pathOf = (typed: string): string => resolve(project, withHome(typed));
	const agentDir = piAgentDir();
	const granted = (options.writable ?? []).map(pathOf);
	const answers = new Map<string, Promise<void>>();
	let probed: Promise<SandboxState> | undefined;

	function need(question: Question, refusal: SetupError): Promise<void> {
		return remember(answers, question.key, async () => {
			if (!(await options.allow?.(question))) throw refusal;
		});
	}

	async function writableFor({ bounds }: AgentSettings): Promise<string[]> {
		const asked = (bounds?.asksToWrite ?? []).map((path) => realPathOf(pathOf(path)));
		for (const path of asked) {
			if (granted.some((folder) => isInside(realPathOf(folder), path))) continue;
			const message = `The workflow asks that its agents may write to ${path}.`;
			await need(
				{ key: `writable ${project} ${path}`, title: "Let agents write there?", message },
				new SetupError(message, `Only a person can allow that: add --writable "${path}".`),
			);
		}
		return [...granted, ...asked];
	}

	async function sandboxFor(settings: AgentSettings): Promise<SandboxState["sandbox"]> {
		if (unconfined || !hasShell(settings)) return undefined;
		probed ??= probeSandbox(project);
		const state = await probed;
		if (state.sandbox) return state.sandbox;
		const problem = `The workflow runs commands, and they cannot be confined, since ${state.problem}.`;
		const message = `${problem} They could change any file that you can. Your yes holds for this machine.`;
		await need(
			{ key: "unconfined", title: "Run agents' commands with no sandbox?", message },
			new SetupError(problem, `${state.fix} To run without a sandbox, add --unconfined.`),
		);
		return undefined;
	}

	return {
		async check(settings) {
			await writableFor(settings);
			return hasShell(settings) && !(await sandboxFor(settings));
		},
		async accessFor(settings, host) {
			const { bounds = { root: settings.cwd }, env } = settings;
			const writable = await writableFor(settings);
			const sandbox = await sandboxFor(settings);
			const { root } = bounds;
			const readable = [...(bounds.readable ?? []), settings.checkout ?? []].flat();
			const { paths = [], variables: keys } = options.secrets?.() ?? {};
			const hidden = [...(host.hidden ?? []), ...paths];
			const limits = { project, agentDir, root, writable, readable, hidden };
			const confinement = new Confinement({ ...limits, sandbox, env, passEnv, keys });
			return openAccess(host, confinement, sandbox !== undefined);
		},
	};
}
