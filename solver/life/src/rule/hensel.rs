//! Alan Hensel's notation for isotropic non-totalistic rules: a letter for each of the 51
//! arrangements of a cell's live neighbours, up to rotation and reflection.

/// The number of neighbours, the letter, and an example read clockwise from the north.
pub(super) const ARRANGEMENTS: [(u8, char, &[u8; 8]); 51] = [
    (0, ' ', b"........"),
    (1, 'c', b".o......"),
    (1, 'e', b"o......."),
    (2, 'a', b"oo......"),
    (2, 'c', b".o.o...."),
    (2, 'e', b"o.o....."),
    (2, 'i', b"o...o..."),
    (2, 'k', b"o..o...."),
    (2, 'n', b".o...o.."),
    (3, 'a', b"ooo....."),
    (3, 'c', b".o.o.o.."),
    (3, 'e', b"o.o.o..."),
    (3, 'i', b".ooo...."),
    (3, 'j', b"o.oo...."),
    (3, 'k', b"o.o..o.."),
    (3, 'n', b"oo.o...."),
    (3, 'q', b"oo...o.."),
    (3, 'r', b"oo..o..."),
    (3, 'y', b"o..o.o.."),
    (4, 'a', b"oooo...."),
    (4, 'c', b".o.o.o.o"),
    (4, 'e', b"o.o.o.o."),
    (4, 'i', b"oo.oo..."),
    (4, 'j', b"o.o.oo.."),
    (4, 'k', b"o.oo.o.."),
    (4, 'n', b".ooo.o.."),
    (4, 'q', b"ooo..o.."),
    (4, 'r', b"ooo.o..."),
    (4, 't', b"o..ooo.."),
    (4, 'w', b".oo.oo.."),
    (4, 'y', b"oo.o.o.."),
    (4, 'z', b"oo..oo.."),
    (5, 'a', b".ooooo.."),
    (5, 'c', b"ooo.o.o."),
    (5, 'e', b"oo.o.o.o"),
    (5, 'i', b"ooooo..."),
    (5, 'j', b"oooo.o.."),
    (5, 'k', b"oo.o.oo."),
    (5, 'n', b"o.oooo.."),
    (5, 'q', b"ooo.oo.."),
    (5, 'r', b"oo.ooo.."),
    (5, 'y', b"oo.oo.o."),
    (6, 'a', b"oooooo.."),
    (6, 'c', b"ooooo.o."),
    (6, 'e', b"oooo.o.o"),
    (6, 'i', b"oo.ooo.o"),
    (6, 'k', b"oooo.oo."),
    (6, 'n', b"ooo.ooo."),
    (7, 'c', b"ooooooo."),
    (7, 'e', b"oooooo.o"),
    (8, ' ', b"oooooooo"),
];

/// The arrangement of each set of neighbours, whose bits are in reading order.
pub(super) static ARRANGEMENT_OF: [u8; 256] = {
    const BIT_OF_RING: [usize; 8] = [1, 2, 4, 7, 6, 5, 3, 0];
    let mut table = [0; 256];
    let mut case = 0;
    while case < 8 * ARRANGEMENTS.len() {
        let (arrangement, turn, is_mirrored) = (case / 8, case % 4 * 2, case % 8 >= 4);
        let (mut neighbours, mut place) = (0, 0);
        while place < 8 {
            if ARRANGEMENTS[arrangement].2[place] == b'o' {
                let moved = if is_mirrored { 8 - place } else { place } + turn;
                neighbours |= 1 << BIT_OF_RING[moved % 8];
            }
            place += 1;
        }
        table[neighbours] = arrangement as u8;
        case += 1;
    }
    table
};

/// A bit for each arrangement of `count` neighbours.
pub(super) const fn with_count(count: u8) -> u64 {
    let (mut bits, mut arrangement) = (0, 0);
    while arrangement < ARRANGEMENTS.len() {
        bits |= ((ARRANGEMENTS[arrangement].0 == count) as u64) << arrangement;
        arrangement += 1;
    }
    bits
}

#[test]
fn every_set_of_neighbours_has_an_arrangement_of_its_size() {
    for (neighbours, &arrangement) in ARRANGEMENT_OF.iter().enumerate() {
        let count = ARRANGEMENTS[usize::from(arrangement)].0;
        assert_eq!(u32::from(count), neighbours.count_ones());
    }
    assert!((0..51).all(|arrangement| ARRANGEMENT_OF.contains(&arrangement)));
}
