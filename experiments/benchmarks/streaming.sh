#!/usr/bin/env bash
# Prints the time and peak memory of both batches on tables of 10,000 to a million rows.
#
# Needs GNU time. PARLOR names a binary to use in place of a fresh release build.
source "$(dirname "$0")/prelude.sh"

echo "| Command | Rows | File MB | Seconds | Peak MB |"
echo "| --- | --- | --- | --- | --- |"
for command in "tangram solve" "life classify"; do
    for rows in 10000 100000 1000000; do
        awk -v rows=$rows 'BEGIN {
            print "name,rle,wkt"
            split("2o$2o! 3o! bo$2bo$3o! 3o$o!", patterns, " ")
            for (row = 0; row < rows; row++) {
                side = 1 + row % 97
                printf "item %d,%s,\"POLYGON ((0 0, %d 0, %d %d, 0 0))\"\n", row, patterns[1 + row % 4], side, side, side
            }
        }' >"$scratch/table.csv"
        /usr/bin/time -f '%e %M' -o "$scratch/usage" "$PARLOR" $command "$scratch/table.csv" \
            --threads 2 --format json >/dev/null
        read -r seconds kilobytes <"$scratch/usage"
        echo "| \`$command\` | $rows | $(($(wc -c <"$scratch/table.csv") / 1000000)) | $seconds | $((kilobytes / 1000)) |"
    done
done
