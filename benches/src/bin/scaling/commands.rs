//! The subcommands that run other programs, beside a shell that runs the same ones.

use std::process::Command;

use pairwise_benches::measured;
use rand::RngExt;

use crate::bench::{Bench, CARGO, print};

pub(crate) fn features(bench: &Bench) {
    for count in [15, 150, 1500] {
        // As in web-sys, a feature may imply an earlier one.
        let mut random = bench.random();
        let feature = |at: usize| match at > 0 && random.random_bool(0.4) {
            true => format!("f{at} = [\"f{}\"]\n", random.random_range(0..at.min(count / 5))),
            false => format!("f{at} = []\n"),
        };
        let features: String = (0..count).map(feature).collect();
        let package = "[package]\nname = \"wide\"\nedition = \"2024\"\n[workspace]\n";
        bench.write("wide/Cargo.toml", &format!("{package}[features]\n{features}"));
        bench.write("wide/src/lib.rs", "");
        let in_package = |mut command: Command| {
            command.current_dir(bench.path("wide")).env("CARGO_INCREMENTAL", "0");
            command
        };
        let mut metadata = in_package(bench.program(CARGO));
        let metadata = bench.time(metadata.args(["metadata", "--format-version=1"]), "wide");
        // The triples of 1,500 features are more than a plan may cover.
        let strength = if count > 1000 { 2 } else { 3 };
        let mut list =
            in_package(bench.pairwise(&format!("features --list --strength {strength}")));
        print(
            &format!("features --list, {count} at strength {strength}"),
            bench.time(&mut list, "cargo check"),
            Some(("cargo metadata", metadata)),
        );
        if count > 1000 {
            continue;
        }
        // After the first run all the builds are fresh, so cargo's share is at its least.
        let script = String::from_utf8(measured(&mut list).0.stdout).expect("text");
        bench.write("wide/builds.sh", &script.replace("cargo", CARGO));
        let mut shell = in_package(bench.program("sh"));
        shell.arg("builds.sh").output().expect("a shell");
        print(
            &format!("features, {count} in {} fresh builds", script.lines().count()),
            bench.time(&mut in_package(bench.pairwise("features")), "passed"),
            Some(("a shell script", bench.time(&mut shell, "Finished"))),
        );
    }
}

pub(crate) fn run(bench: &Bench) {
    for (rows, program) in [(100, "echo"), (1000, "echo"), (100, "sleep 0.02")] {
        let values = |count| (0..count).map(|at| format!("0.0000{at:03}")).collect::<Vec<_>>();
        let model = format!("a: {}\nb: {}\n", values(rows / 10).join(","), values(10).join(","));
        bench.write("model.txt", &model);
        bench.write("rows.txt", &"0.0 0.0\n".repeat(rows));
        for jobs in [1, 2] {
            let words = format!("run model.txt --jobs {jobs} -- {program} {{a}} {{b}}");
            let script = format!("xargs -n 2 -P {jobs} {program} < rows.txt && echo done");
            print(
                &format!("run, {rows} rows of {program}, {jobs} at once"),
                bench.time(&mut bench.pairwise(&words), &format!("{rows} cases passed")),
                Some(("xargs", bench.time(bench.program("sh").args(["-c", &script]), "done"))),
            );
        }
    }
}
