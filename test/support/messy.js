import { randomStream } from "../../shared/core/numeric/random.ts";

/** Records with every type of column, each of which bears on `outcome`, and an id that does not. */
export function messyRecords({ rows = 160, classes = 2, seed = 0 } = {}) {
  const random = randomStream("messy", seed);
  const pick = (...items) => items[Math.floor(random() * items.length)];
  return Array.from({ length: rows }, (_, row) => {
    const record = {
      id: `r${seed}-${row}`,
      size: Math.round(9000 * random()) / 100,
      price: Math.round(500_000 * random()) / 100,
      rate: Math.round(1000 * random()) / 1000,
      member: random() < 0.5,
      region: pick("NA", "EU", "Asia Pacific"),
      area: pick("01010", "02020", "30303"),
      joined: new Date(Date.UTC(2024, 0, 1 + Math.floor(300 * random()))),
      stamp: 1.7e12 + 1000 * Math.floor(100 * random()),
    };
    const parts = [
      record.size / 90,
      record.price / 5000,
      record.rate,
      +record.member,
      +(record.region === "NA"),
      +(record.area === "01010"),
      (record.joined - Date.UTC(2024, 0, 1)) / 864e5 / 300,
      (record.stamp - 1.7e12) / 1e5,
    ];
    const level = parts.reduce((total, part) => total + part);
    if (random() < 0.1) record.size = null;
    return { ...record, outcome: classes ? (level > 4 ? "yes" : "no") : Math.round(100 * level) / 10 };
  });
}

const day = (date) => date.toISOString().slice(0, 10);
const dayFirst = (date, mark) => day(date).split("-").reverse().join(mark);
const grouped = (value, locale) => value.toLocaleString(locale, { minimumFractionDigits: 2 });

/** Each column's spellings. Training has the first. */
const SPELLINGS = {
  size: [
    (value) => value ?? -999,
    (value) => value ?? "NA",
    (value) => value?.toFixed(2).replace(".", ",") ?? "",
    (value) => (value === null ? "-999.0" : ` ${value} `),
  ],
  price: [(value) => `$${grouped(value, "en-US")}`, String, (value) => grouped(value, "de-DE")],
  rate: [
    (value) => `${(100 * value).toFixed(1)}%`,
    String,
    (value) => `${(100 * value).toFixed(1).replace(".", ",")} %`,
  ],
  member: [(value) => (value ? "True" : "False"), (value) => String(value).toUpperCase(), String, Number],
  region: [String, (value) => value.toLowerCase(), (value) => ` ${value}`],
  area: [String, Number, (value) => Number(value).toFixed(1)],
  joined: [
    (date) => dayFirst(date, "/"),
    (date) => dayFirst(date, "."),
    day,
    (date) => day(date).replaceAll("-", ""),
    (date) => date.toISOString(),
    (date) => date.toUTCString(),
    (date) => date.toLocaleDateString("en-US", { dateStyle: "long", timeZone: "UTC" }),
    (date) => date.getTime(),
  ],
};

export const TRAINING_OPTIONS = { target: "outcome", missing: ["-999"], categorical: ["area"] };

/** `choose` picks one of a column's spellings for each cell. */
export function spelt(records, choose = ([first]) => first) {
  return records.map((record) =>
    Object.fromEntries(
      Object.entries(record).map(([name, value]) => [
        name,
        SPELLINGS[name] ? choose(SPELLINGS[name])(value) : value,
      ]),
    ),
  );
}
