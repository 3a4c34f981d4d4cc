//! AndroidControl's shards. An input that starts with a line feed, as a `tf.train.Example` does, gets a record's frame
//! and checksums, which no mutation would keep right. Any other is the whole file.

use std::fs;
use std::io::Read;

use tapwright_data::dataset::{Dataset, Import, ImportFormat};

pub fn seeds() -> Vec<Vec<u8>> {
    let packed = fs::read(crate::in_repository("tests/data/android_control/android_control-00001-of-00002")).unwrap();
    let mut shard = Vec::new();
    flate2::read::GzDecoder::new(&packed[..]).read_to_end(&mut shard).unwrap();
    let length = u64::from_le_bytes(*shard.first_chunk().unwrap()) as usize;
    vec![shard[12..12 + length].to_vec(), shard[length + 28..shard.len() - 4].to_vec(), framed(b"\n\0"), packed]
}

pub fn run(input: &[u8]) {
    import(
        ImportFormat::AndroidControl,
        "shard",
        &if input.starts_with(b"\n") { framed(input) } else { input.to_vec() },
        &[],
    );
}

/// Whatever is imported must be readable.
pub fn import(origin: ImportFormat, name: &str, file: &[u8], beside: &[(&str, &[u8])]) {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in beside.iter().chain([&(name, file)]) {
        fs::create_dir_all(folder.path().join(name).parent().unwrap()).unwrap();
        fs::write(folder.path().join(name), bytes).unwrap();
    }
    let (input, out) = (folder.path().join(name), folder.path().join("out"));
    if Import::new(origin, &[input], None).unwrap().run(&out, &|_| {}).unwrap().episodes > 0 {
        assert_eq!(Dataset::open(&out).unwrap().stats(&|_| {}).damaged, []);
    }
}

fn framed(data: &[u8]) -> Vec<u8> {
    let checksum = |bytes| crc32c::crc32c(bytes).rotate_right(15).wrapping_add(0xa282_ead8).to_le_bytes();
    let length = (data.len() as u64).to_le_bytes();
    [&length[..], &checksum(&length), data, &checksum(data)].concat()
}
