/** Something that a person must put right before an agent can run. */
export class SetupError extends Error {
	override readonly name = "SetupError";
	readonly problem: string;
	readonly fix: string;

	constructor(problem: string, fix: string) {
		super(`${problem} ${fix}`);
		this.problem = problem;
		this.fix = fix;
	}
}

/** The engine has one of these too, but code that runs in a Pi child cannot import the engine. */
export function textOf(error: unknown): string {
	return error instanceof Error ? error.message : String(error);
}
