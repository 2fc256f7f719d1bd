/** A private copy of a saved state, which must be of the one version that this release writes. */
export function restoreState<State extends { version: 1 }>(
	saved: State,
	owner: string,
	fields: readonly (keyof State)[],
): State {
	const isKnown = (name: string) => name === "version" || fields.includes(name as keyof State);
	if (saved?.version !== 1 || !Object.keys(saved).every(isKnown)) {
		throw new TypeError(
			`The saved ${owner} state must be an object from save(), with version 1. If a newer release wrote it, upgrade @piw/updates-core.`,
		);
	}
	return copyState(saved);
}

export function copyState<State>(state: State): State {
	return JSON.parse(JSON.stringify(state));
}
