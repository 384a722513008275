// Writes the generated example tables beside this file. No row describes a real person or shop.
//   node examples/generate.js

import { writeFileSync } from "node:fs";
import { csvFormat } from "d3-dsv";
import seedrandom from "seedrandom";

const DAY = 86_400_000;
const random = seedrandom("examples");
const between = (least, most) => least + (most - least) * random();
const whole = (least, most) => Math.floor(between(least, most + 1));
const oneOf = (...choices) => choices[whole(0, choices.length - 1)];
const noise = () => random() + random() + random() + random() - 2;
const happens = (logOdds) => random() < 1 / (1 + Math.exp(-logOdds));
const dayText = (days) => new Date(Date.UTC(2022, 0, 3) + days * DAY).toISOString().slice(0, 10);
const write = (name, rows) => writeFileSync(new URL(name, import.meta.url), `${csvFormat(rows)}\n`);

/** A customer leaves when the price of a gigabyte is high, and most of all soon after signing up. */
function customer(number) {
  const [signedUp, days, gigabytes] = [whole(0, 700), whole(5, 240), between(2, 60)];
  const [price, plan, tickets] = [between(0.5, 2), oneOf("basic", "plus", "family"), oneOf(0, 0, 1, 1, 2, 4)];
  const risk = 3.5 * (price - 1.5) + 2.5 * (days < 90) + 0.5 * tickets - (plan === "family") - 1.7;
  return {
    customer_id: `C${10_000 + number}`,
    signed_up: dayText(signedUp),
    last_seen: dayText(signedUp + days),
    plan,
    monthly_bill: `$${(price * gigabytes).toFixed(2)}`,
    gigabytes: gigabytes.toFixed(1),
    tickets: random() < 0.05 ? "" : tickets,
    churned: happens(risk) ? "yes" : "no",
  };
}

/** Six of the twelve columns bear on the risk. */
function loan() {
  const [income, age, late, used] = [whole(18, 120), whole(20, 70), oneOf(0, 0, 0, 1, 2, 3), random()];
  const [debt, housing] = [Math.round(income * between(0.05, 0.9)), oneOf("owns", "rents", "other")];
  const risk = (4 * debt) / income + 0.8 * late + 2 * used - age / 25 - 0.8 * (housing === "owns") - 2.9;
  return {
    income,
    debt,
    age,
    late_payments: late,
    credit_used: used.toFixed(2),
    housing,
    purpose: oneOf("car", "home", "study", "travel"),
    months: oneOf(12, 24, 36, 48),
    cards: whole(0, 5),
    dependants: whole(0, 3),
    years_at_address: whole(0, 20),
    branch: oneOf("north", "south", "east"),
    outcome: happens(risk) ? "default" : "repaid",
  };
}

/** A store's size, the weekday and a promotion multiply one another. */
function sales(day) {
  return [120, 200, 340, 560, 1500].map((size, store) => {
    const promotion = random() < 0.2;
    const units = size * [0.8, 0.8, 0.9, 1, 1.3, 1.8, 0.6][day % 7] * (promotion ? 1.4 : 1);
    return {
      date: dayText(day),
      store: `store ${"ABCDE"[store]}`,
      promotion,
      units: Math.round(units * Math.exp(0.15 * noise())),
    };
  });
}

const many = (count, make, first = 0) => Array.from({ length: count }, (_, at) => make(first + at)).flat();

write("customers.csv", many(1000, customer));
write(
  "new-customers.csv",
  many(20, customer, 1000).map(({ churned: _, ...known }) => known),
);
write("loans.csv", many(800, loan));
write("sales.csv", many(168, sales));
write(
  "next-week.csv",
  many(7, sales, 168).map(({ units: _, ...known }) => known),
);
