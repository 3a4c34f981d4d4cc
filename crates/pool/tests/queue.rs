//! The queue by itself, on a real Redis server, with work that is only arithmetic.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use redis::{Commands, Connection};
use tapwright_pool::Likeness;
use tapwright_pool::queue::{
    self, Certificates, Dispatcher, Done, Files, Job, Outfit, Played, PrivateQueue, Queue, Shift, Terms, Work, checksum,
};

/// Adds the first byte of its file to a job's number.
#[derive(Default)]
struct Adder {
    load_time: Duration,
    loaded: Mutex<Vec<u8>>,
}

const UNLUCKY: u32 = 1313;
const FATAL: u32 = 6666;

impl Work for Adder {
    type Kit = u8;
    type Job = u32;

    fn phones(&self) -> usize {
        4
    }

    fn equip(&self, files: &Files, _: Option<&u8>) -> Result<u8, String> {
        thread::sleep(self.load_time);
        self.loaded.lock().unwrap().push(files["weights"][0]);
        Ok(files["weights"][0])
    }

    fn play(&self, kit: &u8, job: u32, _: &Shift) -> Result<Played, String> {
        assert_ne!(job, FATAL, "this panic is part of the test");
        if job == UNLUCKY { Err("no luck".to_owned()) } else { Played::new(&(job + u32::from(*kit))) }
    }
}

struct Bench {
    server: PrivateQueue,
    queue: Queue,
}

type Answers = Vec<Result<(u32, u64), String>>;

impl Bench {
    fn new() -> Self {
        let server = PrivateQueue::start(0, &[]).unwrap();
        Self { queue: Queue::connect(&server.address(), Certificates::default(), |_| {}).unwrap(), server }
    }

    fn redis(&self) -> Connection {
        redis::Client::open(self.server.address()).unwrap().get_connection().unwrap()
    }

    fn dispatcher(&self, max_staleness: u64) -> Dispatcher {
        let mut terms = Terms::new("sums", "sums");
        terms.max_staleness = max_staleness;
        Dispatcher::open(&self.queue, terms).unwrap()
    }

    fn with_worker<T>(&self, work: &Adder, test: impl FnOnce() -> T) -> T {
        struct Stopper<'a>(&'a AtomicBool);
        impl Drop for Stopper<'_> {
            fn drop(&mut self) {
                self.0.store(true, Ordering::Relaxed);
            }
        }
        let (stop, outfit) = (AtomicBool::new(false), Outfit::new(&["sums"], Likeness::simulated("test")));
        thread::scope(|scope| {
            scope.spawn(|| queue::serve(&self.queue, outfit, work, &stop).unwrap());
            let _even_after_a_panic = Stopper(&stop);
            test()
        })
    }
}

/// Of more than one part.
fn weights(addend: u8) -> Files {
    [("weights".to_owned(), vec![addend; 5 << 20].into()), ("same".to_owned(), vec![7; 1 << 20].into())].into()
}

/// Each sum, with its lag.
fn play(dispatcher: &mut Dispatcher, addend: u8, numbers: &[u32]) -> Answers {
    let job = |&number: &u32| {
        let mut job = Job::new(number, 1);
        job.may_lag = true;
        job
    };
    let mut answers = vec![None; numbers.len()];
    let on_done = |at: usize, done: Result<Done<u32>, String>| {
        assert_eq!(answers[at].replace(done.map(|done| (done.body, done.lag))), None, "a second answer");
    };
    dispatcher.play(&weights(addend), numbers.iter().map(job), |_| false, on_done).unwrap();
    answers.into_iter().map(Option::unwrap).collect()
}

fn figure(server: &mut Connection, name: &str) -> usize {
    redis::cmd("INFO").query::<redis::InfoDict>(server).unwrap().get(name).unwrap()
}

#[test]
fn weights_go_out_once_for_each_version_and_nothing_piles_up() {
    let (bench, adder, numbers) = (Bench::new(), Adder::default(), Vec::from_iter(0..600));
    let (mut dispatcher, mut server) = (bench.dispatcher(0), bench.redis());
    let memory = bench.with_worker(&adder, || {
        [1, 1, 2, 3, 3, 4].map(|addend| {
            let expected: Answers = numbers.iter().map(|number| Ok((number + u32::from(addend), 0))).collect();
            assert_eq!(play(&mut dispatcher, addend, &numbers), expected);
            assert_eq!(server.xlen("tapwright:orders"), Ok(0));
            let files: Vec<String> = server.keys("tapwright:file:*").unwrap();
            files.len()
        })
    });
    assert_eq!((memory, adder.loaded.into_inner().unwrap()), ([2; 6], vec![1, 2, 3, 4]));
    // Four times 5 MB and once 1 MB, and the rest is orders, which come in and go out.
    for way in ["total_net_input_bytes", "total_net_output_bytes"] {
        assert!((21 << 20..26 << 20).contains(&figure(&mut server, way)), "{way}");
    }
    drop(dispatcher);
    assert_eq!(server.keys("*"), Ok(vec!["tapwright:run".to_owned()]));
}

