// Numbers, URLs and titles as people read and type them.

const number = (count) => count.toLocaleString("en");

const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

const capitalised = (text) => text[0].toUpperCase() + text.slice(1);

const withoutScheme = (url) => url.replace(/^https?:\/\//, "");

function readable(url) {
  try {
    return decodeURI(url);
  } catch {
    return url;
  }
}

// Unicode does not split these into a letter and an accent.
const PLAIN_LETTERS = { ł: "l", ø: "o", đ: "d", ð: "d", ħ: "h", þ: "th", æ: "ae", œ: "oe" };

// Without the case, accents and typographic marks that people do not type.
const folded = (text) =>
  text
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .replace(/['‘’ʼ]/g, "")
    .replace(/[“”„]/g, '"')
    .replace(/\p{Pd}/gu, "-")
    .replace(/\s+/g, " ")
    .toUpperCase()
    .toLowerCase()
    .replace(/\P{ASCII}/gu, (letter) => PLAIN_LETTERS[letter] ?? letter);

const TITLE_ENDING = / (?:[|·•—–»›-]|::) (?:(?! (?:[|·•—–»›-]|::) ).)+$/;
const TITLE_BEGINNING = /^.+?(?: [|·•—–»›>-]|:) /;

// Drops the endings and the beginnings that most titles share. A title may be null.
function withoutSiteName(titles) {
  for (const pattern of [TITLE_ENDING, TITLE_BEGINNING]) {
    const partOf = (title) => title?.match(pattern)?.[0] ?? "";
    const parts = titles.filter(Boolean).map(partOf).sort();
    const middle = parts[parts.length >> 1];
    if (middle && parts.filter((part) => part === middle).length > Math.max(2, parts.length / 2)) {
      return withoutSiteName(titles.map((title) => (partOf(title) === middle ? title.replace(pattern, "") : title)));
    }
  }
  return titles;
}
