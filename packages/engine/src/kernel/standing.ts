import type { Store } from "@piw/store-sqlite";
import type { SteeringMessage, SteeringRequest } from "../model/steering.ts";
import { type RunSetup, readSetup } from "./documents.ts";

/** What a run has been told, and still holds for its tasks. */
export class Standing {
	readonly #skipped = new Set<string>();
	readonly #retried = new Set<string>();
	readonly #byTask = new Map<string, SteeringMessage[]>();
	readonly #byGroup = new Map<string, SteeringMessage[]>();
	readonly #order = new Map<string, number>();

	constructor(requests: Iterable<SteeringRequest> = []) {
		for (const request of requests) this.add(request);
	}

	add({ id, by, action, text, task, group }: SteeringRequest): void {
		if (action === "skip") this.#skipped.add(task);
		if (action === "retry") {
			this.#skipped.delete(task);
			this.#retried.add(task);
		}
		if (text === undefined) return;
		const [lists, name] = task === undefined ? [this.#byGroup, group] : [this.#byTask, task];
		if (!lists.get(name)?.push({ id, text, by })) lists.set(name, [{ id, text, by }]);
		this.#order.set(id, this.#order.size);
	}

	isSkipped(key: string): boolean {
		return this.#skipped.has(key);
	}

	wasRetried(key: string): boolean {
		return this.#retried.has(key);
	}

	/** In the order in which they were sent. `groups` are the task's own and those around it. */
	messages(key: string, groups: () => Iterable<string>): SteeringMessage[] {
		if (this.#order.size === 0) return [];
		const shared = [...groups()].flatMap((group) => this.#byGroup.get(group) ?? []);
		const position = ({ id }: SteeringMessage): number => this.#order.get(id) ?? 0;
		return [...(this.#byTask.get(key) ?? []), ...shared].sort((a, b) => position(a) - position(b));
	}
}

/** The request that a rerun was started for, if it is about a task of this very run. */
export function followedUp({ followUp }: Pick<RunSetup, "followUp">): SteeringRequest[] {
	return followUp?.request && followUp.through.length === 0 ? [followUp.request] : [];
}

/** The requests that were made of a run itself, less those that came too late. */
export function ownRequests(
	store: Store,
	run: number,
	setup: RunSetup = readSetup(store, run),
): SteeringRequest[] {
	const rows = store.steering.requests(run).filter(({ isTaken }) => isTaken !== 0);
	return [...followedUp(setup), ...rows.map(({ request }) => JSON.parse(request))];
}

/** Those, after the ones that it took over from the run before it. */
export function allRequests(store: Store, run: number): SteeringRequest[] {
	const setup = readSetup(store, run);
	return [...(setup.steering ?? []), ...ownRequests(store, run, setup)];
}
