//! Writes `report.html` into an evaluation's folder.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use anyhow::{Result, ensure};
use tapwright_data::dataset::Member;
use tapwright_data::report::{EvaluationPage, Failure};

use super::folder::{EvalFolder, file_name};
use super::report::EvalReport;
use crate::files;

const FILE: &str = "report.html";

/// It replaces only an evaluation's own page, which follows from the episodes. A training run's has the same name.
pub fn write(report: &EvalReport, folder: &EvalFolder) -> Result<()> {
    let path = folder.path.join(FILE);
    ensure!(
        fs::symlink_metadata(&path).is_err() || is_page(&path),
        "{} is not an evaluation's, so it stays",
        path.display()
    );
    let failures = report.results.iter().filter_map(|it| {
        let (file, template, cause) = (file_name(&it.task), &it.task.template, it.cause.as_deref());
        Some(Failure { file, template, kind: it.cause_kind?, cause })
    });
    let page = EvaluationPage {
        overall: &report.evaluation.overall,
        rows: report.rows(),
        counts: &report.failures,
        warnings: report.warnings().collect(),
        provenance: &folder.provenance,
        failures: failures.collect(),
    };
    files::write_atomic(&path, page.html(|file| Member::at(folder.path.join(file)).episode().ok()).as_bytes(), true)
}

fn is_page(path: &Path) -> bool {
    let mut start = Vec::new();
    path.is_file()
        && File::open(path).and_then(|file| file.take(1024).read_to_end(&mut start)).is_ok()
        && EvaluationPage::is_one(&start)
}
