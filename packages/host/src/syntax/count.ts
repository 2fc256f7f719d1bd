/** Such as "1 task" or "2 branches". */
export function count(number: number, one: string, many: string = `${one}s`): string {
	return `${number} ${number === 1 ? one : many}`;
}
