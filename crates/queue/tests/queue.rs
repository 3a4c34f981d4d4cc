//! The queue by itself, on a real Redis server, with work that is only arithmetic.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use redis::{Commands, Connection};
use tapwright_pool::DeviceFingerprint;
use tapwright_queue::{
    Capabilities, Certificates, DispatchConfig, Dispatcher, Files, Job, JobHandler, JobOutput, JobResult, LocalRedis,
    Queue, Reservation, checksum, run_worker,
};

/// Adds the first byte of its file to a job's number.
#[derive(Default)]
struct Adder {
    /// How many jobs the worker has taken.
    taken: AtomicUsize,
    /// A load ends only once it has taken so many.
    loads_until: AtomicUsize,
    loaded: Mutex<Vec<u8>>,
}

const UNLUCKY: u32 = 1313;
const FATAL: u32 = 6666;

impl JobHandler for Adder {
    type Policy = u8;
    type Job = u32;

    fn phones(&self) -> usize {
        4
    }

    fn slots(&self, episodes: usize) -> usize {
        self.taken.fetch_add(1, Ordering::Relaxed);
        episodes
    }

    fn load(&self, files: &Files, _: Option<&u8>) -> Result<u8, String> {
        wait_until(|| self.taken.load(Ordering::Relaxed) >= self.loads_until.load(Ordering::Relaxed));
        self.loaded.lock().unwrap().push(files["weights"][0]);
        Ok(files["weights"][0])
    }

    fn run(&self, policy: &u8, job: u32, _: &Reservation) -> Result<JobOutput, String> {
        assert_ne!(job, FATAL, "this panic is part of the test");
        if job == UNLUCKY { Err("no luck".to_owned()) } else { JobOutput::new(&(job + u32::from(*policy))) }
    }
}

struct Fixture {
    server: LocalRedis,
    queue: Queue,
}

type Results = Vec<Result<(u32, u64), String>>;

impl Fixture {
    fn new() -> Self {
        let server = LocalRedis::start(0, &[]).unwrap();
        Self { queue: Queue::connect(&server.address(), Certificates::default(), |_| {}).unwrap(), server }
    }

    fn redis(&self) -> Connection {
        redis::Client::open(self.server.address()).unwrap().get_connection().unwrap()
    }

    fn dispatcher(&self, max_staleness: u64) -> Dispatcher {
        let mut config = DispatchConfig::new("sums", "sums");
        config.max_staleness = max_staleness;
        Dispatcher::open(&self.queue, config).unwrap()
    }

    fn with_worker<T>(&self, handler: &Adder, test: impl FnOnce() -> T) -> T {
        struct Stopper<'a>(&'a AtomicBool);
        impl Drop for Stopper<'_> {
            fn drop(&mut self) {
                self.0.store(true, Ordering::Relaxed);
            }
        }
        let (stop, capabilities) =
            (AtomicBool::new(false), Capabilities::new(&["sums"], DeviceFingerprint::simulated("test")));
        thread::scope(|scope| {
            scope.spawn(|| run_worker(&self.queue, capabilities, handler, &stop).unwrap());
            let _even_after_a_panic = Stopper(&stop);
            test()
        })
    }
}

#[track_caller]
fn wait_until(mut condition: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !condition() {
        assert!(Instant::now() < deadline, "it never came true");
        thread::sleep(Duration::from_millis(10));
    }
}

/// Of more than one part.
fn weights(addend: u8) -> Files {
    [("weights".to_owned(), vec![addend; 5 << 20].into()), ("same".to_owned(), vec![7; 1 << 20].into())].into()
}

/// Each sum, with its staleness.
fn dispatch(dispatcher: &mut Dispatcher, addend: u8, numbers: &[u32]) -> Results {
    let job = |&number: &u32| {
        let mut job = Job::new(number, 1);
        job.allows_stale = true;
        job
    };
    let mut results = vec![None; numbers.len()];
    let on_result = |at: usize, done: Result<JobResult<u32>, String>| {
        assert_eq!(results[at].replace(done.map(|done| (done.body, done.staleness))), None, "a second answer");
    };
    dispatcher.dispatch(&weights(addend), numbers.iter().map(job), |_| false, on_result).unwrap();
    results.into_iter().map(Option::unwrap).collect()
}

fn redis_info(server: &mut Connection, name: &str) -> usize {
    redis::cmd("INFO").query::<redis::InfoDict>(server).unwrap().get(name).unwrap()
}

#[test]
fn weights_go_out_once_for_each_version_and_nothing_piles_up() {
    let (fixture, adder, numbers) = (Fixture::new(), Adder::default(), Vec::from_iter(0..600));
    let (mut dispatcher, mut server) = (fixture.dispatcher(0), fixture.redis());
    let memory = fixture.with_worker(&adder, || {
        [1, 1, 2, 3, 3, 4].map(|addend| {
            let expected: Results = numbers.iter().map(|number| Ok((number + u32::from(addend), 0))).collect();
            assert_eq!(dispatch(&mut dispatcher, addend, &numbers), expected);
            assert_eq!(server.xlen("tapwright:orders"), Ok(0));
            let files: Vec<String> = server.keys("tapwright:file:*").unwrap();
            files.len()
        })
    });
    assert_eq!((memory, adder.loaded.into_inner().unwrap()), ([2; 6], vec![1, 2, 3, 4]));
    // Four times 5 MB and once 1 MB, and the rest is jobs, which come in and go out.
    for way in ["total_net_input_bytes", "total_net_output_bytes"] {
        assert!((21 << 20..26 << 20).contains(&redis_info(&mut server, way)), "{way}");
    }
    drop(dispatcher);
    assert_eq!(server.keys("*"), Ok(vec!["tapwright:run".to_owned()]));
}

