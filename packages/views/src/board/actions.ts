import type { Hosting, ResourceDetail, ResourceView } from "@piw/controllers/internal";
import type { JsonValue } from "@piw/engine/internal";

/** One of a run's changes. `names` has the ids of the tasks that made it. */
export interface ChangeChoice {
	names: string[];
	taken: boolean;
	/** The change that is left, and that this one builds on. */
	leftWith?: string;
}

/** What the board's keys ask of the front door. A string is what to tell the person. */
export interface BoardActions {
	/** `target` is a task's id, or a group's. */
	steer(runId: string, target: string, message: string): Promise<string>;
	skip(runId: string, taskId: string): Promise<string>;
	retry(runId: string, taskId: string, note: string | undefined): Promise<string>;
	/** Without a question's id, it answers the checkpoint at which the run waits. */
	answer(runId: string, questionId: string | undefined, value: JsonValue): Promise<string>;
	choices(runId: string): Promise<ChangeChoice[]>;
	diff(runId: string, taskId: string): Promise<{ text: string; notes: string[] }>;
	choose(runId: string, taskId: string, take: boolean): Promise<unknown>;
	resources(): Promise<{ resources: ResourceView[]; host: Hosting | null }>;
	resource(controller: string, key: string): Promise<ResourceDetail>;
}
