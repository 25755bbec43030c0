import assert from "node:assert/strict";
import { test } from "node:test";

import { parse } from "#druse";

/** `title` has a character for each byte. */
function declaring(label, title) {
  return Buffer.from(`<?xml version="1.0" encoding="${label}"?>\n<svg><title>${title}</title></svg>`, "latin1");
}

test("a declared encoding is read across the parser's buffers", async () => {
  for (const [label, bytes, text] of [
    ["ISO-8859-1", "\x80\x93\xE9", "€“é"],
    ["latin5", "\x80\xFD", "€ı"],
    ["tis-620", "\x80\xA1", "€ก"],
    ["windows-1251", "\xDF", "Я"],
    ["koi8-u", "\xA7", "ї"],
    ["macintosh", "\xDB", "€"],
    ["gb2312", "\xE9\x46\xD6\xD0\x95\x32\x82\x36", "镕中𠀀"],
    ["Shift_JIS", "\x87\x40\x81\x60\\~", "①～\\~"],
    ["EUC-JP", "\xAD\xA1\xA1\xC1", "①～"],
    ["euc-kr", "\xC7\xD1", "한"],
    ["Big5", "\xA3\xE1\xF9\xD6", "€碁"],
  ]) {
    const drawing = await parse(declaring(label, `${bytes}.`.repeat(9000)));
    assert.ok(drawing.title === `${text}.`.repeat(9000), label);
  }
});

test("an invalid byte or an unknown encoding is an error", async () => {
  const invalid = declaring("Shift_JIS", "\x87\x40\x87\x20");
  await assert.rejects(parse(invalid), { code: "parse", message: /Invalid bytes in character encoding/ });
  await assert.rejects(parse(declaring("klingon", "")), { code: "parse", line: 1, message: /klingon/ });
});