#[test]
fn older_weights_serve_while_new_ones_load_only_as_far_as_the_run_allows() {
    // The worker has four slots, so it takes a fifth job during the load only if one has run on the older weights.
    for (max_staleness, jobs_during_load, stalenesses) in [(0, 4, vec![0]), (1, 5, vec![0, 1])] {
        let (fixture, adder) = (Fixture::new(), Adder::default());
        let mut dispatcher = fixture.dispatcher(max_staleness);
        let results = fixture.with_worker(&adder, || {
            dispatch(&mut dispatcher, 10, &[0; 50]);
            adder.loads_until.store(adder.taken.load(Ordering::Relaxed) + jobs_during_load, Ordering::Relaxed);
            dispatch(&mut dispatcher, 20, &[0; 50])
        });
        let mut seen: Vec<_> = results.into_iter().map(Result::unwrap).collect();
        seen.sort_by_key(|(_, staleness)| *staleness);
        seen.dedup();
        assert_eq!(
            seen,
            Vec::from_iter(stalenesses.into_iter().map(|staleness| (20 - 10 * staleness as u32, staleness)))
        );
    }
}

#[test]
fn a_job_that_always_fails_is_given_up_and_the_rest_are_played() {
    let fixture = Fixture::new();
    let mut dispatcher = fixture.dispatcher(0);
    let results = fixture.with_worker(&Adder::default(), || dispatch(&mut dispatcher, 1, &[1, UNLUCKY, FATAL, 2]));
    assert_eq!([&results[0], &results[3]], [&Ok((2, 0)), &Ok((3, 0))]);
    assert!(results[1].as_ref().unwrap_err().ends_with("no luck"));
    assert!(results[2].as_ref().unwrap_err().contains("panicked"));
    let stats = dispatcher.stats();
    assert_eq!((stats.accepted, stats.reissued, stats.given_up), (2, 4, 2));
}

#[test]
fn damaged_weights_are_never_loaded_and_are_sent_again() {
    let (fixture, adder) = (Fixture::new(), Adder::default());
    let mut dispatcher = fixture.dispatcher(0);
    dispatch(&mut dispatcher, 5, &[]);
    let key = format!("tapwright:file:{}", checksum(&weights(5)["weights"]));
    let () = fixture.redis().rpush(key, &[vec![9_u8; 4 << 20], vec![9; 1 << 20]]).unwrap();
    assert_eq!(fixture.with_worker(&adder, || dispatch(&mut dispatcher, 5, &[1])), [Ok((6, 0))]);
    assert_eq!((adder.loaded.into_inner().unwrap(), dispatcher.stats().reissued), (vec![5], 1));
}

#[test]
fn a_job_that_silences_worker_after_worker_is_dead_lettered() {
    let fixture = Fixture::new();
    let mut dispatcher = fixture.dispatcher(0);
    let results = thread::scope(|scope| {
        let playing = scope.spawn(|| dispatch(&mut dispatcher, 1, &[1]));
        let mut server = fixture.redis();
        wait_until(|| server.xlen("tapwright:orders") == Ok(1));
        let orders: redis::streams::StreamRangeReply = server.xrange_all("tapwright:orders").unwrap();
        // As five workers would leave it.
        let (taken, claimed) = (("GROUP", "workers", "gone", "STREAMS", "tapwright:orders", ">"), &orders.ids[0].id);
        redis::cmd("XREADGROUP").arg(taken).exec(&mut server).unwrap();
        let five_times = ("tapwright:orders", "workers", "gone", 0, claimed, "IDLE", 60_000, "RETRYCOUNT", 5);
        redis::cmd("XCLAIM").arg(five_times).exec(&mut server).unwrap();
        fixture.with_worker(&Adder::default(), || playing.join().unwrap())
    });
    assert_eq!(results, [Ok((2, 0))]);
    assert_eq!(fixture.queue.status().unwrap().dead_letters[0].reason, "5 workers took it, and fell silent");
}

#[test]
fn a_queue_has_one_run_at_a_time() {
    let fixture = Fixture::new();
    let first = fixture.dispatcher(0);
    let second = Dispatcher::open(&fixture.queue, DispatchConfig::new("other", "sums"));
    assert!(second.err().unwrap().to_string().contains("another run is using the queue"));
    let elsewhere =
        Queue::connect(&format!("{}/1", fixture.server.address()), Certificates::default(), |_| {}).unwrap();
    Dispatcher::open(&elsewhere, DispatchConfig::new("other", "sums")).unwrap();
    drop(first);
    fixture.dispatcher(0);
}
