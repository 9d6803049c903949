//! Where the Action's binary comes from: a release on a local server, the cache, or a build.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::PathBuf;

use assert_cmd::assert::OutputAssertExt;

use super::github::{Job, Repository};
use crate::support::Project;

const VERSION: &str = env!("CARGO_PKG_VERSION");
const TARGET: &str = "x86_64-unknown-linux-musl";
const BUILD: &str = "cargo install";

/// Serves the files of `folder` as those of our release, and returns the server's address.
fn serve(folder: PathBuf) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().map(Result::unwrap) {
            let lines = BufReader::new(&stream).lines().map(Result::unwrap);
            let request: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
            let path = request[0].split(' ').nth(1).unwrap();
            let name = path.strip_prefix(&format!("/o/mcp-qa/releases/download/v{VERSION}/"));
            let (status, body) = match name.and_then(|name| fs::read(folder.join(name)).ok()) {
                Some(body) => ("200 OK", body),
                None => ("404 Not Found", Vec::new()),
            };
            write!(stream, "HTTP/1.0 {status}\r\nContent-Length: {}\r\n\r\n", body.len()).unwrap();
            stream.write_all(&body).unwrap();
        }
    });
    address
}

/// Packs the job's tool `binary` as the release workflow would, and points the job at that release.
fn release(job: &mut Job, binary: &str) -> Project {
    let release = Project::new();
    let pack = concat!(env!("CARGO_MANIFEST_DIR"), "/action/pack.sh");
    let binary = job.machine.path("tools").join(binary);
    release.program(pack, &format!("archive v{VERSION} {TARGET}")).arg(binary).assert().success();
    release.program(pack, "checksums").assert().success();
    let server = serve(release.path("dist"));
    job.project.set(&format!("GITHUB_SERVER_URL={server} no_proxy=127.0.0.1"));
    job.values.insert("github.action_ref".into(), format!("v{VERSION}"));
    release
}

#[test]
fn a_release_is_downloaded_and_nothing_is_built() {
    let repository = Repository::default();
    let mut job = repository.job("main");
    let release = release(&mut job, "built-mcp-qa");
    assert!(!job.run_tests("P", &[]).is("pass").log.contains(BUILD));
    // A second use in the job has it already.
    drop(release);
    assert!(!job.run_tests("F", &[]).is("fail").log.contains(BUILD));
}

#[test]
fn a_download_without_its_checksum_is_never_run() {
    let archive = format!("mcp-qa-v{VERSION}-{TARGET}.tar.gz");
    for sums in [format!("{}  {archive}\n", "0".repeat(64)), String::new()] {
        let repository = Repository::default();
        let mut job = repository.job("main");
        job.tool("swapped", "echo it ran > \"$RUNNER_TEMP/../ran\"");
        let release = release(&mut job, "swapped");
        release.write("dist/SHA256SUMS", sums);
        job.run_tests("P", &[]).is("error").says("does not have the checksum");
        assert!(!job.machine.path("ran").exists());
    }
}

#[test]
fn a_release_that_is_missing_or_does_not_run_is_built() {
    for (is_missing, warning) in [(true, "could not be downloaded"), (false, "does not run here")] {
        let repository = Repository::default();
        let mut job = repository.job("main");
        job.tool("foreign", "exit 126");
        let release = release(&mut job, "foreign");
        if is_missing {
            fs::remove_dir_all(release.path("dist")).unwrap();
        }
        job.run_tests("P", &[]).is("pass").says(warning).says(BUILD);
    }
}

#[test]
fn a_build_takes_its_own_rust_and_is_cached_for_systems_like_its_own() {
    let repository = Repository::default();
    let log = |c_library: &str| {
        let mut job = repository.job("main");
        job.project.set("RUSTFLAGS=-Cinstrument-coverage ImageOS=");
        job.tool("ldd", &format!("echo {c_library}"));
        job.run_tests("P", &[]).is("pass").log.clone()
    };
    let rust = env!("CARGO_PKG_RUST_VERSION");
    let wanted =
        format!("rustup toolchain install {rust}\nrustup run {rust} cargo\n{BUILD} with flags ''");
    assert!(log("glibc 2.39").contains(&wanted));
    assert!(log("musl").contains(BUILD));
    assert!(!log("glibc 2.39").contains(BUILD));
}

#[test]
fn without_a_toolchain_of_its_own_it_tries_the_jobs_and_a_failed_build_fails_the_step() {
    let repository = Repository::default();
    let job = repository.job("main");
    job.tool("rustup", "exit 1");
    job.tool("cargo", "exit 101");
    job.run_tests("P", &[]).is("error").says("the job's own Rust");
}

#[test]
fn cargo_binstall_looks_where_the_release_has_the_binary() {
    let manifest: toml::Table = toml::from_str(include_str!("../../../Cargo.toml")).unwrap();
    let filled_in = |key: &str| {
        let template = manifest["package"]["metadata"]["binstall"][key].as_str().unwrap();
        let names = [("name", "mcp-qa"), ("bin", "mcp-qa"), ("version", VERSION)];
        let others = [("target", TARGET), ("binary-ext", ""), ("repo", "")];
        names.iter().chain(&others).fold(template.to_owned(), |text, (name, value)| {
            text.replace(&format!("{{ {name} }}"), value)
        })
    };
    let repository = Repository::default();
    let release = release(&mut repository.job("main"), "built-mcp-qa");
    let archive = filled_in("pkg-url").replace(&format!("/releases/download/v{VERSION}"), "dist");
    release.program("tar", &format!("-tzf {archive} {}", filled_in("bin-dir"))).assert().success();
}
