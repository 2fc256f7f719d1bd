import type { Stage } from "../compile/compiled.ts";
import { dynamic } from "../dynamic/stage.ts";
import { foreach } from "./foreach.ts";
import { loop } from "./loop.ts";
import { singleTask } from "./single.ts";
import type { StageKind } from "./stage-run.ts";

/** How each kind of stage runs. A dag is not here, since compiling replaces it by its children. */
export const STAGE_KINDS: { [K in Stage["kind"]]: StageKind<Stage & { kind: K }> } = {
	single: singleTask,
	reduce: singleTask,
	support: singleTask,
	foreach,
	loop,
	dynamic,
};
