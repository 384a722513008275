// Where the result was right and wrong on held-out rows, and which columns it leans on.

import { sum } from "../../core/numeric/arrays.ts";
import type { CurvePoint } from "../../core/verdict/diagnostics.ts";
import type { Verdict } from "../../core/verdict/verdict.ts";
import { figure, grouped } from "../../core/wording.ts";
import type { LineChart, Section } from "../../report/section.ts";
import type { Result } from "../result.ts";

const MOST_COLUMNS_SHOWN = 20;

function curveSection({ table, model }: Result, { curve, confusion }: Verdict): Section | undefined {
  if (!curve || !confusion) return undefined;
  const positive = table.classes.indexOf(table.positiveClass ?? "");
  const [ofPositives, ofOthers] = [confusion[positive], confusion[1 - positive]];
  const decided = {
    recall: ofPositives[positive] / sum(ofPositives),
    falsePositiveRate: ofOthers[positive] / sum(ofOthers),
    precision: ofPositives[positive] / (ofPositives[positive] + ofOthers[positive]),
  };
  const chartOf = (
    points: CurvePoint[],
    x: keyof CurvePoint,
    y: keyof CurvePoint,
  ): Omit<LineChart, "x" | "y"> => ({
    kind: "lines",
    shares: true,
    points: points.map((point) => ({ x: point[x], y: point[y], series: "result" })),
    marked: Number.isNaN(decided[y]) ? undefined : { x: decided[x], y: decided[y] },
  });
  const origin = { recall: 0, falsePositiveRate: 0, precision: 1 };
  const where =
    model?.threshold === undefined ? "" : `, which is ${figure(model.threshold)} for the final model`;
  const percent = (share: number): string => `${Math.round(100 * share)}%`;
  const outcome = Number.isNaN(decided.precision)
    ? "it picked no row"
    : `it found ${percent(decided.recall)} of them, and ${percent(decided.precision)} of the rows that it picked were right`;
  return {
    heading: `Finding "${table.positiveClass}"`,
    text: `Each curve runs through every threshold. The orange dot is the chosen one${where}. There, ${outcome}.`,
    charts: [
      {
        ...chartOf([origin, ...curve], "falsePositiveRate", "recall"),
        caption: "ROC curve",
        x: "false positive rate",
        y: "recall",
        diagonal: true,
      },
      {
        ...chartOf(curve, "recall", "precision"),
        caption: "Precision-recall curve",
        x: "recall",
        y: "precision",
      },
    ],
  };
}

function confusionSection({ table: { classes } }: Result, { confusion }: Verdict): Section | undefined {
  return (
    confusion && {
      heading: "Confusion matrix",
      text: "Held-out rows, by their true class and the predicted one.",
      table: {
        header: ["true class", ...classes.map((label) => `predicted ${label}`)],
        rows: confusion.map((counts, label) => [classes[label], ...counts.map(grouped)]),
      },
    }
  );
}

function residualSection({ residuals }: Verdict): Section | undefined {
  const names = { median: "median", high: "90th percentile", low: "10th percentile" } as const;
  const keys = Object.keys(names) as (keyof typeof names)[];
  return (
    residuals && {
      heading: "Residuals",
      text: "The target less the prediction, for held-out rows with similar predictions. Eight rows in ten lie between the grey lines.",
      chart: {
        kind: "lines",
        x: "prediction",
        y: "residual",
        points: keys.flatMap((key) =>
          residuals.map((bin) => ({ x: bin.predicted, y: bin[key], series: names[key] })),
        ),
      },
    }
  );
}

function importanceSection({ options }: Result, { importance = [] }: Verdict): Section | undefined {
  const shown = importance.filter(({ rise }) => rise > 0).slice(0, MOST_COLUMNS_SHOWN);
  if (shown.length === 0) return undefined;
  const loss = options.problem === "regression" ? "squared error" : "log-loss";
  const rest = shown.length < importance.length ? " The other columns matter less." : "";
  return {
    heading: "Each column's importance",
    text: `How far the ${loss} rises on held-out rows when one of the table's columns is shuffled. Two columns that say the same can both look unimportant.${rest}`,
    chart: {
      kind: "bars",
      axis: `% of the ${loss}`,
      bars: shown.map(({ name, rise }) => ({
        label: name,
        value: Number((100 * rise).toPrecision(2)),
        series: "rise",
      })),
    },
  };
}

export function diagnosticSections(result: Result, verdict: Verdict): Section[] {
  return [
    curveSection(result, verdict),
    confusionSection(result, verdict),
    residualSection(verdict),
    importanceSection(result, verdict),
  ].filter((section) => section !== undefined);
}
