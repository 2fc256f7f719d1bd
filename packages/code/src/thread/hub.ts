// `hub` is the child process's whole program, and is given to it as source text. That needs no file,
// so it works however this package was loaded. In return, it may use no name from outside itself.

import type { MessagePort, Worker } from "node:worker_threads";

export type ToHub =
	| { type: "open"; source: string; execArgv: string[]; isTimed: boolean }
	| { type: "post"; text: string }
	| { type: "answer"; text: string }
	| { type: "end" };

/** `busyMs` is how long the thread has computed in all. */
export type FromHub =
	| { type: "asked"; text: string; busyMs: number }
	| { type: "busy"; busyMs: number }
	| { type: "gone"; exitCode: number; error?: { message: string; stack?: string } };

/**
 * Starts threads, and passes their messages on. It runs no workflow code itself, so it can always
 * end a thread, and always hears that the owner has died.
 */
export function hub(cwd: string): void {
	const MAX_HEAP_MB = 2048;
	const REPORT_MS = 200;
	const threads = process.getBuiltinModule("node:worker_threads");
	const open = new Map<number, { worker: Worker; answers: MessagePort; answered: Int32Array }>();

	// The whole group goes, with the commands that the code has started.
	const leave = (): unknown =>
		process.kill(process.platform === "win32" ? process.pid : -process.pid, "SIGKILL");
	process.on("disconnect", leave).on("exit", leave);
	if (!process.connected) leave();
	process.title = "piw-code";
	process.chdir(cwd);
	delete process.env.BUN_BE_BUN;

	function start(id: number, { source, execArgv, isTimed }: ToHub & { type: "open" }): void {
		const send = (message: FromHub): unknown => process.send?.({ id, ...message });
		const { port1, port2 } = new threads.MessageChannel();
		const answered = new Int32Array(new SharedArrayBuffer(4));
		const worker = new threads.Worker(source, {
			eval: true,
			execArgv,
			env: { ...process.env },
			workerData: { answers: port2, answered },
			transferList: [port2],
			resourceLimits: { maxOldGenerationSizeMb: MAX_HEAP_MB },
		});
		open.set(id, { worker, answers: port1, answered });

		// This is read without the thread's help, so a busy loop cannot hide. Bun cannot read it.
		const canTime = isTimed && !process.versions.bun;
		let busyMs = 0;
		const measure = (): number => (canTime ? worker.performance.eventLoopUtilization().active : 0);
		const report = (): void => {
			if (measure() < busyMs + 1) return;
			busyMs = measure();
			send({ type: "busy", busyMs });
		};
		const timer = canTime ? setInterval(report, REPORT_MS) : undefined;

		let error: { message: string; stack?: string } | undefined;
		worker.on("message", (text: string) => send({ type: "asked", text, busyMs: measure() }));
		worker.on("error", (thrown: unknown) => {
			const { message = thrown, stack } = (thrown ?? {}) as Partial<Error>;
			error ??= { message: String(message), stack };
		});
		worker.on("exit", (exitCode) => {
			clearInterval(timer);
			port1.close();
			open.delete(id);
			send({ type: "gone", exitCode, error });
		});
	}

	process.on("message", (message: ToHub & { id: number }) => {
		const thread = open.get(message.id);
		if (message.type === "open") start(message.id, message);
		else if (message.type === "post") thread?.worker.postMessage(message.text);
		else if (message.type === "end") void thread?.worker.terminate();
		else if (thread) {
			thread.answers.postMessage(message.text);
			Atomics.store(thread.answered, 0, 1);
			Atomics.notify(thread.answered, 0);
		}
	});
}
