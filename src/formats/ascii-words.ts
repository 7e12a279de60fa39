import { InputError } from '../core/errors.ts';

const [LF, CR, SPACE, QUOTE, PLUS, COMMA, MINUS, POINT, ZERO, SEMICOLON] = [...'\n\r "+,-.0;'].map((character) =>
  character.charCodeAt(0),
);
/** Integers of up to 15 digits, and these powers, are exact doubles, so one division rounds correctly. */
const POWERS_OF_TEN = Array.from({ length: 16 }, (_, power) => Number(`1e${power}`));
const DECIMAL = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
/** As C, Python and old Windows runtimes print them. */
const NOT_FINITE = /^[+-]?(nan(\(ind\))?|inf(inity)?|1\.#(qnan|ind|inf)0*)$/i;
const MAYBE_THOUSANDS = /^[+-]?[1-9]\d{0,2},\d{3}$/;
const MAX_WORD_BYTES = 400;
const decoder = new TextDecoder();

/** Walks the words of a text and reads them as numbers. It works on bytes because a large grid overflows a string. */
export class Words {
  /** That of the current word, from 1. */
  line = 1;
  commasSeparate = false;
  private readonly bytes: Uint8Array;
  private start = 0;
  private end = 0;
  private sawPoint = false;
  private sawDecimalComma = false;
  private firstComma?: string;

  constructor(bytes: Uint8Array) {
    this.bytes = bytes;
  }

  /** Moves to the next word, and returns false if there is none. */
  next(): boolean {
    const { bytes } = this;
    let at = this.end;
    for (; at < bytes.length && this.separates(bytes[at]); at++) {
      if (bytes[at] === LF || (bytes[at] === CR && bytes[at + 1] !== LF)) this.line++;
    }
    this.start = at;
    while (at < bytes.length && !this.separates(bytes[at])) at++;
    this.end = at;
    return at > this.start;
  }

  /** Makes `next` return the current word again. */
  back(): void {
    this.end = this.start;
  }

  text(): string {
    return decoder.decode(this.bytes.subarray(this.start, Math.min(this.end, this.start + MAX_WORD_BYTES)));
  }

  isNumeric(): boolean {
    const text = this.text();
    return /^[+\-−]?[.,]?\d/.test(text) || NOT_FINITE.test(text);
  }

  number(): number {
    const { bytes, end } = this;
    let at = this.start;
    const sign = bytes[at] === MINUS ? -1 : 1;
    if (sign < 0 || bytes[at] === PLUS) at++;
    let mantissa = 0;
    let digits = 0;
    let wholeDigits = -1;
    for (; at < end; at++) {
      const digit = bytes[at] - ZERO;
      if (digit >= 0 && digit <= 9) {
        mantissa = mantissa * 10 + digit;
        digits++;
      } else if (bytes[at] === POINT && wholeDigits < 0) wholeDigits = digits;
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

  private separates(byte: number): boolean {
    return byte <= SPACE || byte === SEMICOLON || byte === QUOTE || (byte === COMMA && this.commasSeparate);
  }

  private unusualNumber(): number {
    const text = this.text();
    if (NOT_FINITE.test(text)) return NaN;
    const plain = text.replace(',', '.').replace('−', '-');
    const quote = (): string => `“${text.slice(0, 24)}” on line ${this.line}`;
    if (!DECIMAL.test(plain) || this.end - this.start > MAX_WORD_BYTES) {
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
