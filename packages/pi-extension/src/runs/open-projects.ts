const KEY = Symbol.for("piw.pi-extension.projects");

/**
 * By working directory. Kept on `globalThis`, so that runs outlive `/new` and `/reload`, and apart
 * from `Project`, so that Pi's start can count them without loading the engine.
 */
export function openProjects<Project>(): Map<string, Project> {
	const shared = globalThis as { [KEY]?: Map<string, Project> };
	shared[KEY] ??= new Map();
	return shared[KEY];
}