#[test]
fn older_weights_serve_while_new_ones_load_only_as_far_as_the_run_allows() {
    for (max_staleness, lags) in [(0, vec![0]), (1, vec![0, 1])] {
        let (bench, adder) = (Bench::new(), Adder { load_time: Duration::from_secs(1), ..Adder::default() });
        let mut dispatcher = bench.dispatcher(max_staleness);
        let answers = bench.with_worker(&adder, || [10, 20].map(|addend| play(&mut dispatcher, addend, &[0; 50])));
        let mut seen: Vec<_> = answers[1].iter().cloned().map(Result::unwrap).collect();
        seen.sort_by_key(|(_, lag)| *lag);
        seen.dedup();
        assert_eq!(seen, Vec::from_iter(lags.into_iter().map(|lag| (20 - 10 * lag as u32, lag))));
    }
}

#[test]
fn a_job_that_always_fails_is_given_up_and_the_rest_are_played() {
    let bench = Bench::new();
    let mut dispatcher = bench.dispatcher(0);
    let answers = bench.with_worker(&Adder::default(), || play(&mut dispatcher, 1, &[1, UNLUCKY, FATAL, 2]));
    assert_eq!([&answers[0], &answers[3]], [&Ok((2, 0)), &Ok((3, 0))]);
    assert!(answers[1].as_ref().unwrap_err().ends_with("no luck"));
    assert!(answers[2].as_ref().unwrap_err().contains("panicked"));
    let counts = dispatcher.counts();
    assert_eq!((counts.accepted, counts.reissued, counts.given_up), (2, 4, 2));
}

#[test]
fn damaged_weights_are_never_loaded_and_are_sent_again() {
    let (bench, adder) = (Bench::new(), Adder::default());
    let mut dispatcher = bench.dispatcher(0);
    play(&mut dispatcher, 5, &[]);
    let key = format!("tapwright:file:{}", checksum(&weights(5)["weights"]));
    let () = bench.redis().rpush(key, &[vec![9_u8; 4 << 20], vec![9; 1 << 20]]).unwrap();
    assert_eq!(bench.with_worker(&adder, || play(&mut dispatcher, 5, &[1])), [Ok((6, 0))]);
    assert_eq!((adder.loaded.into_inner().unwrap(), dispatcher.counts().reissued), (vec![5], 1));
}

#[test]
fn an_order_that_silences_worker_after_worker_is_set_aside() {
    let bench = Bench::new();
    let mut dispatcher = bench.dispatcher(0);
    let answers = thread::scope(|scope| {
        let playing = scope.spawn(|| play(&mut dispatcher, 1, &[1]));
        let mut server = bench.redis();
        while server.xlen("tapwright:orders") != Ok(1) {
            thread::sleep(Duration::from_millis(10));
        }
        let orders: redis::streams::StreamRangeReply = server.xrange_all("tapwright:orders").unwrap();
        // As five workers would leave it.
        let (taken, claimed) = (("GROUP", "workers", "gone", "STREAMS", "tapwright:orders", ">"), &orders.ids[0].id);
        redis::cmd("XREADGROUP").arg(taken).exec(&mut server).unwrap();
        let five_times = ("tapwright:orders", "workers", "gone", 0, claimed, "IDLE", 60_000, "RETRYCOUNT", 5);
        redis::cmd("XCLAIM").arg(five_times).exec(&mut server).unwrap();
        bench.with_worker(&Adder::default(), || playing.join().unwrap())
    });
    assert_eq!(answers, [Ok((2, 0))]);
    assert_eq!(bench.queue.status().unwrap().set_aside[0].reason, "5 workers took it, and fell silent");
}

#[test]
fn a_queue_has_one_run_at_a_time() {
    let bench = Bench::new();
    let first = bench.dispatcher(0);
    let second = Dispatcher::open(&bench.queue, Terms::new("other", "sums"));
    assert!(second.err().unwrap().to_string().contains("another run is using the queue"));
    let elsewhere = Queue::connect(&format!("{}/1", bench.server.address()), Certificates::default(), |_| {}).unwrap();
    Dispatcher::open(&elsewhere, Terms::new("other", "sums")).unwrap();
    drop(first);
    bench.dispatcher(0);
}
