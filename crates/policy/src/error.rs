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
    /// A file of a pretrained model or of its adapter is missing, or is not what it should be.
    #[error("{file} {problem}")]
    File {
        /// Its name.
        file: String,
        /// What is wrong with it.
        problem: String,
    },
    /// A pretrained model or an adapter is of a kind that is not implemented.
    #[error("{0} is not supported; such a model can be served, and used as openai:URL#MODEL")]
    Unsupported(String),
    /// A pretrained model does not fit.
    #[error("there is too little memory: the model needs {:.1} GB, {rest}", *needed as f64 / 1e9)]
    Memory {
        /// In bytes.
        needed: u64,
        /// How much there is, and what would help.
        rest: String,
    },
    /// A prompt is too long even without its history and its list of elements.
    #[error("the task and the picture alone are longer than the prompt's limit of {limit} tokens")]
    LongPrompt {
        /// In tokens.
        limit: usize,
    },
    /// A setting has a value that cannot work.
    #[error("{0}")]
    Setting(String),
    /// A pretrained model could not be fetched or read.
    #[error("cannot use the pretrained model {model}: {cause}")]
    Pretrained {
        /// Its name on the hub.
        model: &'static str,
        /// What went wrong.
        cause: String,
    },
}
