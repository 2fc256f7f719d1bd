// Pi's SDK does not export its error classifiers. Pi hands them to a TypeScript extension in every
// kind of installation, so this one fetches them, and stays TypeScript in the built package.
import { isContextOverflow, isRetryableAssistantError } from "@earendil-works/pi-ai";

export default function lend(pi: { on(event: string, handler: () => unknown): void }): void {
	pi.on("piw:classifiers", () => ({ isContextOverflow, isRetryableAssistantError }));
}
