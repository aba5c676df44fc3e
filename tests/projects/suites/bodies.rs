//! Bodies that fail, or misbehave, in each of the ways that the runner must cope with.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, ExitCode};
use std::sync::Mutex;
use std::time::Duration;

use pairwise::{Case, pairwise_test, skip};

fn notes() -> PathBuf {
    PathBuf::from(std::env::var_os("NOTES").unwrap()).join("notes")
}

/// Tells the test that started us of a run, in whichever process it is.
fn note(line: impl std::fmt::Display) {
    let mut file = std::fs::File::options().create(true).append(true).open(notes()).unwrap();
    file.write_all(format!("{line}\n").as_bytes()).unwrap();
}

fn is_extra(case: &Case) -> bool {
    case.name().starts_with("extra_")
}

/// Defines a suite of 27 rows whose body notes each run.
macro_rules! suite {
    ($(#[$($attribute:tt)*])* $name:ident($case:ident, $a:ident, $b:ident, $c:ident) $(-> $returned:ty)? { $($body:tt)* }) => {
        $(#[$($attribute)*])*
        // The whole plan, so that no new generator changes which cases fail.
        #[include($a = 0, $b = 0, $c = 0)]
        #[include($a = 0, $b = 1, $c = 1)]
        #[include($a = 0, $b = 2, $c = 2)]
        #[include($a = 1, $b = 0, $c = 1)]
        #[include($a = 1, $b = 1, $c = 2)]
        #[include($a = 1, $b = 2, $c = 0)]
        #[include($a = 2, $b = 0, $c = 2)]
        #[include($a = 2, $b = 1, $c = 0)]
        #[include($a = 2, $b = 2, $c = 1)]
        #[allow(unused_variables)]
        fn $name(
            #[context] $case: Case,
            #[range(0..3)] $a: u8,
            #[range(0..3)] $b: u8,
            #[range(0..3)] $c: u8,
        ) $(-> $returned)? {
            note(&$case);
            $($body)*
        }
    };
}

suite!(#[pairwise_test] passing(case, a, b, c) {
    note(format_args!("process {}", std::process::id()));
});

suite!(#[pairwise_test] pair(case, a, b, c) {
    assert!(!(a == 1 && c == 2));
});

suite!(#[pairwise_test] single(case, a, b, c) {
    assert_ne!(b, 1);
});

suite!(#[pairwise_test(diagnose = false)] undiagnosed(case, a, b, c) {
    assert_ne!(b, 1);
});

suite!(#[pairwise_test] #[ignore] ignored(case, a, b, c) {
    assert_ne!(b, 1);
});

suite!(#[pairwise_test] r#match(case, a, b, c) {
    assert_ne!(b, 1);
});

suite!(#[pairwise_test] returns_err(case, a, b, c) -> Result<(), String> {
    if a == 2 && b == 0 { Err(format!("no route for {c}")) } else { Ok(()) }
});

suite!(#[pairwise_test] returns_code(case, a, b, c) -> ExitCode {
    ExitCode::from(u8::from(c == 0))
});

suite!(#[pairwise_test] #[should_panic(expected = "overflow")] must_panic(case, a, b, c) {
    match a {
        0 => panic!("an overflow"),
        1 => panic!("something else"),
        _ => {}
    }
});

suite!(#[pairwise_test] always(case, a, b, c) {
    panic!("nothing works");
});

suite!(#[pairwise_test] at_random(case, a, b, c) {
    let mut hasher = DefaultHasher::new();
    std::fs::read_to_string(notes()).unwrap().lines().count().hash(&mut hasher);
    assert!(hasher.finish() % 5 > 1);
});

suite!(#[pairwise_test] poisons(case, a, b, c) {
    static LOCK: Mutex<()> = Mutex::new(());
    let _held = LOCK.lock().unwrap();
    assert_ne!(a, 1);
});

suite!(#[pairwise_test] after_others(case, a, b, c) {
    static RUNS: Mutex<u32> = Mutex::new(0);
    let runs = {
        let mut runs = RUNS.lock().unwrap();
        *runs += 1;
        *runs
    };
    assert_ne!(runs, 4);
});

#[allow(unconditional_recursion)]
fn overflow(depth: u64) -> u64 {
    std::hint::black_box([depth; 512])[0] + overflow(depth + 1)
}

suite!(#[pairwise_test] hostile(case, a, b, c) {
    let everywhere = std::env::var_os("EVERYWHERE").is_some();
    if is_extra(&case) && (everywhere || (a, b, c) == (0, 1, 0)) {
        match &*std::env::var("MISCHIEF").unwrap() {
            "abort" => std::process::abort(),
            "overflow" => drop(overflow(0)),
            "exit" => std::process::exit(0),
            _ => {
                note(format_args!("process {}", std::process::id()));
                std::thread::sleep(Duration::from_secs(600));
            }
        }
    }
    assert_ne!(b, 1);
});

