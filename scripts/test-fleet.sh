#!/usr/bin/env bash
# The fleet's dearer tests, under Node 24: the end-to-end suite on moto, and the full-size fault and limit tests.
# Name parts (moto, full) to run only those. It needs micromamba, and installs the rest into .cache/.
# The part `lint` runs only when named, with a cfn-lint of your own: conda-forge's builds fail to start.
set -euo pipefail
cd "$(dirname "$0")/.."

tools="$PWD/.cache/moto"
if [ ! -x "$tools/bin/moto_server" ]; then
  micromamba create --yes --quiet --prefix "$tools" --override-channels --channel conda-forge \
    python=3.12 moto=5.1.22 antlr-python-runtime jsonpath-ng nodejs=24
fi
export PATH="$tools/bin:$PATH"
unset "${!AWS_@}"
export AWS_ACCESS_KEY_ID=test AWS_SECRET_ACCESS_KEY=test AWS_DEFAULT_REGION=us-east-1 AWS_EC2_METADATA_DISABLED=true
export AWS_ENDPOINT_URL=http://127.0.0.1:9

scratch=$(mktemp -d)
server=
trap 'rm -rf "$scratch"; [ -z "$server" ] || kill "$server"' EXIT

free_port() {
  python -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])'
}

lint() {
  CDK_OUTDIR="$scratch/cdk.out" node dist/cdk-app.js
  cfn-lint --template "$scratch/cdk.out/Evoprep.template.json"
}

moto() {
  local port lambda_port
  port=$(free_port) lambda_port=$(free_port)
  # moto calls Lambda at MOTO_PORT, where the tests' gateway listens.
  MOTO_PORT="$lambda_port" moto_server -H 127.0.0.1 -p "$port" >.cache/moto.log 2>&1 &
  server=$!
  until (exec 3<>"/dev/tcp/127.0.0.1/$port") 2>/dev/null; do kill -0 "$server" && sleep 0.2 || exit 1; done
  EVOPREP_TEST_ENDPOINT="http://127.0.0.1:$port" EVOPREP_TEST_LAMBDA_PORT="$lambda_port" \
    node_modules/.bin/vitest run test/e2e/service.test.js
}

full() {
  EVOPREP_TEST_FULL=1 node_modules/.bin/vitest run test/e2e/scale.test.js
}

for part in ${@:-moto full}; do "$part"; done
