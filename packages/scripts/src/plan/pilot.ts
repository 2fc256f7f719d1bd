import type { Cut, PilotRecord } from "@piw/engine/internal";
import type { Effect, Scope } from "../sandbox/globals.ts";

/** Notes what a limit leaves out of one pass through a script. */
export class PilotNotes {
	readonly #cuts = new Map<number | undefined, Omit<Cut, "name"> & { name?: string }>();
	readonly #scopes = new Map<number, Scope>();
	readonly #weights: PilotRecord["weights"] = {};

	heard(effect: Effect): void {
		if (effect.type === "cut") this.#cuts.set(effect.cut, { ran: effect.ran, total: effect.total });
		if ("scope" in effect && effect.scope) this.#scopes.set(effect.id, effect.scope);
	}

	/** A fan-out goes by the phase of its first task. */
	asked(id: number, { key, group }: { key: string; group: string }): void {
		const scope = this.#scopes.get(id);
		if (!scope) return;
		this.#weights[key] = scope.weights;
		const cut = this.#cuts.get(scope.cut);
		if (cut) cut.name ??= group;
	}

	record(): PilotRecord {
		const byName = Map.groupBy(this.#cuts.values(), ({ name }) => name ?? "a list");
		const cuts = Array.from(byName, ([name, same]) => ({
			name,
			ran: same.reduce((sum, { ran }) => sum + ran, 0),
			total: same.reduce((sum, { total }) => sum + total, 0),
		}));
		return { cuts, weights: this.#weights };
	}
}
