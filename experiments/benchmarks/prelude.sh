# Sourced by each benchmark: goes to the top of the project, and sets PARLOR and a scratch folder.
# PARLOR may name a binary already, to use in place of a fresh release build.
set -euo pipefail
cd "$(dirname "$0")/../.."
if [ -z "${PARLOR:-}" ]; then
    cargo build --release --quiet
    PARLOR=target/release/parlor
fi
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
