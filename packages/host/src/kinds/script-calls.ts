import { isJsonObject, type JsonValue, nestable } from "@piw/engine/internal";
import type { Called, Script, ScriptHost } from "@piw/scripts/internal";
import { requireConsent, requireConsentForInput } from "../project/consent.ts";
import { type Context, settingsOf } from "../project/context.ts";
import { HostError, usageError } from "../project/errors.ts";
import { shownPath } from "../project/folders.ts";
import { fromStoredPath, toStoredPath } from "../project/sources.ts";
import type { Find, InputRequest, Workflow } from "./kind.ts";

// What a script's `workflow()` reaches. Another script joins its run, and any other kind is nested.

type Read = (context: Context, path: string) => Promise<Script>;

function requestOf(args: JsonValue | undefined): InputRequest {
	if (typeof args === "string") return { task: args };
	if (!isJsonObject(args) || typeof args.task !== "string") return { input: args };
	const { task, ...input } = args;
	return { task, input };
}

export class ScriptCalls implements Pick<ScriptHost, "find" | "nest"> {
	readonly #context: Context;
	readonly #find: Find;
	readonly #read: Read;

	/** What the script calls needs the consent that `context.caller` would need to start it. */
	constructor(context: Context, find: Find, read: Read) {
		this.#context = { ...context, caller: { ...context.caller, worker: undefined } };
		this.#find = find;
		this.#read = read;
	}

	readonly find = async (ref: string): Promise<Called> => {
		const { project } = this.#context;
		const { kind, specPath } = await this.#find(ref, project.cwd);
		if (kind === "script") return { script: await this.#read(this.#context, specPath) };
		return { name: ref, path: toStoredPath(project, specPath) };
	};

	readonly nest: ScriptHost["nest"] = async ({ workflow: stored, args }, { signal, dryRun }) => {
		const context = { ...this.#context, caller: { ...this.#context.caller, signal } };
		const workflow = await this.#load(context, stored, dryRun);
		if (!workflow) return undefined;
		const input = await workflow.inputFor({ ...requestOf(args), ...(dryRun && { dryRun: {} }) });
		await requireConsentForInput(context, stored, input);
		const { program, options } = await programOf(context, workflow, input);
		const version = JSON.stringify(options?.metadata?.hashes ?? []);
		return { ...(await nestable(program, input, options)), version };
	};

	/** Asks for consent, and refuses a broken workflow, before the run spends anything. */
	async check(script: Script, dryRun: boolean): Promise<void> {
		const refs = new Set(script.calls);
		for (const ref of refs) {
			// The script may catch any other error.
			const called = await this.find(ref).catch((error) => {
				if (error instanceof HostError && error.code.startsWith("consent")) throw error;
			});
			if (called && "script" in called)
				for (const next of called.script.calls ?? []) refs.add(next);
			const workflow =
				called && "path" in called && (await this.#load(this.#context, called.path, dryRun));
			if (workflow) await programOf({ ...this.#context, log() {} }, workflow, null);
		}
	}

	/** Undefined in a dry run, for a kind that has none. */
	async #load(context: Context, stored: string, dryRun: boolean): Promise<Workflow | undefined> {
		const { project } = context;
		const { specPath: path, definition } = await this.#find(
			fromStoredPath(project, stored),
			project.cwd,
		);
		if (dryRun && !definition.reportDryRun) return undefined;
		const workflow = await definition.load(context, {
			path,
			find: this.#find,
			admit: (file) => requireConsent(context, file, path, false),
		});
		const stop =
			definition.answer && workflow.outline.groups.find(({ kind }) => kind === "checkpoint");
		if (!stop) return workflow;
		throw usageError(
			`workflow() cannot run ${shownPath(project, path)}, since its node ${stop.id} ends the run to wait for an answer.`,
		);
	}
}

async function programOf(
	context: Context,
	workflow: Workflow,
	input: JsonValue,
): ReturnType<Workflow["program"]> {
	return workflow.program({ input, options: {}, chosen: {}, settings: await settingsOf(context) });
}
