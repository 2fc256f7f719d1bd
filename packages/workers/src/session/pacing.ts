const waiting: (() => void)[] = [];

function releaseOne(): void {
	waiting.shift()?.();
	if (waiting.length > 0) setImmediate(releaseOne);
}

/**
 * Lets one caller go on in each turn of the event loop. Starting a session or a request takes a few
 * milliseconds, and a fan-out that did them all at once would make Pi's terminal stutter.
 */
export function pace(): Promise<void> {
	return new Promise((resolve) => {
		if (waiting.push(resolve) === 1) setImmediate(releaseOne);
	});
}
