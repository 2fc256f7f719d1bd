import { existsSync } from "node:fs";
import { ControllerHost, type Launcher, type LoadedController } from "@piw/controllers/internal";
import type { JsonValue } from "@piw/engine";
import type { ResourceRow } from "@piw/store-sqlite/internal";
import { asWord } from "@piw/views/internal";
import { bundledController, type ControllerEntry, pathOf } from "../controllers/lookup.ts";
import type { RemoteControllers } from "../controllers/remote.ts";
import { shelfOf } from "../controllers/shelf.ts";
import { hashToApprove, type StandingTerms } from "../controllers/terms.ts";
import type { Caller, Context } from "../project/context.ts";
import { HostError, usageError } from "../project/errors.ts";
import { type Project, shownPath } from "../project/folders.ts";
import { fromStoredPath } from "../project/sources.ts";
import { dueAt, resumeRun } from "./continue.ts";
import type { Followed } from "./follow.ts";
import { launch } from "./start.ts";
import { locate } from "./workflows.ts";

const CLOSE_WITHIN_MS = 2_000;

/** Loads controllers for one caller. The files' processes last until it is closed. */
export class Controllers {
	readonly #context: Context;
	#remote: Promise<RemoteControllers> | undefined;

	constructor(context: Context) {
		this.#context = context;
	}

	/** `admit` is called before a file's code runs, and throws if it may not. */
	async load(
		entry: ControllerEntry,
		admit: (file: { path: string; hash: string }) => void,
	): Promise<LoadedController> {
		const { project } = this.#context;
		const path = pathOf(project, entry);
		if (!path) return bundledController(project, entry.name);
		const hash = await hashController(project, path);
		admit({ path, hash });
		this.#remote ??= import("../controllers/remote.ts").then(
			({ RemoteControllers }) => new RemoteControllers(this.#context),
		);
		return (await this.#remote).load(path, hash);
	}

	async close(): Promise<void> {
		await (await this.#remote)?.close();
	}
}

async function hashController(project: Project, path: string): Promise<string> {
	if (!existsSync(path)) throw usageError(`${shownPath(project, path)} is gone. Put it back.`);
	return (await import("../kinds/graph-loader.ts")).hashSource(project, path);
}

export function termsOf({ terms }: ResourceRow): StandingTerms {
	return JSON.parse(terms);
}

function unapproved(project: Project, { controller, key }: ResourceRow, path: string): HostError {
	const name = asWord(key, project.commandPrefix);
	return new HostError(
		"consent_required",
		`${shownPath(project, path)}, or code that it uses, has changed since you approved it. To let it run: ${project.commandPrefix} controller reconcile ${controller} ${name}`,
	);
}

/** A run is the same whichever process hosts it, so it takes nothing from a conversation. */
function contextFor({ project, caller, log }: Context, resource: ResourceRow): Context {
	const { controller, hashes, ignoreProject } = termsOf(resource);
	const unattended: Caller = {
		by: "schedule",
		approves: (hash) => hashes.includes(hash),
		// A person's own controller is code that can run anything.
		hasShell: controller.scope !== "bundled",
		pi: caller.pi && { ...caller.pi, model: undefined, thinking: undefined },
		log: caller.log,
	};
	return { project: { ...project, ignoreProject }, caller: unattended, log };
}

function launcherOf(given: Context): Launcher {
	const { project } = given;
	return {
		engine: project.engine,
		dueAt: (run) => dueAt(project, run),
		resume: (resource, runId) => resumeRun(contextFor(given, resource), runId),
		async start(resource, { workflow: ref, task, input: raw }, { budget, ...named }) {
			const context = contextFor(given, resource);
			const { options, hashes: approved, workflow: pinned } = termsOf(resource);
			const where = pinned?.ref === ref ? fromStoredPath(project, pinned.path) : ref;
			const { kind, source } = await locate(context, { workflow: where });
			const { path } = source;
			if (pinned?.ref === ref && pinned.hash !== hashToApprove(project, path))
				throw unapproved(project, resource, path);
			try {
				const workflow = await kind.load(context, source);
				const input = await workflow.inputFor({ task, input: raw as JsonValue | undefined });
				// The options are those of the person who applied the resource.
				const asPerson: Context = { ...context, caller: { ...context.caller, by: "person" } };
				const run = { workflow, path, input, named, approved, earlier: { budget } };
				const { view, done } = (await launch(asPerson, run, { ...options, budget })) as Followed;
				return { runId: view.runId, done };
			} catch (error) {
				throw Object(error).code === "consent_required"
					? unapproved(project, resource, path)
					: error;
			}
		},
	};
}

export async function hostControllers(context: Context): Promise<{ close(): Promise<void> }> {
	const { project, log } = context;
	const controllers = new Controllers(context);
	const host = new ControllerHost({
		shelf: shelfOf(project, "forWriting"),
		launcher: launcherOf(context),
		log,
		load(resource) {
			const { controller, hashes } = termsOf(resource);
			return controllers.load(controller, ({ path, hash }) => {
				if (controller.scope === "project" && !hashes.includes(hash)) {
					throw unapproved(project, resource, path);
				}
			});
		},
	});
	await host.look();
	const close = async (): Promise<void> => {
		// A file that never finishes loading must not hold Pi's exit up.
		const timer = setTimeout(() => controllers.close(), CLOSE_WITHIN_MS);
		await host.close().finally(() => clearTimeout(timer));
		await controllers.close();
	};
	let closed: Promise<void> | undefined;
	return { close: () => (closed ??= close()) };
}
