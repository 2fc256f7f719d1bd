// Through the other entry, so that a project that emits declarations can name every type in these.

export {
	type Claim,
	claimLost,
	isClaimed,
	Store,
	StoreError,
} from "./internal.ts";
