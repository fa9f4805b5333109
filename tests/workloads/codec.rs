// SPDX-License-Identifier: GPL-2.0-only
// main;encode;<[u8; 4] as Codec>::put

trait Codec {
    fn put(&self) -> u64;
}

impl Codec for [u8; 4] {
    #[inline(never)]
    fn put(&self) -> u64 {
        let mut state = u64::from(self[0]);
        let mut turn = 0u64;
        while turn < 30_000_000 {
            state = state.wrapping_mul(state) ^ turn;
            turn += 1;
        }
        state
    }
}

#[inline(never)]
fn encode(seed: u8) -> u64 {
    [seed; 4].put() + 1
}

fn main() {
    println!("{}", encode(std::env::args().count() as u8));
}
