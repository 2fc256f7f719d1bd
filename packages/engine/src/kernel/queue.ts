/** First in, first out, at constant cost an item. An array's `shift` is linear once it is long. */
export class Queue<T> {
	#items: T[] = [];
	#head = 0;

	push(item: T): void {
		this.#items.push(item);
	}

	peek(): T | undefined {
		return this.#items[this.#head];
	}

	shift(): T | undefined {
		const item = this.#items[this.#head];
		if (++this.#head >= this.#items.length) {
			this.#items = [];
			this.#head = 0;
		}
		return item;
	}
}
