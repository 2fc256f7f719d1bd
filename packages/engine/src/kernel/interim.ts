import type { Plan } from "../model/plan.ts";
import type { Ending } from "./endings.ts";

/** Holds a pause back while the plan works out what the run has so far. */
export class Interim {
	#asked: { of: Ending; control: AbortController; ending?: Ending } | undefined;

	/** The ending with that result, or undefined until `onReady` has been called. */
	complete(ending: Ending, plan: Plan, onReady: () => void): Ending | undefined {
		if (ending.status !== "paused" || !plan.interim) return ending;
		if (this.#asked?.of === ending) return this.#asked.ending;
		this.drop();
		const asked: { of: Ending; control: AbortController; ending?: Ending } = {
			of: ending,
			control: new AbortController(),
		};
		this.#asked = asked;
		const { signal } = asked.control;
		// This is the middle of a commit.
		void Promise.resolve()
			.then(() => plan.interim?.(signal))
			.catch(() => undefined)
			.then((finalOutput) => {
				asked.ending = { ...ending, finalOutput };
				if (!signal.aborted) onReady();
			});
		return undefined;
	}

	/** The pause was called off, or the run has stopped in another way. */
	drop(): void {
		this.#asked?.control.abort();
		this.#asked = undefined;
	}
}
