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
  --typeRoots $tools/node_modules/@types --types node $tools/hooks/{exits,jest-filter,jest-order,meet,mocha,playwright,reporter,usual}.cjs $tools/hooks/vitest*.mjs
tsc --noEmit --allowJs --checkJs --strict --target es2023 --lib es2023,dom --moduleDetection force templates/script.js

rubocop --config $lints/rubocop.yml --cache false "${hooks[@]}" $suites
(cd $suites/go && go vet ./... && ! gofmt -l . | grep .)
(cd src/runners/go && go vet order.go && ! gofmt -l . | grep .)
checkstyle -c $lints/checkstyle.xml $suites/maven/*/src/test src/runners/maven/*.java
javac -Xlint:all,-classfile -Werror -cp /usr/share/java/junit-jupiter-api.jar -d $tools/hooks src/runners/maven/*.java
gersemi --check $suites/ctest
rustfmt --check --edition 2021 $suites/nextest/{src,tests}/*.rs $suites/cargo/*/*/*.rs
shellcheck --shell=sh $suites/ctest/qa.sh
phpcs --standard=PSR2 --warning-severity=0 $suites/phpunit
DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1 dotnet format whitespace $suites/dotnet --folder --verify-no-changes
# Gradle checks the types of the init script's classes when it compiles them.
$tools/newest/conda/bin/node $tools/node_modules/.bin/npm-groovy-lint \
  --noserver --no-insight --failon warning --config $lints/groovylintrc.json src/runners/gradle $suites/gradle
