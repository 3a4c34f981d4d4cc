//! Where a model computes.

use anyhow::Result;
use tapwright_policy::Device;

/// A back end of burn. The GPUs need the feature of the same name.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum DeviceKind {
    /// All cores of the processor.
    #[default]
    Cpu,
    /// A GPU through Vulkan, Metal or DirectX 12.
    Wgpu,
    /// The first NVIDIA GPU.
    Cuda,
}

impl DeviceKind {
    /// Starts the device, or says why this build or this machine has none.
    pub fn open(self) -> Result<Device> {
        match self {
            Self::Cpu => Ok(Device::flex()),
            Self::Wgpu => wgpu(),
            Self::Cuda => cuda(),
        }
    }

    /// The name of the first kind of GPU that starts, or why the last does not. `None` in a build without any.
    pub fn first_gpu() -> Option<Result<&'static str>> {
        let cuda = cfg!(feature = "cuda").then(|| cuda().map(|_| "cuda"));
        match cuda {
            None | Some(Err(_)) if cfg!(feature = "wgpu") => Some(wgpu().map(|_| "wgpu")),
            cuda => cuda,
        }
    }
}

#[cfg(feature = "wgpu")]
fn wgpu() -> Result<Device> {
    use anyhow::Context;
    pollster::block_on(Device::wgpu_options().init_async()).context("wgpu finds no Vulkan, Metal or DirectX 12 device")
}

#[cfg(not(feature = "wgpu"))]
fn wgpu() -> Result<Device> {
    anyhow::bail!("this build has no wgpu; make one with `cargo build --release --features wgpu`")
}

#[cfg(feature = "cuda")]
fn cuda() -> Result<Device> {
    // Without a driver or a GPU, burn panics at the device's first use.
    let device = Device::cuda(0);
    let is_working = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| device.sync().is_ok())).unwrap_or(false);
    anyhow::ensure!(is_working, "CUDA does not start; it needs an NVIDIA GPU, its driver and the CUDA toolkit");
    Ok(device)
}

#[cfg(not(feature = "cuda"))]
fn cuda() -> Result<Device> {
    anyhow::bail!("this build has no CUDA; make one with `cargo build --release --features cuda`")
}
