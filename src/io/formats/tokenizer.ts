import { InputError } from '../../core/errors.ts';
import { textChunks } from './text.ts';

const [LF, CR, SPACE, QUOTE, PLUS, COMMA, MINUS, POINT, ZERO, SEMICOLON] = [...'\n\r "+,-.0;'].map((character) =>
  character.charCodeAt(0),
);
/** Integers of up to 15 digits, and these powers, are exact doubles, so one division rounds correctly. */
const POWERS_OF_TEN = Array.from({ length: 16 }, (_, power) => Number(`1e${power}`));
const DECIMAL = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
/** As C, Python and old Windows runtimes print them. */
const NOT_FINITE = /^[+-]?(nan(\(ind\))?|inf(inity)?|1\.#(qnan|ind|inf)0*)$/i;
const MAYBE_THOUSANDS = /^[+-]?[1-9]\d{0,2},\d{3}$/;
const MAX_WORD_LENGTH = 400;

/** Walks the words of a text, a chunk at a time, and reads them as numbers. */
export class Tokenizer {
  /** That of the current word, from 1. */
  line = 1;
  commasSeparate = false;
  private readonly chunks: Iterator<string, undefined>;
  private chunk = '';
  private start = 0;
  private end = 0;
  private sawPoint = false;
  private sawDecimalComma = false;
  private firstComma?: string;

  constructor(bytes: Uint8Array) {
    this.chunks = textChunks(bytes);
  }

  /** Moves to the next word, and returns false if there is none. */
  next(): boolean {
    let previous = 0;
    for (;;) {
      const { chunk } = this;
      let at = this.end;
      for (; at < chunk.length; at++) {
        const code = chunk.charCodeAt(at);
        if (!this.separates(code)) break;
        if (code === CR || (code === LF && previous !== CR)) this.line++;
        previous = code;
      }
      this.start = at;
      while (at < chunk.length && !this.separates(chunk.charCodeAt(at))) at++;
      this.end = at;
      const more = at === chunk.length && at - this.start <= MAX_WORD_LENGTH ? this.chunks.next().value : undefined;
      if (more === undefined) return at > this.start;
      this.chunk = chunk.slice(this.start) + more;
      this.end = 0;
    }
  }

  /** Makes `next` return the current word again. */
  back(): void {
    this.end = this.start;
  }

  text(): string {
    return this.chunk.slice(this.start, Math.min(this.end, this.start + MAX_WORD_LENGTH));
  }

  isNumeric(): boolean {
    const text = this.text();
    return /^[+\-−]?[.,]?\d/.test(text) || NOT_FINITE.test(text);
  }

  number(): number {
    const { chunk, end } = this;
    let at = this.start;
    const sign = chunk.charCodeAt(at) === MINUS ? -1 : 1;
    if (sign < 0 || chunk.charCodeAt(at) === PLUS) at++;
    let mantissa = 0;
    let digits = 0;
    let wholeDigits = -1;
    for (; at < end; at++) {
      const digit = chunk.charCodeAt(at) - ZERO;
      if (digit >= 0 && digit <= 9) {
        mantissa = mantissa * 10 + digit;
        digits++;
      } else if (chunk.charCodeAt(at) === POINT && wholeDigits < 0) wholeDigits = digits;
      else return this.unusualNumber();
    }
    if (digits === 0 || digits >= POWERS_OF_TEN.length) return this.unusualNumber();
    if (wholeDigits < 0) return sign * mantissa;
    this.sawPoint = true;
    return (sign * mantissa) / POWERS_OF_TEN[digits - wholeDigits];
  }

  /** A header may use one decimal mark and the values the other. A doubtful comma in it waits for the values. */
  endHeader(): void {
    this.sawPoint = false;
    if (this.sawDecimalComma) this.firstComma = undefined;
  }

  /** Commas were read as decimal marks. Throws unless the text as a whole bears that out. */
  checkCommas(): void {
    if (this.firstComma === undefined || (this.sawDecimalComma && !this.sawPoint)) return;
    throw new InputError(
      `${this.firstComma} is ambiguous: its comma could be a decimal comma or a thousands separator. Save the grid with decimal points and no separators.`,
    );
  }

  private separates(code: number): boolean {
    return code <= SPACE || code === SEMICOLON || code === QUOTE || (code === COMMA && this.commasSeparate);
  }

  private unusualNumber(): number {
    const text = this.text();
    if (NOT_FINITE.test(text)) return NaN;
    const plain = text.replace(',', '.').replace('−', '-');
    const quote = (): string => `“${text.slice(0, 24)}” on line ${this.line}`;
    if (!DECIMAL.test(plain) || this.end - this.start > MAX_WORD_LENGTH) {
      throw new InputError(
        `${quote()} is not a number. Write plain numbers such as -1234.5, with no thousands separators or units.`,
      );
    }
    if (text.includes(',')) {
      this.firstComma ??= quote();
      this.sawDecimalComma ||= !MAYBE_THOUSANDS.test(text);
    } else if (text.includes('.')) this.sawPoint = true;
    return Number(plain);
  }
}
