#!/usr/bin/env bash
# Solves the usual tables to their targets, and prints a row for each with the time and peak memory.
#
#   experiments/benchmarks/spoof.sh [PLAYERS...]     all of 2 to 6 by default
#
# Needs GNU time. PARLOR names a binary to use in place of a fresh release build.
source "$(dirname "$0")/prelude.sh"

# Takes the players, target, seconds allowed, the rules' name, and their flags.
row() {
    /usr/bin/time --quiet -f '%e %M' -o "$scratch/usage" "$PARLOR" spoof solve --players "$1" --target "$2" \
        --time-limit "$3" "${@:5}" --threads 2 \
        --save "$scratch/policy" >"$scratch/solution" || true
    read -r seconds kilobytes <"$scratch/usage"
    field() { sed -n "s/^$1  *//p" "$scratch/solution" | head -n 1; }
    echo "| $1 | $4 | $2 | $(field nash_conv) | $seconds | $((kilobytes / 1000))" \
        "| $(($(wc -c <"$scratch/policy") / 1000)) | $(field values) |"
}

echo "| Players | Rules | Target | NashConv | Seconds | Peak MB | Policy kB | Values |"
echo "| --- | --- | --- | --- | --- | --- | --- | --- |"
[ $# -gt 0 ] || set -- 2 3 4 5 6
for players in "$@"; do
    book=(1e-9 1e-5 1e-2 1e-2 4e-2)
    pub=(1e-9 1e-5 1e-3 1e-3 1e-2)
    row "$players" "${book[players - 2]}" 600 book
    row "$players" "${pub[players - 2]}" 120 british --rules british
    case $players in
    3) row 3 1e-5 20 porrinha --rules porrinha && row 3 1e-5 20 arena --rules arena ;;
    4) row 4 1e-3 300 book ;;
    esac
    [ "$players" = 2 ] || row "$players" "${book[players - 2]}" 600 "book, last-loses" --ending last-loses
done
