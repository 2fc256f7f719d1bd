/** Uniform in the open interval (0, 1). */
export type Random = () => number;

/** A Weyl sequence through a 32-bit integer hash. */
export function seededRandom(seed: number): Random {
	let state = seed | 0;
	return () => {
		state = (state + 0x9e3779b9) | 0;
		let bits = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
		bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
		return (((bits ^ (bits >>> 15)) >>> 0) + 0.5) / 2 ** 32;
	};
}

export function normal(random: Random): number {
	return Math.sqrt(-2 * Math.log(random())) * Math.cos(2 * Math.PI * random());
}

/** A standard normal value, given that it exceeds `floor`. */
export function normalAbove(floor: number, random: Random): number {
	for (;;) {
		if (floor < 0.5) {
			const value = normal(random);
			if (value > floor) return value;
		} else {
			// Marsaglia's tail method, which stays quick however far out the floor is.
			const value = Math.sqrt(floor ** 2 - 2 * Math.log(random()));
			if (random() * value < floor) return value;
		}
	}
}

/** The log of the chance that a standard normal value exceeds `z`, to about 1% at any `z`. */
export function logChanceAbove(z: number): number {
	const x = Math.abs(z);
	// The Börjesson–Sundberg approximation.
	const logTail =
		-0.5 * x * x - Math.log((0.661 * x + 0.339 * Math.sqrt(x * x + 5.51)) * Math.sqrt(2 * Math.PI));
	return z >= 0 ? logTail : Math.log1p(-Math.exp(logTail));
}

export function pick<T>(items: readonly T[], random: Random): T | undefined {
	return items[Math.floor(random() * items.length)];
}
