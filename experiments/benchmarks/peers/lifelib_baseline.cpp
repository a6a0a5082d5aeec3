// Drives lifelib's tile engine and object separator, which python-lifelib ships as C++ headers.
//
//   lifelib_baseline census PREFIX SOUPS PATIENCE [careful]
//   lifelib_baseline tiles EVEN_GENERATIONS < body.rle
#include <fstream>
#include <sstream>
#include "upattern.h"
#include "classifier.h"
#include "soup/hashsoup.h"
using Tiles = apg::upattern<apg::VTile28, 28, 28>;
using Tally = std::map<std::string, int64_t>;

// Counts the ash once the population has held still, sampled every 12 generations, for `patience` samples.
// The shortcut for small objects is faster, but takes about one boat in 500 for a glider.
static bool count_ash(Tiles &u, int patience, bool shortcut, int trail, apg::classifier &c, Tally &total) {
    for (int attempt = 0; attempt < 4; attempt++, patience *= 4, trail *= 4) {
        int step = attempt ? 120 : 12, last = -1, held = 0;
        for (int i = 0; held < patience && !(i && u.modified.empty()); i++) {
            if (i == 2500 + patience) break;
            u.advance(0, 0, step);
            int now = u.totalPopulation();
            held = now == last ? held + 1 : 0;
            last = now;
        }
        if (!u.nonempty()) return true;
        if (held < patience && !u.modified.empty()) { if (attempt) return false; continue; }
        u.decache();
        u.advance(0, 1, trail);
        apg::incubator<56, 56> ash;
        apg::copycells(&u, &ash);
        Tally found;
        c.gmax = 1024 << 2 * attempt;
        c.deeppurge(found, ash, nullptr, shortcut, true);
        apg::bitworld gliders;
        ash.to_bitworld(gliders, 0);
        if (int64_t n = gliders.population() / 5 + u.glider_count) found["xq4_153"] += n;
        if (!found.count("PATHOLOGICAL")) {
            for (auto &kv : found) total[kv.first] += kv.second;
            return true;
        }
        u.clearHistory();
        u.decache();
    }
    return false;
}

static void print(const Tally &tally) {
    const char *comma = "";
    std::cout << "{";
    for (auto &kv : tally) { std::cout << comma << '"' << kv.first << "\":" << kv.second; comma = ","; }
    std::cout << "}" << std::endl;
}

int main(int argc, char **argv) {
    std::string mode = argv[1];
    if (mode == "tiles") {  // tiles EVEN_GENERATIONS < RLE body
        std::stringstream body;
        body << std::cin.rdbuf();
        Tiles u;
        u.insertPattern(body.str());
        u.advance(0, 0, atoll(argv[2]));
        std::cout << u.totalPopulation() << std::endl;
        return 0;
    }
    apg::lifetree<uint32_t, 1> tree(100);
    apg::classifier c(&tree, "b3s23");
    Tally total;
    for (long i = 0; i < atol(argv[3]); i++) {
        Tiles u;
        auto soup = apg::hashsoup(argv[2] + std::to_string(i), "C1");
        u.insertPattern(soup);
        u.extremal_mask = 15;
        if (!count_ash(u, atoi(argv[4]), argc < 6, 12, c, total)) total["unsettled"]++;
    }
    print(total);
}
