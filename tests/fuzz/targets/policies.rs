//! Saved policies and policy tables.
#![no_main]

use parlor_formats::Input;
use parlor_formats::policy::PolicyFile;
use parlor_spoof::{Policy, Rules, evaluate};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // The checksum is made right, or nothing past it would be tried.
    let (body, mut checksum) = (&bytes[..bytes.len().saturating_sub(4)], flate2::Crc::new());
    checksum.update(body);
    if let Ok(policy) = Policy::from_bytes(&[body, &checksum.sum().to_le_bytes()].concat()) {
        _ = policy.for_each_row(|_| Ok::<(), ()>(()));
        if policy.rules().start.total() < 7 {
            _ = evaluate(policy.rules(), &policy);
        }
    }
    let rules = Rules::new(&[1, 2]).unwrap();
    let read = PolicyFile::read(&Input::memory("input", bytes), Default::default());
    if let Ok((policy, _)) = read.and_then(|file| file.into_policy(&rules, &())) {
        _ = evaluate(&rules, &policy);
    }
});
