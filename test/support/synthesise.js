import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { ROOT, readJson } from "./files.js";

export const BUCKET = "evoprep-test";

/** Synthesises the app into `folder`, and fills in what CloudFormation would on deployment. */
export function synthesise(folder) {
  const env = {
    ...process.env,
    CDK_OUTDIR: folder,
    CDK_CONTEXT_JSON: '{"aws:cdk:enable-asset-metadata":true}',
  };
  execFileSync(process.execPath, [join(ROOT, "dist/cdk-app.js")], { env });
  const { Resources } = readJson(folder, "Evoprep.template.json");
  const ofType = (type) => Object.entries(Resources).filter(([, { Type }]) => Type === type);

  function resolve(value) {
    if (typeof value === "string") return value;
    if (value["Fn::Join"]) return value["Fn::Join"][1].map(resolve).join(value["Fn::Join"][0]);
    if (value["Fn::GetAtt"])
      return `arn:aws:lambda:us-east-1:123456789012:function:${value["Fn::GetAtt"][0]}`;
    if (Resources[value.Ref]?.Type === "AWS::S3::Bucket") return BUCKET;
    throw new Error(`Cannot resolve ${JSON.stringify(value)}`);
  }

  const functions = ofType("AWS::Lambda::Function").map(([name, { Properties, Metadata }]) => ({
    name,
    bundle: join(folder, Metadata["aws:asset:path"], "index.mjs"),
    environment: Object.fromEntries(
      Object.entries(Properties.Environment.Variables).map(([key, value]) => [key, resolve(value)]),
    ),
  }));
  const [[, stateMachine]] = ofType("AWS::StepFunctions::StateMachine");
  return { functions, definition: JSON.parse(resolve(stateMachine.Properties.DefinitionString)) };
}
