import type { Shelf } from "@piw/controllers/internal";
import { systemClock, WorkflowEngine } from "@piw/engine/internal";
import type { Project } from "../project/folders.ts";
import { makeOriginMark, originMark } from "../project/origin.ts";

/**
 * Where a project's resources are. A store that `PIW_STATE_DIR` names may hold other projects', or
 * come from someone else, so there only those with this user's mark for this folder count.
 */
export function shelfOf(project: Project, use: "forReading" | "forWriting" = "forReading"): Shelf {
	const markOf = use === "forWriting" ? makeOriginMark : originMark;
	const scope = project.stateDir === undefined ? "" : (markOf(project) ?? crypto.randomUUID());
	return { store: WorkflowEngine.storeOf(project.engine)[use](), scope, clock: systemClock };
}
