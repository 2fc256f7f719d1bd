export const MODEL = "scripted/model";

export const add = (key, rest = {}) => ({ type: "add", task: { key, group: "work", ...rest } });

export const keys = (count, prefix = "t") =>
	Array.from({ length: count }, (_, index) => `${prefix}${index}`);

/**
 * A program made of one handler for each plan event. By default it retries failed tasks on resume,
 * and ends when it is idle, with the completed tasks' outputs.
 */
export function program({
	name = "test",
	width = 4,
	groups = [{ id: "work", kind: "task" }],
	execute = (task) => task.key,
	setUp,
	committed,
	close,
	documents,
	...handlers
}) {
	return {
		name,
		kind: "stages",
		documents,
		async createPlan(setup) {
			await setUp?.(setup);
			const { run } = setup;
			const having = (status) => [...run.tasks()].filter((task) => task.status === status);
			const on = {
				resume: () => having("failed").map(({ key }) => ({ type: "retry", key })),
				idle() {
					const finalOutput = Object.fromEntries(having("completed").map((t) => [t.key, t.output]));
					const status = ["blocked", "failed"].find((status) => having(status).length > 0);
					const reason = status && { code: "tasks", message: `A task is ${status}.` };
					return [{ type: "end", status: status ?? "completed", reason, finalOutput }];
				},
				...handlers,
			};
			const outline = { type: "outline", outline: { width, groups, edges: [] } };
			return {
				on: (event) => [
					...(event.type === "start" ? [outline] : []),
					...(on[event.type]?.(event, run) ?? []),
				],
				execute: async (task, attempt) => execute(task, attempt, run),
				committed,
				close,
			};
		},
	};
}

export async function ask(task, attempt) {
	const agent = await attempt.openAgent({ settings: { cwd: "/" } });
	return (await agent.send({ text: task.key })).text;
}

/** Tasks that each send their key to the model. */
export function agents(count, { width = 16, task = {}, ...rest } = {}) {
	return program({
		width,
		start: () => keys(count).map((key) => add(key, { model: MODEL, ...task })),
		execute: ask,
		...rest,
	});
}

/** Work that lasts until the test ends it. `started` lists every start, in order. */
export function manualWork() {
	const open = new Map();
	const started = [];
	return {
		started,
		attempt: (key) => open.get(key).attempt,
		finish: (key, output = key) => open.get(key).resolve(output),
		fail: (key, error) => open.get(key).reject(error),
		execute(task, attempt) {
			started.push(task.key);
			open.set(task.key, { ...Promise.withResolvers(), attempt });
			return open.get(task.key).promise;
		},
	};
}
