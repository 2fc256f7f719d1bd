import * as sdk from "@earendil-works/pi-coding-agent";
import * as tui from "@earendil-works/pi-tui";
import { registerWorkflows } from "./index.ts";

// This file ships as TypeScript: only then does Pi supply its own modules, and not second copies.
export default function piw(pi: sdk.ExtensionAPI): void {
	registerWorkflows(pi, { sdk, tui });
}
