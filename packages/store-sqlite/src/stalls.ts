import { rmSync, statSync, writeFileSync } from "node:fs";
import type { Claim } from "./claims.ts";
import { IN_MEMORY } from "./connection.ts";
import { isClaimed } from "./liveness.ts";
import type { RunRow } from "./rows.ts";

const CAUSES = ["disk_full", "busy"] as const;
/** Longer than one try at a locked store takes. */
const FRESH_MS = 120_000;

export type StallCause = (typeof CAUSES)[number];

/**
 * Tells other processes that an owner is alive and cannot commit. The store cannot carry that, so an
 * empty file beside it does, which takes no space. None of this throws.
 */
export class StallMarks {
	readonly #path: string;

	constructor(storePath: string) {
		this.#path = storePath;
	}

	/** Call it again after each failed try. */
	set(claim: Claim, cause: StallCause): void {
		this.#each(claim, (file, own) =>
			own === cause ? writeFileSync(file, "", { mode: 0o600 }) : rmSync(file, { force: true }),
		);
	}

	clear(claim: Claim): void {
		this.#each(claim, (file) => rmSync(file, { force: true }));
	}

	/** A mark stands in for the lease, which its owner cannot renew. */
	find(run: Pick<RunRow, "id" | "fence" | "owner">): StallCause | undefined {
		let found: StallCause | undefined;
		this.#each(run, (file, cause) => {
			const setAt = statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;
			if (isClaimed({ owner: run.owner, leaseUntil: setAt + FRESH_MS }, Date.now())) found = cause;
		});
		return found;
	}

	#each(
		{ id, fence }: Pick<Claim, "id" | "fence">,
		use: (file: string, cause: StallCause) => void,
	): void {
		for (const cause of this.#path === IN_MEMORY ? [] : CAUSES) {
			try {
				use(`${this.#path}-${cause}-${id}-${fence}`, cause);
			} catch {
				// Without its mark, the run reads as interrupted once its lease has run out.
			}
		}
	}
}
