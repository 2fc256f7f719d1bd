import type { Hosting, ResourceDetail, ResourceView } from "@piw/controllers/internal";
import type { JsonValue } from "@piw/engine/internal";

/** One of a run's changes. `names` has the ids of the tasks that made it. */
export interface ChangeChoice {
	names: string[];
	taken: boolean;
	/** The change that is left, and that this one builds on. */
	leftWith?: string;
}

/** What to tell the person, and the run in which the work goes on. */
export interface Done {
	text: string;
	runId?: string;
}

/** What the board's keys ask of the front door. */
export interface BoardActions {
	/** `target` is a task's id, or a group's. */
	steer(runId: string, target: string, message: string): Promise<Done>;
	skip(runId: string, taskId: string): Promise<Done>;
	retry(runId: string, taskId: string, note: string | undefined): Promise<Done>;
	/** Without a question's id, it answers the checkpoint at which the run waits. */
	answer(runId: string, questionId: string | undefined, value: JsonValue): Promise<Done>;
	choices(runId: string): Promise<ChangeChoice[]>;
	diff(runId: string, taskId: string): Promise<{ text: string; notes: string[] }>;
	choose(runId: string, taskId: string, take: boolean): Promise<unknown>;
	resources(): Promise<{ resources: ResourceView[]; host: Hosting | null }>;
	resource(controller: string, key: string): Promise<ResourceDetail>;
}
