import { appendFileSync } from "node:fs";
import { type Clock, createVirtualClock } from "@piw/engine/internal";
import { messagesOf, useProject } from "../lib/project.fixture.ts";
import watch from "../watch.workflow.ts";

/** A watch on real files and commands, in virtual time. Each call resolves once it is idle again. */
export async function useWatch(input: object, files: Record<string, string> = {}) {
	const project = useProject(files);
	const virtual = createVirtualClock();
	let idle = Promise.withResolvers<void>();
	let dueMs = 0;
	// The virtual clock cannot see real I/O, but a new wall timer shows that a check is over.
	const clock: Clock = {
		...virtual,
		at(timeMs, fire) {
			if (timeMs > virtual.now()) {
				dueMs = timeMs;
				idle.resolve();
			}
			return virtual.at(timeMs, fire);
		},
	};
	let engine = project.open({ clock });
	const follow = ({ done }: { done: Promise<unknown> }, own = engine) =>
		void done.then(() => own === engine && idle.resolve());
	const handle = await engine.start(watch, input);
	const { runId } = handle;
	follow(handle);
	await idle.promise;

	const until = async (cause: () => Promise<unknown>) => {
		idle = Promise.withResolvers();
		await cause();
		await idle.promise;
	};
	return {
		...project,
		runId,
		now: virtual.now,
		engine: () => engine,
		view: () => engine.runs.view(runId),
		track: () => engine.runs.view(runId).progress[0],
		messages: () => messagesOf(engine, runId),
		append: (text: string, name = "job.log") => appendFileSync(project.path(name), text),
		async check(times = 1) {
			for (let n = 0; n < times; n++) await until(() => virtual.advance(dueMs - virtual.now()));
		},
		sleep: (ms: number) => until(() => virtual.jump(ms)),
		pause: () => until(() => engine.pause(runId).then(() => virtual.advance(0))),
		async restart(downMs: number) {
			const old = engine;
			engine = project.open({ clock });
			await old.close();
			await virtual.advance(downMs);
			await until(async () => {
				follow(await engine.resume(runId, watch));
				await virtual.advance(0);
			});
		},
	};
}
