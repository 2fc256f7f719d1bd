import type { MessagePort } from "node:worker_threads";
import type * as QuickJS from "quickjs-emscripten-core";

export interface ThreadSetup {
	/** An expression that gives the port of `globals.ts`. */
	prelude: string;
	memoryBytes: number;
	stackBytes: number;
	stepMs: number;
}

export interface Request {
	input: string;
	code?: { text: string; name: string };
}

export type Reply = { effects: string } | { error: string; isFull: boolean; isLate: boolean };

/** Node's types leave it to the DOM's. */
declare const WebAssembly: {
	Memory: new (pages: { initial: number; maximum: number }) => { grow(pages: number): number };
};

/** Runs in the thread, from its own text, so it can use nothing else of this module. */
export async function serve(
	port: MessagePort,
	{ prelude, memoryBytes, stackBytes, stepMs }: ThreadSetup,
	quickjs: typeof QuickJS,
	variant: QuickJS.QuickJSSyncVariant,
): Promise<void> {
	// QuickJS's own memory limit misses large strings. That of its WebAssembly memory holds.
	const wasmMemory = new WebAssembly.Memory({ initial: 256, maximum: memoryBytes / 65_536 });
	const grow = wasmMemory.grow.bind(wasmMemory);
	let isFull = false;
	wasmMemory.grow = (pages) => {
		isFull = true;
		const before = grow(pages);
		isFull = false;
		return before;
	};
	const module = await quickjs.newQuickJSWASMModuleFromVariant(
		quickjs.newVariant(variant, { wasmMemory }),
	);
	const runtime = module.newRuntime({ maxStackSizeBytes: stackBytes });
	const context = runtime.newContext();
	const inside = context.evalCode(prelude, "prelude").unwrap();
	let deadline = 0;
	const isLate = (): boolean => performance.now() > deadline;
	runtime.setInterruptHandler(() => isFull || isLate());

	function step({ input, code }: Request): string {
		const given = [context.newString(input)];
		if (code) given.push(context.evalCode(code.text, code.name).unwrap());
		context.callMethod(inside, "tell", given).unwrap().dispose();
		for (const handle of given) handle.dispose();
		// An interrupted job only rejects its promise, which a script could catch and go on.
		while (runtime.hasPendingJob() && !isFull && !isLate())
			runtime.executePendingJobs(100).unwrap();
		if (isFull || isLate()) throw new Error("It was interrupted.");
		return context
			.callMethod(inside, "take")
			.unwrap()
			.consume((json) => context.getString(json));
	}

	port.on("message", (request: Request) => {
		deadline = performance.now() + stepMs;
		try {
			port.postMessage({ effects: step(request) } satisfies Reply);
		} catch (error) {
			port.postMessage({ error: String(error), isFull, isLate: isLate() } satisfies Reply);
		}
	});
}
