# shellcheck shell=bash
# What the scripts here share. Sourcing it changes to the checkout's root.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
root=$PWD
ci=$root/target/ci
tools=$root/target/tools
mkdir -p "$ci" "$tools"
# Tests are short, so the optimizing compiler would only take a core from them.
quick=(-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=200m -XX:+UseSerialGC)

fail() {
  echo "$1" >&2
  exit 1
}

# Usage: expect WHAT EXPECTED FOUND
expect() {
  [ "$2" = "$3" ] || fail "FAILED: $1: expected '$2', got '$3'"
  echo "ok: $1"
}

free_port() {
  python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])'
}

# Installs Debian's build of each of these programs that is missing.
need() {
  local name packages=()
  for name; do
    case $name in
      javac) command -v javac || packages+=(openjdk-17-jdk-headless) ;;
      mvn) command -v mvn || packages+=(maven) ;;
      gcc) command -v gcc || packages+=(gcc libc6-dev) ;;
      postgresql) command -v initdb || compgen -G '/usr/lib/postgresql/*/bin/initdb' || packages+=(postgresql) ;;
      mariadb)
        PATH=$PATH:/usr/sbin command -v mariadbd || packages+=(mariadb-server)
        [ -f /usr/share/java/mariadb-java-client.jar ] || packages+=(libmariadb-java)
        ;;
      *) command -v "$name" || packages+=("$name") ;;
    esac >/dev/null
  done
  if [ ${#packages[@]} -gt 0 ]; then
    apt-get update -q
    DEBIAN_FRONTEND=noninteractive apt-get install -qy "${packages[@]}"
  fi
}

# Runs Maven on a repository that shares the user's downloads, so that Weir is not installed in theirs.
maven() {
  local group
  mkdir -p "$ci/repository" ~/.m2/repository/{com,io,net,org,software}
  for group in ~/.m2/repository/*; do
    [ "${group##*/}" = dev ] || [ -e "$ci/repository/${group##*/}" ] || ln -s "$group" "$ci/repository"
  done
  mvn --batch-mode --no-transfer-progress -Dstyle.color=never "-Dmaven.repo.local=$ci/repository" "$@"
}

# Builds and installs all modules, and notes the class path of each one's tests for `junit`. That
# goal comes first, because shading Spark's jar moves that module's base folder.
install_modules() {
  maven dependency:build-classpath install -Dmdep.outputFile=target/test.classpath -Dsilent "$@"
}

# A script that is run alone builds what it tests. Under .ci/run, that has been done.
build() {
  [ -n "${WEIR_BUILT:-}" ] || install_modules --quiet -DskipTests
}

# Runs a goal of Maven's dependency plugin. It has a repository of its own, since a build may be running.
dependency() {
  mvn --batch-mode --quiet --non-recursive -Dstyle.color=never "-Dmaven.repo.local=$tools/repository" \
    --file "$root/.ci/spark/pom.xml" "org.apache.maven.plugins:maven-dependency-plugin:3.11.0:$1" "${@:2}" >&2
}

# Prints the path of the jar GROUP:ARTIFACT:VERSION, which it downloads once.
jar_of() {
  local name=${1#*:}
  local file=$tools/${name/:/-}.jar
  [ -f "$file" ] || dependency copy "-Dartifact=$1" "-DoutputDirectory=$tools" || return
  echo "$file"
}

junit_jar() {
  jar_of org.junit.platform:junit-platform-console-standalone:1.14.5
}

# Fails if a test was skipped, going by the JUnit reports in these folders.
refuse_skips() {
  local skipped
  skipped=$(grep -r -H -B 1 --include='TEST-*.xml' '<skipped' "$@" || true)
  [ -z "$skipped" ] || fail "$skipped"$'\nThese tests were skipped, and all must run.'
}

# Runs a test class as it was built, without Maven, so that several can run side by side.
# Usage: junit CLASS [OPTION...], where CLASS is a simple name or a source file. An option that
# starts with --include is JUnit's, and any other is Java's. MORE_JARS adds to the class path.
junit() {
  local source=$1 option java=() filters=()
  [ -f "$source" ] || source=$(find "$root"/{weir-*,*/*}/src/test -name "$1.java")
  [ -f "$source" ] || fail "There is not exactly one test class $1."
  for option in "${@:2}"; do
    case $option in --include*) filters+=("$option") ;; *) java+=("$option") ;; esac
  done
  local module=${source%/src/test/java/*} class=${source#*/src/test/java/} path reports
  class=${class%.java}
  class=${class//\//.}
  path=$module/target/test-classes:$module/target/classes:$(cat "$module/target/test.classpath")
  path=$path:$(junit_jar)
  reports=$(mktemp -d "$ci/reports.XXXXXX")
  (cd "$module" && java -ea "${quick[@]}" "${java[@]}" -Djqwik.database= -Djqwik.reporting.onlyfailures=true \
    -cp "$path${MORE_JARS:+:$MORE_JARS}" org.junit.platform.console.ConsoleLauncher execute --disable-banner \
    --disable-ansi-colors --details=summary --fail-if-no-tests --reports-dir "$reports" --select-class "$class" "${filters[@]}")
  refuse_skips "$reports"
}

# Runs each class that has a test with this tag. Usage: junit_tagged TAG [OPTION...]
junit_tagged() {
  local source sources
  mapfile -t sources < <(grep -r -l -F "@Tag(\"$1\")" "$root"/{weir-*,*/*}/src/test/java)
  [ ${#sources[@]} -gt 0 ] || fail "No test has the tag $1."
  for source in "${sources[@]}"; do
    junit "$source" "${@:2}"
  done
}
