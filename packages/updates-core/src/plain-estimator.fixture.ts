// The rules of docs/updates.md applied to a whole history, sharing no code with the tracker.

const ended = ({ data }) => ["completed", "failed", "cancelled"].includes(data.status);
const counted = (samples) => samples.filter(({ data }) => data.completed !== undefined);

function currentEpoch(samples) {
	let epoch = [];
	for (const next of samples) {
		const previous = epoch.at(-1);
		const breaks =
			previous &&
			(["phase", "unit", "total"].some((field) => previous.data[field] !== next.data[field]) ||
				counted(epoch).some(({ data }) => data.completed > next.data.completed) ||
				(ended(previous) && !ended(next)));
		epoch = breaks ? [next] : [...epoch, next];
	}
	return epoch;
}

function percentile(values, percent) {
	const sorted = values.toSorted((a, b) => a - b);
	const position = ((sorted.length - 1) * percent) / 100;
	const index = Math.trunc(position);
	const weight = position - index;
	return weight === 0 ? sorted[index] : sorted[index] * (1 - weight) + sorted[index + 1] * weight;
}

function measure(data, rates) {
	if (["waiting", "blocked"].includes(data.status)) return { reason: `progress is ${data.status}` };
	if (!("total" in data && "completed" in data)) return { reason: "total is unknown" };
	if (rates.length < 1) return { reason: "needs another progress sample" };
	const [slow, rateMedian, rateHigh] = [25, 50, 75].map((percent) => percentile(rates, percent));
	if (rateMedian <= 0) return { reason: "no positive progress rate" };
	const left = data.total - data.completed;
	const spread = Number(((rateHigh - slow) / rateMedian).toFixed(9));
	let confidence = "low";
	if (slow > 0 && rates.length > 1 && spread <= 0.5) confidence = "medium";
	if (slow > 0 && rates.length > 4 && spread <= 0.25) confidence = "high";
	return {
		rateMedian,
		rateHigh,
		remainingMedianMs: left / rateMedian,
		remainingLowMs: left / rateHigh,
		confidence,
		...(slow > 0 && { rateLow: slow, remainingHighMs: left / slow }),
	};
}

export function estimatePlainly(key, samples, now) {
	const latest = samples.at(-1);
	const { at, data } = latest;
	const points = counted(currentEpoch(samples));
	const intervals = points
		.slice(1)
		.map((point, index) => ({
			gain: point.data.completed - points[index].data.completed,
			ms: new Date(point.at) - new Date(points[index].at),
		}))
		.filter(({ ms }) => ms > 0)
		.slice(-8);
	const facts = {
		key,
		data,
		updatedAt: at,
		sampleCount: intervals.length + 1,
		elapsedMs: Math.max(0, (ended(latest) ? new Date(at) : now) - new Date(samples[0].at)),
		...(intervals.length > 0 && { delta: intervals.at(-1).gain }),
	};
	if (ended(latest)) return facts;
	const rates = intervals.map(({ gain, ms }) => gain / ms);
	const { reason, ...measured } = measure(data, rates);
	const { sourceEstimatedFinishAt, sourceUpdatedAt = at } = data;
	const finish = new Date(sourceEstimatedFinishAt);
	if (finish > now && finish > new Date(sourceUpdatedAt)) {
		return { ...facts, ...measured, basis: "source", sourceEstimatedFinishAt };
	}
	return reason
		? { ...facts, unavailableReason: reason }
		: { ...facts, ...measured, basis: "measured" };
}
