/// Why a policy could not be loaded, or could not act.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A model file is cut off, or is some other file.
    #[error("the {file} file is damaged or not Tapwright's: {cause}")]
    Damaged {
        /// Which of the model's files.
        file: &'static str,
        /// What is wrong with it.
        cause: String,
    },
    /// A model file comes from a later release.
    #[error("the {file} file has format version {version}, which this release does not know; update Tapwright")]
    TooNew {
        /// Which of the model's files.
        file: &'static str,
        /// The version that it states.
        version: u32,
    },
    /// The two files of a checkpoint do not belong together.
    #[error("the weights were trained with another embedding; use the embedding file that came with them")]
    WrongEmbedding,
    /// The instruction has nothing to read.
    #[error("the task is empty; say what to do, as in \"open the Wi-Fi settings\"")]
    EmptyTask,
    /// The instruction is past the model's limit.
    #[error("the task is too long; nano reads at most {limit} characters")]
    LongTask {
        /// The most characters that the model reads.
        limit: usize,
    },
    /// The phone lists more apps than the model reads.
    #[error("the phone has too many apps; nano reads at most {limit}")]
    ManyApps {
        /// The most apps that the model reads.
        limit: usize,
    },
    /// An example's answer is none that the model can give.
    #[error("nano cannot express {0}")]
    Inexpressible(String),
    /// The device failed, or gave numbers that are not finite.
    #[error("the model could not be run: {0}")]
    Compute(String),
    /// A pretrained model could not be fetched or read.
    #[error("cannot use the pretrained model {model}: {cause}")]
    Pretrained {
        /// Its name on the hub.
        model: &'static str,
        /// What went wrong.
        cause: String,
    },
}
