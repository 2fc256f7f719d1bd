import { messageOf, shapes } from "@piw/engine/internal";
import * as v from "valibot";
import type {
	Controller,
	Effect,
	EffectRecord,
	ReconcileContext,
	ReconcileResult,
	Resource,
} from "./define.ts";
import { check, copyOf, fingerprintOf, name } from "./values.ts";

// The controller's side of a reconcile. It runs wherever the controller's module is loaded.

const DEFAULT_TIMEOUT_MS = 60_000;

export interface Intent {
	key: string;
	kind: string;
	fingerprint: string;
}

/** What a reconcile can ask of its host. Everything crosses as JSON. */
export interface Port {
	ensureRun: ReconcileContext["workflows"]["ensure"];
	publishUpdate: ReconcileContext["workflows"]["publishUpdate"];
	/** Stores the intent, and gives what is known of an earlier try. Null if there was none. */
	beginEffect(intent: Intent): Promise<EffectRecord | null>;
	endEffect(record: EffectRecord): Promise<void>;
}

/** A controller as its host calls it, in this process or in another. */
export interface LoadedController {
	name: string;
	timeoutMs: number;
	initialStatus(spec: unknown): Promise<unknown>;
	/** Settles only once the controller's code for it has ended. */
	reconcile(resource: Resource, port: Port, signal: AbortSignal): Promise<ReconcileResult>;
}

const controllerShape = () =>
	v.looseObject(
		{
			name: v.pipe(name(), v.regex(/^\S+$/, "must have no spaces")),
			initialStatus: shapes.callback(),
			reconcile: shapes.callback(),
			timeoutMs: v.optional(shapes.positive()),
		},
		({ path }) => (path ? "is required" : "must be what defineController({...}) returns"),
	);

const effectShape = () =>
	v.looseObject(
		{ key: name(), kind: name(), observe: shapes.callback(), apply: shapes.callback() },
		({ path }) => (path ? "is required" : "must be an object"),
	);

type Answer = Omit<EffectRecord, "key" | "state"> & { state: string };

/** A callback that throws, or answers with nonsense, may still have made its change. */
async function ask(
	effect: Effect,
	verb: "observe" | "apply",
	signal: AbortSignal,
): Promise<Answer> {
	const states = ["applied", verb === "apply" ? "rejected" : "not_applied", "indeterminate"];
	try {
		const { state, externalRef, error } = Object(await effect[verb](signal));
		check(shapes.oneOf(states), state, `The state that ${verb} gave`);
		return {
			state,
			...(externalRef != null && { externalRef: String(externalRef) }),
			...(error != null && { error: messageOf(error) }),
		};
	} catch (error) {
		return { state: "indeterminate", error: messageOf(error) };
	}
}

async function ensureEffect(
	port: Port,
	effect: Effect,
	signal: AbortSignal,
): Promise<EffectRecord> {
	const { key, kind, request } = effect;
	const earlier = await port.beginEffect({ key, kind, fingerprint: fingerprintOf(request) });
	if (earlier && earlier.state !== "indeterminate") return earlier;
	let answer = earlier && (await ask(effect, "observe", signal));
	if (!answer || answer.state === "not_applied") {
		signal.throwIfAborted();
		answer = await ask(effect, "apply", signal);
	}
	const record = { key, ...answer } as EffectRecord;
	await port.endEffect(record);
	return record;
}

async function reconcile(
	controller: Controller,
	resource: Resource,
	port: Port,
	signal: AbortSignal,
): Promise<ReconcileResult> {
	const effects = new Map<string, Promise<unknown>>();
	const turns = new Set<Promise<unknown>>();
	const ctx: ReconcileContext = {
		signal,
		settled: (patch) => ({ kind: "settled", patch }),
		requeue: (patch) => ({ kind: "requeue", patch }),
		requeueAfter(ms, patch) {
			if (!Number.isFinite(ms)) throw new TypeError("requeueAfter needs a finite number of ms.");
			return { kind: "requeue", afterMs: ms, patch };
		},
		workflows: {
			ensure: async (request) => port.ensureRun(copyOf(request)),
			publishUpdate: port.publishUpdate,
		},
		effects: {
			async ensure(effect) {
				check(effectShape(), effect, "effects.ensure");
				// Two calls with one key take turns, so that the second finds the first's answer.
				const turn = Promise.allSettled([effects.get(effect.key)]).then(() =>
					ensureEffect(port, effect, signal),
				);
				effects.set(effect.key, turn);
				turns.add(turn);
				return turn;
			},
		},
	};
	try {
		return copyOf(await controller.reconcile(ctx, resource));
	} finally {
		// An effect that is still being applied must not be observed by the next reconcile.
		for (const turn of turns) await turn.catch(() => {});
	}
}

/** Checks a module's default export, and runs it in this process. */
export function loadController(definition: unknown): LoadedController {
	check(controllerShape(), definition, "Its default export");
	const controller = definition as Controller;
	return {
		name: controller.name,
		timeoutMs: controller.timeoutMs ?? DEFAULT_TIMEOUT_MS,
		initialStatus: async (spec) => copyOf(await controller.initialStatus(spec)),
		reconcile: (resource, port, signal) => reconcile(controller, resource, port, signal),
	};
}