suite!(#[pairwise_test] starts_a_server(case, a, b, c) {
    if is_extra(&case) {
        #[allow(clippy::zombie_processes)]
        let server = Command::new("sleep").arg("600").spawn().unwrap();
        note(format_args!("process {}", server.id()));
    }
    assert_ne!(b, 1);
});

suite!(#[pairwise_test] changes_its_surroundings(case, a, b, c) {
    if std::env::var_os("PAIRWISE_EXTRA_RUN").is_some() {
        assert!(std::env::var_os("CHANGED").is_none() && std::path::Path::new("Cargo.toml").exists());
    } else {
        // SAFETY: the test that runs this suite gives it one thread.
        unsafe { std::env::set_var("CHANGED", "1") };
        std::env::set_current_dir(notes().parent().unwrap()).unwrap();
    }
    assert_ne!(b, 1);
});

suite!(#[pairwise_test] deletes_itself(case, a, b, c) {
    let _ = std::fs::remove_file(notes().with_file_name("copy"));
    assert_ne!(b, 1);
});

suite!(#[pairwise_test] snapshots(case, a, b, c) {
    let name = if std::env::var_os("SHARED").is_some() { "shared" } else { case.name() };
    let broken = std::env::var_os("BROKEN").is_some() && b == 1;
    insta::with_settings!({ snapshot_path => std::env::var("FOLDER").unwrap(), prepend_module_to_snapshot => false }, {
        insta::assert_snapshot!(name, if broken { format!("broken {a} {c}") } else { "fine".into() });
    });
});

#[pairwise_test]
#[known_failure(b == 1, expected = "too slow")]
fn known(_a: bool, #[range(0..3)] b: u8, _c: bool) {
    assert_ne!(b, 1, "{} too slow", "far ".repeat(1000));
}

#[pairwise_test]
#[known_failure(b == 1, expected = "too slow")]
fn another_message(_a: bool, #[range(0..3)] b: u8) {
    assert!(b != 1, "data lost");
}

#[pairwise_test]
#[known_failure(b == 1)]
fn mended(_a: bool, #[range(0..3)] b: u8) {
    assert!(b < 3);
}

#[pairwise_test]
#[known_failure(b == 1)]
fn second_bug(_a: bool, #[range(0..3)] b: u8, #[range(0..3)] c: u8) {
    assert!(b != 1 && c != 2);
}

suite!(#[pairwise_test] never_runs(case, a, b, c) {
    skip!("no device");
});

#[pairwise_test]
#[include(disk = "nvme", cached = true)]
#[include(disk = "nvme", cached = false)]
#[include(disk = "tape", cached = true)]
#[include(disk = "tape", cached = false)]
fn skipping(#[values("nvme", "tape")] disk: &str, cached: bool) -> Result<(), String> {
    if disk == "tape" {
        skip!("no {disk} drive");
    }
    assert!(cached || !disk.is_empty());
    Ok(())
}

mod then_exit {
    #[pairwise::pairwise_test]
    fn first(a: bool, _b: bool) {
        assert!(a);
    }

    #[test]
    fn last() {
        std::process::exit(7);
    }
}

struct Unprintable;

impl std::fmt::Debug for Unprintable {
    fn fmt(&self, _: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        todo!()
    }
}

#[pairwise_test]
fn unprintable(#[values(Unprintable, { Unprintable })] _value: Unprintable, a: bool) {
    note(a);
}

const LIMIT: usize = 4096;

// The includes are the whole plan, so that no new generator changes this output.
#[pairwise_test]
#[include(size = LIMIT, text = "a".repeat(500), fast = true)]
#[include(size = LIMIT, text = String::new(), fast = false)]
#[include(size = 0, text = "a".repeat(500), fast = false)]
#[include(size = 0, text = String::new(), fast = true)]
fn described(
    #[values(0, /** one page */ LIMIT)] size: usize,
    #[values(String::new(), "a".repeat(500))] text: String,
    fast: bool,
) {
    assert!(size == 0 || text.is_empty(), "\u{1b}[31mtoo long, {fast}\ncause: not this");
}

#[pairwise_test]
#[require(!tls || port == 443)]
fn tied(tls: bool, #[values(80, 443, 8080)] port: u16, #[range(0..3)] retries: u8, gzip: bool) {
    assert!(!tls, "{port} {retries} {gzip}");
}

#[pairwise_test]
#[require(!all || parts == [true, true, true, true, true, true, true, true, true, true])]
fn many_ties(all: bool, parts: [bool; 10], gzip: bool) {
    assert!(!all, "{parts:?} {gzip}");
}

#[pairwise_test]
#[allow(unused_variables)]
fn wide(a: bool, b: bool, c: bool, d: bool, e: bool, f: bool, g: bool, h: bool, i: bool, j: bool) {
    assert!(!(c && h));
}
