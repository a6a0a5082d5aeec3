#!/usr/bin/env bash
# Times Life's commands on one thread, and prints a row for each with CPU time and peak memory.
# Runs are set beside bgolly, which must reach the same population.
#
#   experiments/benchmarks/life.sh
#
# Needs Debian's golly, GNU time, hyperfine and Python. PARLOR names a binary to use in place of a
# fresh release build. With PARLOR_CORPUS, LifeWiki's files are classified too.
source "$(dirname "$0")/prelude.sh"
golly=/usr/share/golly/Patterns/Life

# The mean CPU milliseconds of a command.
cpu() {
    hyperfine --shell none --min-runs 2 --max-runs 40 --export-csv "$scratch/times" "$*" >/dev/null 2>&1
    awk -F, 'NR == 2 { printf "%.1f", 1000 * ($(NF - 3) + $(NF - 2)) }' "$scratch/times"
}

# Takes a title, the peer's time, and the arguments after `parlor life`.
row() {
    local command=("$PARLOR" life "${@:3}" --threads 1 --format csv)
    /usr/bin/time -f %M -o "$scratch/usage" "${command[@]}" >"$scratch/output"
    echo "| $1 | $(cpu "${command[@]}") | $(($(cat "$scratch/usage") / 1000)) | $2 |"
}

# Takes a title, a file, the generations and bgolly's better algorithm.
run() {
    local peer=(bgolly -a "$4" -m "$3" -i "$3" "$2")
    row "$1" "$(cpu "${peer[@]}")" run "$2" --generations "$3"
    theirs=$("${peer[@]}" | tail -n 1 | sed 's/.*: //; s/,//g')
    grep -q ",$theirs,\$" "$scratch/output" || { echo "bgolly has $theirs cells" >&2 && exit 1; }
}

for name in r-pentomino acorn lidka gosper-gun; do
    "$PARLOR" life run $name --generations 0 --save "$scratch/$name.rle" >/dev/null
done
python3 -c "
import random
random.seed(1)
for _ in range(2048):
    print(format(random.getrandbits(2048), '02048b').replace('0', '.').replace('1', 'O'))
" | "$PARLOR" life run - --generations 0 --save "$scratch/random.rle" >/dev/null

echo "| Work | parlor, CPU ms | Peak MB | bgolly, CPU ms |"
echo "| --- | --- | --- | --- |"
run "R-pentomino to 1103" "$scratch/r-pentomino.rle" 1103 QuickLife
run "Acorn to 5206" "$scratch/acorn.rle" 5206 QuickLife
run "Lidka to 30,000" "$scratch/lidka.rle" 30000 QuickLife
run "Random 2048 × 2048 to 1,000" "$scratch/random.rle" 1000 QuickLife
run "Gosper gun to 2^30" "$scratch/gosper-gun.rle" $((1 << 30)) HashLife
run "Breeder to 2^20" $golly/Breeders/breeder.lif $((1 << 20)) HashLife
run "Turing machine to 2^20" $golly/Signal-Circuitry/Turing-Machine-3-state.rle $((1 << 20)) HashLife
row "Census of 20,000 soups" "" census --soups 20000 --soup-prefix ash_
row "The 6,473 polyominoes of up to 10 cells" "" enumerate --size 10
if [ -n "${PARLOR_CORPUS:-}" ]; then
    tar -xzf "$PARLOR_CORPUS/life/lifewiki.tar.gz" -C "$scratch"
    for kinds in "extinct|still-life|oscillator|spaceship" scatters; do
        mkdir "$scratch/picked"
        awk -F, -v kinds="^($kinds)$" '$3 ~ kinds { print $1 }' "$PARLOR_CORPUS/life/expected.csv" |
            (cd "$scratch/lifewiki" && xargs cp -t ../picked)
        row "$(find "$scratch/picked" -type f | wc -l) LifeWiki files: ${kinds//|/, }" "" classify "$scratch/picked"
        rm -r "$scratch/picked"
    done
fi
