#!/usr/bin/env bash
# Lints and type-checks the hooks, the pages' script and the sample suites, after install.sh.
set -euo pipefail
cd "$(dirname "$0")/../.."
hooks=(src/runners src/execute/meeting)
suites=tests/runners/suites lints=tests/runners/lints tools=target/runners
PATH=$PWD/$tools/venv/bin:$PWD/$tools/node_modules/.bin:$PATH

ruff check --config $lints/ruff.toml --no-cache "${hooks[@]}" benches $suites
ruff format --config $lints/ruff.toml --no-cache --check "${hooks[@]}" benches $suites
# Apart, since each has a sitecustomize.
mypy --strict --cache-dir $tools/mypy src/runners/*/*.py benches/*/*.py
mypy --strict --cache-dir $tools/mypy src/execute/meeting/*.py

# Node looks for packages only above the file that asks for them.
rm -rf $tools/hooks && mkdir $tools/hooks && cp src/runners/*/*js src/execute/meeting/*js $lints/eslint.config.mjs $tools/hooks
eslint --config $tools/hooks/eslint.config.mjs "${hooks[@]}" $suites templates tests/runners/browser
tsc --noEmit --allowJs --checkJs --strict --skipLibCheck --module nodenext --target es2023 \
  --typeRoots $tools/node_modules/@types --types node $tools/hooks/{jest-filter.cjs,meet.cjs,playwright.cjs,vitest.mjs}
tsc --noEmit --allowJs --checkJs --strict --target es2023 --lib es2023,dom --moduleDetection force templates/script.js

rubocop --config $lints/rubocop.yml --cache false "${hooks[@]}" $suites
(cd $suites/go && go vet ./... && ! gofmt -l . | grep .)
checkstyle -c $lints/checkstyle.xml $suites/maven/*/src/test
gersemi --check $suites/ctest
rustfmt --check --edition 2021 $suites/nextest/{src,tests}/*.rs
shellcheck --shell=sh $suites/ctest/qa.sh
