import { TaskError } from "@piw/engine";
import type { Outcome } from "../thread/inside.ts";

/** The start or the end of a call. A record may hold other events too. This is a stored format. */
export interface CallEvent {
	/** The call's kind, then `.started`, `.completed` or `.failed`. */
	type: string;
	/** Numbers the calls from 0. */
	call?: number;
	name?: string;
	requestHash?: string;
	outcome?: Outcome;
}

export interface Request {
	kind: string;
	name: string;
	requestHash: string;
	/** Its outcome goes into the record, since nothing else could give it again. */
	isKept?: boolean;
}

export interface Call extends Request {
	number: number;
	/** An earlier execution made this request. */
	isReplayed: boolean;
	/** How it ended then, if that is kept in the record rather than in a task. */
	recorded?: Outcome;
}

export function replayError(what: string): TaskError {
	return new TaskError(
		"dynamic_replay_invariant",
		`Replay invariant broken: ${what} A controller must repeat its requests, in order, when it gets the same results. Keep time and chance in helpers, then rerun: finished agents are reused.`,
	);
}

const describe = ({ type, name }: CallEvent): string => `${type.split(".")[0]} ${name}`;

/**
 * Holds a controller to its record. Requests must come as recorded, and each result is handed over
 * at its recorded place among them. Past the record's end, both are recorded as they happen.
 */
export class Replay {
	readonly #record: (event: CallEvent) => void;
	readonly #requests: CallEvent[] = [];
	/** In order of delivery. `after` counts the requests that came before. */
	readonly #results: { number: number; after: number }[] = [];
	readonly #outcomes = new Map<number, Outcome | undefined>();
	readonly #ready = new Map<number, { call: Call; outcome: Outcome; hand(to: Outcome): void }>();
	#issued = 0;
	#delivered = 0;

	constructor(events: readonly CallEvent[], record: (event: CallEvent) => void) {
		this.#record = record;
		for (const event of events) {
			if (event.call === undefined) continue;
			if (event.type.endsWith(".started")) this.#requests.push(event);
			else {
				this.#results.push({ number: event.call, after: this.#requests.length });
				this.#outcomes.set(event.call, event.outcome);
			}
		}
	}

	/** The error for a controller that stops here, if the record goes on. */
	get omission(): TaskError | undefined {
		const due = this.#requests[this.#issued];
		return due && replayError(`request ${this.#issued + 1}, ${describe(due)}, was omitted.`);
	}

	issue(request: Request): Call {
		const { kind, name, requestHash } = request;
		const number = this.#issued;
		const due = this.#requests[number];
		const event = { type: `${kind}.started`, call: number, name, requestHash };
		if (!due) this.#record(event);
		else if (due.type !== event.type || due.name !== name) {
			throw replayError(`request ${number + 1} was ${describe(due)}, and is now ${kind} ${name}.`);
		} else if (due.requestHash !== requestHash) {
			throw replayError(`request ${number + 1}, ${describe(due)}, has changed.`);
		}
		this.#issued++;
		this.#deliver();
		return { ...request, number, isReplayed: Boolean(due), recorded: this.#outcomes.get(number) };
	}

	/** Calls `hand` when it is this result's turn. */
	finish(call: Call, outcome: Outcome, hand: (outcome: Outcome) => void): void {
		this.#ready.set(call.number, { call, outcome, hand });
		this.#deliver();
	}

	#deliver(): void {
		for (let due = this.#results[this.#delivered]; due; due = this.#results[++this.#delivered]) {
			const ready = this.#ready.get(due.number);
			if (!ready || this.#issued < due.after) return;
			this.#ready.delete(due.number);
			ready.hand(ready.call.recorded ?? ready.outcome);
		}
		if (this.#issued < this.#requests.length) return;
		for (const { call, outcome, hand } of this.#ready.values()) {
			const { kind, number, name, requestHash } = call;
			this.#ready.delete(number);
			this.#record({
				type: `${kind}.${outcome.error ? "failed" : "completed"}`,
				call: number,
				name,
				requestHash,
				...(call.isKept && { outcome }),
			});
			hand(outcome);
		}
	}
}
