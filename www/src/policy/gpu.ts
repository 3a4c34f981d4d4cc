// Notices, inside the worker, that the GPU's device is lost: to a driver's reset, to sleep, or to a lack of memory.
// A bundle would only hang or crash, without saying why.

/** How long after a bundle's failure the browser may take to report the loss behind it, in milliseconds. */
const grace = 500;

let hasDevice = false;

const lost = new Promise<GPUDeviceLostInfo>((resolve) => {
  if (!("gpu" in navigator)) return;
  // A bundle asks for its device itself, and does not hand it out.
  // eslint-disable-next-line @typescript-eslint/unbound-method -- it is called on an adapter below
  const { requestDevice } = GPUAdapter.prototype;
  GPUAdapter.prototype.requestDevice = async function (descriptor) {
    const device = await requestDevice.call(this, descriptor);
    hasDevice = true;
    void device.lost.then(resolve);
    return device;
  };
});

/** What `work` gives, unless the device is lost first. */
export function whileDeviceLasts<T>(work: Promise<T>): Promise<T> {
  const loss = lost.then(({ message }) => {
    throw new Error(`The GPU device was lost${message ? ` (${message.replace(/\.\s*$/, "")})` : ""}.`);
  });
  const outcome = work.catch(async (error: unknown) => {
    if (hasDevice) await new Promise((resolve) => setTimeout(resolve, grace));
    throw error;
  });
  return Promise.race([loss, outcome]);
}
