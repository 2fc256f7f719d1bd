import { CHANGES } from "./changes.ts";
import { DRIVING } from "./driving.ts";
import { READING } from "./reading.ts";
import { STEERING } from "./steering.ts";
import { UPKEEP } from "./upkeep.ts";

/**
 * What `piw help COMMAND` prints below the flags, by command. It is the commands' reference, to
 * which the manual points. Each text opens with a line break, and is wrapped at 80 columns.
 */
export const DETAILS: Record<string, string | undefined> = {
	...DRIVING,
	...READING,
	...CHANGES,
	...STEERING,
	...UPKEEP,
};
