//! Promises that a panic rejects.
//!
//! WebAssembly cannot unwind: a panic abandons the running future, and an ordinary promise would stay pending for ever.

use std::cell::RefCell;
use std::panic::{self, PanicHookInfo};

use js_sys::{Function, Promise};
use wasm_bindgen::prelude::*;

thread_local! {
    /// The `reject` of each promise that has not settled.
    static PENDING: RefCell<Vec<Function>> = RefCell::default();
    /// The first panic. Locks and the model may be left in any state, so nothing runs after it.
    static CRASH: RefCell<Option<JsValue>> = RefCell::default();
}

/// A promise of what `work` gives. It rejects with an `Error` if `work` fails or anything panics meanwhile.
pub fn promise(work: impl Future<Output = Result<JsValue, JsError>> + 'static) -> Promise {
    if let Some(crash) = CRASH.with_borrow(Clone::clone) {
        return Promise::reject(&crash);
    }
    panic::set_hook(Box::new(reject_pending));
    let mut work = Some(work);
    Promise::new(&mut |resolve, reject| {
        let work = work.take().expect("a promise calls its executor once");
        PENDING.with_borrow_mut(|pending| pending.push(reject.clone()));
        wasm_bindgen_futures::spawn_local(async move {
            match work.await {
                Ok(value) => settle(&resolve, &value),
                Err(error) => settle(&reject, &error.into()),
            }
            PENDING.with_borrow_mut(|pending| pending.retain(|other| *other != reject));
        });
    })
}

fn reject_pending(panic: &PanicHookInfo) {
    let error = JsValue::from(JsError::new(&format!("the model crashed and must be loaded afresh: {panic}")));
    PENDING.take().iter().for_each(|reject| settle(reject, &error));
    CRASH.set(Some(error));
}

fn settle(resolve_or_reject: &Function, value: &JsValue) {
    // Neither function of a promise ever throws.
    _ = resolve_or_reject.call1(&JsValue::UNDEFINED, value);
}
