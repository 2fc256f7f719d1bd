import type { WorkflowEngine } from "@piw/engine";
import { shelfOf } from "../controllers/shelf.ts";
import type { Context } from "../project/context.ts";
import type { Project } from "../project/folders.ts";

// Every start loads this file. It loads the rest only for a project that has resources.

interface Hosted {
	close(): Promise<void>;
}

const hosted = new WeakMap<WorkflowEngine, Promise<Hosted>>();
const closed = new WeakSet<WorkflowEngine>();

export function isHosting({ engine }: Project): boolean {
	return hosted.has(engine);
}

/** Gives whether the project has resources, and so whether this process now hosts them. */
export async function startHosting(context: Context): Promise<boolean> {
	const { project } = context;
	const { engine } = project;
	if (closed.has(engine)) return false;
	const { store, scope } = shelfOf(project);
	if (!store.controllers.hasAny(scope)) return false;
	const host =
		hosted.get(engine) ??
		import("./controller-host.ts").then(({ hostControllers }) => hostControllers(context));
	hosted.set(engine, host);
	await host.catch((error) => {
		hosted.delete(engine);
		throw error;
	});
	return true;
}

/** Undefined if there is nothing to wait for. */
export function stopHosting(
	{ engine }: Project,
	{ forGood = false } = {},
): Promise<void> | undefined {
	if (forGood) closed.add(engine);
	return hosted
		.get(engine)
		?.then(
			(host) => host.close(),
			() => {},
		)
		.finally(() => hosted.delete(engine));
}
