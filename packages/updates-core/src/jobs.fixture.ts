/** Does `fast` rows a second for the first `burst` seconds of each cycle, then `slow`. */
function cyclic(cycle: number, burst: number, fast: number, slow = 0) {
	const within = (seconds) => Math.min(seconds, burst) * fast + Math.max(0, seconds - burst) * slow;
	return (seconds) =>
		Math.floor(Math.floor(seconds / cycle) * within(cycle) + within(seconds % cycle));
}

/** How many rows each kind of job has done after so many seconds. */
export const JOBS = {
	steady: (seconds) => Math.floor(seconds * 50),
	slow: (seconds) => Math.floor((seconds + 50) / 60),
	bursty: cyclic(60, 5, 20),
	"briefly resting": cyclic(55, 45, 20),
	"bursty with a trickle": cyclic(30, 5, 200, 10),
};
