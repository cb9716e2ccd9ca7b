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
    .toLowerCase();

// The site's name with its separator, if most titles end in it.
function titleSuffix(titles) {
  const endings = titles.map((title) => title.match(/ [|·•—–»-] (?:(?! [|·•—–»-] ).)+$/)?.[0] ?? "").sort();
  const middle = endings[endings.length >> 1];
  return middle && endings.filter((ending) => ending === middle).length > Math.max(2, endings.length / 2) ? middle : null;
}
