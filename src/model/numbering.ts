// V8 hashes a longer string by its length alone, which makes a Map of long prompts a linear search.
const LONGEST_HASHED = 16_000;

/** Gives each distinct text a number, counting from 0. */
export class Numbering {
  readonly #short = new Map<string, number>();
  readonly #long = new Map<string, number>();
  #pieces: Numbering | undefined;
  #count = 0;

  of(text: string): number {
    const isLong = text.length > LONGEST_HASHED;
    const numbers = isLong ? this.#long : this.#short;
    const key = isLong ? this.#keyOfLong(text) : text;
    let number = numbers.get(key);
    if (number === undefined) {
      number = this.#count++;
      numbers.set(key, number);
    }
    return number;
  }

  #keyOfLong(text: string): string {
    this.#pieces ??= new Numbering();
    let key = '';
    for (let start = 0; start < text.length; start += LONGEST_HASHED) {
      key += `${this.#pieces.of(text.slice(start, start + LONGEST_HASHED))},`;
    }
    return key;
  }
}
