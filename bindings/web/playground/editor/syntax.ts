export type TokenKind = "tag" | "attribute" | "value" | "punctuation" | "comment" | "entity";

export interface Token {
  readonly kind: TokenKind;
  readonly start: number;
  readonly end: number;
}

// Each alternative ends at the end of the text too, so that half-typed markup is coloured in linear time.
const MARKUP = /(<!--[^]*?(?:-->|$)|<[?!][^<>]*>?)|(&#?\w+;)|(<\/?)([^\s<>/]*)/g;
const IN_TAG = /\s*(?:("[^"<]*"?|'[^'<]*'?)|(\/?>)|([=/])|([^\s<>=/"']+))/y;

/** XML's coloured runs, in order. Plain text lies between them. It accepts any text, well formed or not. */
export function tokenize(text: string): Token[] {
  const tokens: Token[] = [];
  const add = (kind: TokenKind, end: number, run = "") => {
    if (run) tokens.push({ kind, start: end - run.length, end });
  };
  MARKUP.lastIndex = 0;
  for (let found; (found = MARKUP.exec(text));) {
    const [, comment, entity, opening, name = ""] = found;
    let end = MARKUP.lastIndex;
    add("comment", end, comment);
    add("entity", end, entity);
    if (!opening) continue;
    add("punctuation", end - name.length, opening);
    add("tag", end, name);
    for (IN_TAG.lastIndex = end; (found = IN_TAG.exec(text));) {
      const [, value, closing, sign, attribute] = found;
      end = IN_TAG.lastIndex;
      add("value", end, value);
      add("punctuation", end, closing ?? sign);
      add("attribute", end, attribute);
      if (closing) break;
    }
    MARKUP.lastIndex = end;
  }
  return tokens;
}
