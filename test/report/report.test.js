import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { CLI, evoprep, readJson, readText, scratch } from "../support/files.js";
import { plantedRecords, toCsv } from "../support/tables.js";

const HOSTILE = ["<script>document.title='ran'</script>", `"><img src=x> it's, $(touch ran)`];
const QUICK = ["--runs", "2", "--evaluations", "20", "--check", "2", "--workers", "1"];
const CHROMIUM = process.env.PATH.split(delimiter)
  .map((folder) => join(folder, "chromium"))
  .find(existsSync);

async function reportOnHostileTable() {
  const records = plantedRecords().map(({ signal1, outcome, ...rest }) => ({
    [HOSTILE[0]]: signal1,
    ...rest,
    [HOSTILE[1]]: `<b>${outcome}`,
  }));
  const folder = scratch({ "it's.csv": toCsv(records) });
  await evoprep(folder, [
    "select",
    "it's.csv",
    "--target",
    HOSTILE[1],
    "--keep",
    HOSTILE[0],
    ...QUICK,
    "--out",
    "out",
  ]);
  return { folder, page: readText(folder, "out/report.html") };
}

test("the report leads with the verdict, keeps names as text, and its command repeats the job", async () => {
  const { folder, page } = await reportOnHostileTable();
  const headings = [...page.matchAll(/<h[12]>(.*?)<\/h/g)].map(([, text]) => text);
  expect(headings).toEqual([
    expect.stringMatching(/^(It |No )/),
    "Notes on the data",
    expect.stringMatching(/^Kept/),
    expect.stringMatching(/^The evidence: \d+ confirmed, \d+ tentative, \d+ rejected$/),
    "Score against size",
    "Held-out scores",
    "Held-out scores by metric; roc-auc decides",
    expect.stringMatching(/^Finding/),
    "Confusion matrix",
    "Each column&#39;s importance",
    "Calibration",
    "Convergence",
    "Repeat this job",
  ]);
  expect(page).not.toMatch(/<script|<img|<b>class|NaN|undefined|https?:/);

  const command = /<pre>evoprep (.*?)<\/pre>/s
    .exec(page)[1]
    .replace(/&#(\d+);/g, (_, code) => String.fromCharCode(code));
  execFileSync("sh", ["-c", `"$0" "$1" ${command} --out again`, process.execPath, CLI], {
    cwd: folder,
    stdio: "ignore",
  });
  expect(readJson(folder, "again/result.json").digest).toBe(readJson(folder, "out/result.json").digest);
  expect(existsSync(join(folder, "ran"))).toBe(false);
});

// CI installs Chromium, so there this never skips.
test.runIf(CHROMIUM || process.env.CI)(
  "in Chromium, names show as text and the charts are drawn",
  async () => {
    const { folder } = await reportOnHostileTable();
    const flags =
      "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync --dump-dom".split(
        " ",
      );
    if (process.getuid?.() === 0) flags.push("--no-sandbox");
    const address = pathToFileURL(join(folder, "out/report.html")).href;
    const dom = execFileSync(CHROMIUM, [...flags, `--user-data-dir=${join(folder, "profile")}`, address], {
      encoding: "utf8",
      stdio: "pipe",
    });
    expect(dom).toContain("<title>select · it's.csv</title>");
    expect(dom).toContain("<td>&lt;script&gt;document.title='ran'&lt;/script&gt;</td>");
    expect(dom.match(/<svg /g)).toHaveLength(5);
  },
);

describe("compare", () => {
  test("gives scores, ranks that share ties, and Jaccard overlap", async () => {
    const folder = scratch({ "in.csv": toCsv(plantedRecords({ rows: 300, noise: 12 })) });
    const jobs = {
      all: "--method none",
      three: "--method anova --max-columns 3",
      alike: "--method chi2 --max-columns 3",
    };
    for (const [name, flags] of Object.entries(jobs))
      await evoprep(folder, `select in.csv --target outcome --model knn --workers 1 ${flags} --out ${name}`);
    const { standings, overlaps, averageRanks } = JSON.parse(
      (await evoprep(folder, "compare all three alike --json --out page.html")).stdout,
    );
    expect(standings.map(({ name, rank, basis }) => [name, rank, basis])).toEqual([
      ["three", 1, "held-out"],
      ["alike", 1, "held-out"],
      ["all", 3, "held-out"],
    ]);
    expect(averageRanks.map(({ rank }) => rank)).toEqual([1.5, 1.5, 3]);
    expect(averageRanks.at(-1)).toEqual({ approach: "select none, knn", rank: 3, results: 1, tied: 0 });
    expect(overlaps[0].jaccard[0]).toEqual([1, 1, 3 / 15]);
    expect(readText(folder, "page.html")).toContain('class="heat"');
  });

  test("refuses a folder with a damaged result", async () => {
    const folder = scratch({ "result.json": '{"format":"evoprep-result","version":1}' });
    expect((await evoprep(folder, "compare .")).stderr).toContain("is damaged at");
  });
});
