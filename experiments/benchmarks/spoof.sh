#!/usr/bin/env bash
# Solves the book's tables to their targets, and prints a row for each with the time and peak memory.
#
#   experiments/benchmarks/spoof.sh [PLAYERS...]     all of 2 to 6 by default
#
# Needs GNU time. PARLOR names a binary to use in place of a fresh release build.
source "$(dirname "$0")/prelude.sh"

# Takes the players, target, seconds allowed, ending, after-draw rule and calls rule.
row() {
    /usr/bin/time --quiet -f '%e %M' -o "$scratch/usage" "$PARLOR" spoof solve --players "$1" --target "$2" \
        --time-limit "$3" --ending "$4" --after-draw "$5" --calls "$6" --threads 2 \
        --save "$scratch/policy" >"$scratch/solution" || true
    read -r seconds kilobytes <"$scratch/usage"
    field() { sed -n "s/^$1  *//p" "$scratch/solution" | head -n 1; }
    echo "| $1 | $4, $5, $6 | $2 | $(field nash_conv) | $seconds | $((kilobytes / 1000))" \
        "| $(($(wc -c <"$scratch/policy") / 1000)) | $(field values) |"
}

echo "| Players | Rules | Target | NashConv | Seconds | Peak MB | Policy kB | Values |"
echo "| --- | --- | --- | --- | --- | --- | --- | --- |"
[ $# -gt 0 ] || set -- 2 3 4 5 6
for players in "$@"; do
    for ending in first-out last-loses; do
        case $players in
        2) row 2 1e-9 0.1 $ending same any ;;
        3) for rules in "same any" "same possible" "next any" "next possible"; do row 3 1e-5 20 $ending $rules; done ;;
        4) row 4 1e-2 30 $ending same any && row 4 1e-3 300 $ending same any ;;
        5) row 5 2e-2 1200 $ending same any ;;
        6) row 6 1e-1 3600 $ending same any ;;
        esac
    done
done
