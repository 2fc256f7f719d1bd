import type { Plan, PlanChange, Program, VirtualClock } from "@piw/engine";
import { edgesOf, type Stage, WIDTH } from "./cases.ts";

/** Runs the stages on the kernel as the stage plan does: a placeholder adds each fan-out's tasks. */
export function programOf(stages: Stage[], clock: VirtualClock): Program {
	const groups = stages.map(({ id, fanOut }) =>
		fanOut ? { id, kind: "foreach", grows: "unknown" as const } : { id, kind: "single" },
	);
	const start: PlanChange[] = [
		{ type: "outline", outline: { width: WIDTH, groups, edges: edgesOf(stages) } },
		...stages.map(({ id, after, fanOut, durationsMs }): PlanChange => {
			const task = {
				key: id,
				group: id,
				dependsOn: after,
				structural: fanOut,
				data: durationsMs[0],
			};
			return { type: "add", task };
		}),
	];
	return {
		name: "bench",
		kind: "stages",
		createPlan: async ({ run }): Promise<Plan> => ({
			on(event) {
				if (event.type === "start") return start;
				if (event.type === "idle") return [{ type: "end", status: "completed" }];
				if (event.type !== "ready" || !event.task.structural) return [];
				const { key } = event.task;
				if (run.task(`${key}.0`)) return [{ type: "complete", key, output: null }];
				const durations = stages.find(({ id }) => id === key)?.durationsMs ?? [];
				return durations.map((data, index) => ({
					type: "add",
					task: { key: `${key}.${index}`, group: key, parent: key, data },
				}));
			},
			async execute(task) {
				await clock.sleep(Number(task.data));
				return null;
			},
		}),
	};
}
