#!/usr/bin/env bash
# Prints the CPU time on one thread, and the peak memory, of the tangram's commands.
#
#   experiments/benchmarks/tangram.sh
#
# Needs GNU time. PARLOR names a binary to use in place of a fresh release build, and PARLOR_CORPUS
# adds the rows for real figures.
source "$(dirname "$0")/prelude.sh"

# Takes a label and the arguments of `parlor tangram`, and reports the best of RUNS runs.
row() {
    local label=$1
    shift
    for _ in $(seq "${RUNS:-3}"); do
        /usr/bin/time --quiet -f '%U %S %M' "$PARLOR" tangram "$@" --threads 1 --format json \
            2>&1 >"$scratch/records" | tail -n 1 || [ $? = 1 ] # A picture may be undecided.
    done | awk '{ print $1 + $2, $3 }' | sort -n | sed -n 1p >"$scratch/usage"
    read -r seconds kilobytes <"$scratch/usage"
    echo "| $label | $(wc -l <"$scratch/records") | $seconds | $((kilobytes / 1000)) |"
}

make() { "$PARLOR" tangram generate --format csv "$@"; }
make --figures 10000 >"$scratch/mixed.csv"
make --figures 10000 --style lattice >"$scratch/lattice.csv"
make --figures 10000 --noise 0.02 >"$scratch/noisy.csv"
# Figures of other pieces have the tangram's area and angles. Those that it cannot make are kept.
near_misses() {
    make --pieces sei-shonagon "$@" >"$scratch/other.csv"
    # The status is 1 if a figure is too close to call.
    { "$PARLOR" tangram solve "$scratch/other.csv" --format csv || [ $? = 1 ]; } |
        awk -F, 'NR == FNR { if ($3 == "infeasible") keep[$2]; next } FNR == 1 || $1 in keep' \
            - "$scratch/other.csv"
}
near_misses --figures 3000 --style lattice >"$scratch/near.csv"
near_misses --figures 1000 --style slid >"$scratch/near-slid.csv"
near_misses --figures 1000 --noise 0.02 >"$scratch/near-noisy.csv"
# Each at an angle and a scale of its own, so that only the tolerant search applies.
awk -F'"' 'BEGIN { srand(1); print "wkt" } NR > 1 {
    angle = 6.283 * rand(); scale = 1 + 99 * rand(); c = scale * cos(angle); s = scale * sin(angle)
    for (moved = ""; match($2, /-?[0-9.]+ -?[0-9.]+/); $2 = substr($2, RSTART + RLENGTH)) {
        split(substr($2, RSTART, RLENGTH), at, " ")
        point = sprintf("%.6f %.6f", c * at[1] - s * at[2], s * at[1] + c * at[2])
        moved = moved substr($2, 1, RSTART - 1) point
    }
    print "\"" moved $2 "\""
}' "$scratch/near.csv" >"$scratch/near-turned.csv"

echo "| Work | Records | CPU seconds | Peak MB |"
echo "| --- | --- | --- | --- |"
if [ -n "${PARLOR_CORPUS:-}" ]; then
    real=$PARLOR_CORPUS/tangram/real.csv
    mapfile -t copies < <(yes "$real" | head -n 20)
    row "Real figures, twenty times over" solve "${copies[@]}"
    row "Photographs of real pieces" solve "$PARLOR_CORPUS/tangram/photographs" --straighten
fi
row "Generated figures" solve "$scratch/mixed.csv"
row "The same on the lattice" solve "$scratch/lattice.csv"
row "The same with noise of 0.02" solve "$scratch/noisy.csv"
row "Near misses" solve "$scratch/near.csv"
row "Near misses, exactly" solve "$scratch/near.csv" --tolerance 0
row "Near misses, turned and scaled" solve "$scratch/near-turned.csv"
row "Near misses, slid" solve "$scratch/near-slid.csv"
row "Near misses with noise of 0.02" solve "$scratch/near-noisy.csv"
row "The pictures of the tests, in many styles" solve tests/data/tangram-pictures
row "Counting on the lattice" solve "$scratch/lattice.csv" --count
row "Pentagons" enumerate pentagons
RUNS=1 row "Snug figures, the total" enumerate snug --total
