const WORDS =
  `order parcel refund invoice customer account branch commit review deploy queue worker retry timeout schema
  column migration report summary search filter payment address warehouse the and that with from into when because should
  would every another before after between without first latest missing broken ready check send keep find move open close
  explain compare measure is are was has not it we you they of to in on for`.split(/\s+/);
// One character outside Latin-1 doubles what a JavaScript string takes, as it does in real traffic.
const FOREIGN = ['größer', 'déjà', '注文番号', 'заказ', '📦', '—'];

/** Seeded text that costs a tokenizer about what prose and code do. */
export class Prose {
  #state = 1;

  /** From 0 to below `limit`. */
  below(limit) {
    this.#state = (this.#state * 48_271) % 2_147_483_647;
    return this.#state % limit;
  }

  #word() {
    return WORDS[this.below(WORDS.length)];
  }

  id(prefix) {
    return `${prefix}_${Array.from({ length: 6 }, () => (4096 + this.below(61_440)).toString(16)).join('')}`;
  }

  text(length) {
    let text = '';
    while (text.length < length) {
      const dice = this.below(100);
      text += dice === 0 ? `${FOREIGN[this.below(FOREIGN.length)]} ` : this.#word() + (dice < 8 ? '.\n' : ' ');
    }
    return text;
  }

  code(length) {
    let code = '';
    while (code.length < length) {
      code += `  ${this.#word()}_${this.below(500)} = load("${this.#word()}/${this.#word()}.py", ${this.below(1e5)})`;
      code += `  # ${this.text(30).trim()}\n`;
    }
    return code;
  }
}
