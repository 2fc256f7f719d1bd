import { type TreeState, TreeWatch } from "@piw/workspace/internal";

const RECENT_MS = 20;
const MAX_GATHER_MS = 25;

type Look = Promise<TreeState | undefined>;

/** Each look at the project starts git, so a run and those inside it take as few as they can. */
export class ProjectLooks {
	#watch: TreeWatch | undefined;
	#latest: Look | undefined;
	#next: Look | undefined;
	#seenAt = Number.NEGATIVE_INFINITY;
	/** The tasks that will each want a look when they end. */
	#atWork = 0;
	#gathered: (() => void) | undefined;

	/** As it was at the last look. */
	latest(cwd: string): Look {
		return this.#latest ?? this.now(cwd);
	}

	/** For a task that starts. The look that ended the task before it serves, if that was just now. */
	begin(cwd: string): Look {
		const isRecent = performance.now() - this.#seenAt < RECENT_MS;
		const look = isRecent && this.#latest ? this.#latest : this.now(cwd);
		return look.finally(() => this.#atWork++);
	}

	/** Call it once for each `begin` that has resolved. */
	end(): void {
		if (--this.#atWork === 0) this.#gathered?.();
	}

	/** Those who ask while a look is under way share the next. With `mayWait`, so do tasks that end soon. */
	now(cwd: string, { mayWait = false } = {}): Look {
		this.#watch ??= new TreeWatch(cwd);
		const watch = this.#watch;
		this.#next ??= (this.#latest ?? Promise.resolve()).then(async () => {
			if (mayWait && this.#atWork > 0) await this.#gather();
			this.#next = undefined;
			this.#seenAt = Number.NEGATIVE_INFINITY;
			const state = await watch.look();
			this.#seenAt = performance.now();
			return state;
		});
		this.#latest = this.#next;
		return this.#next;
	}

	async close(): Promise<void> {
		await this.#latest;
	}

	#gather(): Promise<void> {
		return new Promise((resolve) => {
			const timer = setTimeout(resolve, MAX_GATHER_MS);
			this.#gathered = () => resolve(clearTimeout(timer));
		});
	}
}
