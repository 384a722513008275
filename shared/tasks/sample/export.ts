import { rowByRow } from "../../core/policy/again.ts";
import { BLOCK_ROWS } from "../../core/resampling/points.ts";
import { HOURS, namesOf } from "../../core/table/table.ts";
import type { Exporter } from "../../export/exporter.ts";
import { exportFixedColumns } from "../../export/preparation.ts";
import { definePolicy } from "../common/policy-export.ts";
import type { SampleStep } from "./search/index.ts";
import { TEACHING_NEIGHBOURS } from "./search/teaching.ts";

const CLASSICS: Record<string, string> = {
  tomek: "imblearn.under_sampling.TomekLinks",
  enn: "imblearn.under_sampling.EditedNearestNeighbours",
  smote: "imblearn.over_sampling.SMOTE",
  borderline: "imblearn.over_sampling.BorderlineSMOTE",
  "smote-tomek": "imblearn.combine.SMOTETomek",
  "smote-enn": "imblearn.combine.SMOTEENN",
};

const RESAMPLE = `
def resample(table, y, columns, mixed, never_mixed, fill, copies, borderline, under_sample_only, **policy):
    """Drops or copies each row by how far its label is trusted, then mixes new rows from neighbours."""
    y, random = asarray(y), default_rng(0)
    encoder = make_pipeline(clone(columns), StandardScaler())
    points = encoder.fit_transform(table)
    codes, margins, classify = margins_of(points, y)
    classes = list(classes_of(points, codes, margins, **policy))
    # A long table is cut into random blocks, which have neighbours of their own.
    nearest, trusts = zeros((len(y), min(${TEACHING_NEIGHBOURS}, len(y) - 1)), int), zeros(len(y))
    for block in array_split(random.permutation(len(y)), -(-len(y) // ${BLOCK_ROWS})):
        nearest[block] = block[NearestNeighbors(n_neighbors=nearest.shape[1]).fit(points[block]).kneighbors()[1]]
    kept, drawn = [], []
    for members, trust, growth in classes:
        size, extra, trusts[members] = len(members), growth * (1 + fill) - 1, trust
        times = growth / max(each[2] for each in classes) if under_sample_only else 1 + copies * extra
        own = members.repeat((trust * times + random.random(size)).astype(int))
        kept.append(own if len(own) else members)
        chances = where(arange(size) < size // 2, 1, 1 - borderline) + 1e-9
        wanted = 0 if under_sample_only else int(0.5 + size * extra * (1 - copies))
        drawn.append(random.choice(members, wanted, p=chances / chances.sum()))
    kept, drawn = concatenate(kept), concatenate(drawn)
    parents = concatenate([kept, drawn])
    others = concatenate([kept, nearest[drawn, random.integers(nearest.shape[1], size=len(drawn))]])
    gaps, is_new = random.random(len(parents)), arange(len(parents)) >= len(kept)
    nearer = where(gaps < 0.5, parents, others)

    def is_whole(values):
        return not (values % 1 > 0).any()

    def mix(values):
        between = values[parents] + gaps * (values[others] - values[parents])
        return where(isna(between), values[nearer], floor(between + 0.5) if is_whole(values) else between)

    rows = table.iloc[nearer].reset_index(drop=True)
    for name in mixed + never_mixed:
        values = table[name].to_numpy()
        rows[name] = mix(values) if name in mixed else values[parents]
    targets = mix(y) if len(classes) == 1 and not is_whole(y) else y[nearer]
    if classify and len(drawn):
        targets[is_new] = classify(encoder.transform(rows[is_new]))
        usable = (targets == y[parents]) | (targets == y[others])
    else:
        usable = ~is_new | (random.random(len(rows)) < minimum(trusts[parents], trusts[others]))
    return rows[usable].reset_index(drop=True), targets[usable]`;

export const exportSampling: Exporter<SampleStep> = ({ method, policy, underSampleOnly }, context) => {
  const { script } = context;
  if (method === "paper") throw rowByRow();
  if (Object.hasOwn(CLASSICS, method)) {
    const seeded = CLASSICS[method].includes("SMOTE");
    return {
      needsNumbers: true,
      steps: [["sample", script.call(CLASSICS[method], { random_state: seeded ? 0 : undefined })]],
    };
  }
  if (!policy) return {};
  const numbers = context.columns.filter(({ type }) => type === "number" || type === "date");
  const neverMixed = numbers.filter(({ type, unit }) => type === "date" || unit === HOURS);
  const keywords = {
    columns: exportFixedColumns(context)[1],
    mixed: namesOf(numbers.filter((column) => !neverMixed.includes(column))),
    never_mixed: namesOf(neverMixed),
    ...definePolicy(policy, context),
    fill: policy.fill,
    copies: policy.copies,
    borderline: policy.borderline,
    under_sample_only: underSampleOnly,
  };

  script.define(
    RESAMPLE,
    "sklearn.pipeline.make_pipeline sklearn.preprocessing.StandardScaler numpy.minimum  numpy.array_split numpy.floor numpy.where numpy.zeros numpy.asarray numpy.concatenate numpy.random.default_rng sklearn.neighbors.NearestNeighbors",
  );
  const sampler = script.call("imblearn.FunctionSampler", {
    func: script.name("resample"),
    kw_args: script.call("dict", keywords),
    validate: false,
  });
  return { before: [["sample", sampler]] };
};
