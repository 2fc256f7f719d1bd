import type { Project } from "./project.ts";

const KEY = Symbol.for("piw.pi-extension.projects");
const shared = globalThis as { [KEY]?: Map<string, Project> };
shared[KEY] ??= new Map();

/** By working directory. Kept on `globalThis`, so that runs outlive `/new` and `/reload`. */
export const openProjects: Map<string, Project> = shared[KEY];
