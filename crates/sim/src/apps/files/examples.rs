//! The folders and files that a phone starts with.

use super::file::File;
use crate::apps::prelude::*;
use crate::os::dates::{self, Date};

const DOWNLOADS: &str = "Downloads";

/// Each folder, with the files that it may hold. No name comes twice.
#[rustfmt::skip]
pub const FOLDERS: [(&str, &[&str]); 11] = [
    ("Backups", &["old_phone.zip", "chat_export.zip", "bookmarks.txt", "website_copy.zip", "address_book.xlsx"]),
    ("Documents", &[
        "lease.pdf", "resume.docx", "cover_letter.docx", "warranty.pdf", "packing_list.txt", "insurance.pdf",
        "household_budget.xlsx", "wedding_speech.docx",
    ]),
    ("Documents/Receipts", &["laptop.pdf", "groceries.jpg", "plumber.pdf", "taxi_fare.png", "sofa.pdf", "tires.jpg"]),
    ("Documents/Work", &[
        "contract.pdf", "forecast.xlsx", "minutes.docx", "org_chart.png", "proposal.docx", "timesheet.xlsx",
        "handbook.pdf",
    ]),
    (DOWNLOADS, &[
        "boarding_pass.pdf", "bus_timetable.pdf", "fonts.zip", "menu.pdf", "wallpaper.jpg", "invoice.pdf",
        "readme.txt", "price_list.xlsx", "icon_pack.zip", "floor_plan.png",
    ]),
    ("Movies", &["birthday.mp4", "first_steps.mp4", "fireworks.mp4", "ski_run.mp4", "recital.mp4"]),
    ("Music", &["amber_tide.mp3", "night_ferry.mp3", "paper_kites.mp3", "slow_orbit.mp3", "tin_roof.mp3"]),
    ("Pictures", &["garden.jpg", "puppy.jpg", "portrait.png", "sunset.jpg", "whiteboard.jpg", "logo.png", "cake.jpg"]),
    ("Pictures/Screenshots", &["high_score.png", "error_message.png", "route.png", "coupon.png", "seat_map.png"]),
    ("Pictures/Vacation", &["beach.jpg", "harbor.jpg", "summit.jpg", "old_town.jpg", "waterfall.mp4", "campfire.jpg"]),
    ("Recordings", &["lecture.mp3", "interview.mp3", "song_idea.mp3", "voicemail.mp3", "transcript.txt"]),
];

pub fn files(rng: &Rng, today: Date) -> Records<File> {
    let file = |folder: &str, name: &str| {
        let is_large = [".mp3", ".mp4", ".zip", ".jpg"].iter().any(|extension| name.ends_with(extension));
        File {
            name: name.to_owned(),
            // Some were never put away, so a name does not tell where a file is.
            folder: if rng.bernoulli(0.1) { DOWNLOADS } else { folder }.to_owned(),
            kilobytes: rng.randint(if is_large { 1200..=24_000 } else { 12..=1800 }) as u32,
            modified: dates::after(today, -(rng.randint(1..=400) as i32)),
            is_trashed: rng.bernoulli(0.1),
        }
    };
    let file = &file;
    let files_of = |(folder, names): (&'static str, &[&'static str])| {
        rng.sample(names, names.len() - 1..=names.len()).into_iter().map(move |name| file(folder, name))
    };
    FOLDERS.into_iter().flat_map(files_of).collect()
}
