//! `quarantine add`, `remove` and `list`.

use jiff::ToSpan;

use crate::support::{Project, each};

#[test]
fn an_entry_is_added_renewed_and_removed_and_the_rest_stays() {
    let (project, mine) =
        (Project::new(), "\u{feff}# Ask first.\r\n[gate]\r\nmin_tests = 1 # for now\r\n");
    project.write("mcp-qa.toml", mine).report("r.xml", "F");
    let in_30_days = || {
        (jiff::tz::Offset::UTC.to_datetime(jiff::Timestamp::now()).date() + 30.days()).to_string()
    };
    let (earliest, added) =
        (in_30_days(), project.json("quarantine add m::t0 --reason slow --owner me"));
    assert!([earliest, in_30_days()].iter().any(|day| added["quarantine"][0]["expires"] == *day));
    assert_eq!(project.gate("r.xml"), "pass");

    assert_eq!(
        project.json("quarantine add m::t0 --reason hangs --expires never")["change"],
        "renewed"
    );
    let entry =
        "\r\n[[quarantine]]\r\ntest = \"m::t0\"\r\nreason = \"hangs\"\r\nowner = \"me\"\r\n";
    assert_eq!(project.read("mcp-qa.toml"), format!("{mine}{entry}"));
    assert_eq!(each(&project.json("quarantine list")["quarantine"], "status"), [""]);
    assert_eq!(each(&project.json("quarantine list r.xml")["quarantine"], "status"), ["active"]);

    project.refuses("quarantine remove m::t", "Spell it as `mcp-qa quarantine list` does: m::t0");
    project.run("quarantine remove m::t0").success();
    assert_eq!(project.read("mcp-qa.toml"), mine);
    assert_eq!(project.gate("r.xml"), "fail max_failures");
}

#[test]
fn renewing_a_narrowed_entry_does_not_widen_it() {
    let project = Project::new();
    project.run("quarantine add m::t0 --file a.py --reason first").success();
    project.run("quarantine add m::t0 --reason second").success();
    let listed = &project.json("quarantine list")["quarantine"];
    assert_eq!((each(listed, "file"), each(listed, "reason")), (vec!["a.py"], vec!["second"]));
    project.run("quarantine add m::t0 --file b.py --reason third").success();
    project.refuses("quarantine add m::t0 --reason fourth", "has 2 narrowed entries");
    project.run("quarantine add m::* --reason all").success();
    let said = project.stdout("quarantine remove m::t0 --file b.py");
    assert!(
        said.contains("m::t0 (file b.py)") && said.contains("still matches it: m::*"),
        "{said}"
    );
}

#[test]
fn a_config_that_cannot_be_edited_is_left_as_it_is() {
    let project = Project::new();
    for (bytes, cause) in [
        (&b"[gate]\nmin_test = 1\n"[..], "mcp-qa.toml: line 2"),
        (b"# caf\xe9\n", "UTF-8"),
        (b"quarantine = [{ test = 'a', reason = 'r' }]", "not made of tables"),
    ] {
        project.write("mcp-qa.toml", bytes).refuses("quarantine add a --reason r", cause);
        assert_eq!(std::fs::read(project.path("mcp-qa.toml")).unwrap(), bytes);
    }
    project.refuses("quarantine add a --reason r --expires soon", "or never");
}

#[cfg(unix)]
#[test]
fn edits_at_once_all_reach_the_file_behind_a_link() {
    let project = Project::new();
    project.write("shared.toml", "");
    std::os::unix::fs::symlink("shared.toml", project.path("mcp-qa.toml")).unwrap();
    std::thread::scope(|threads| {
        for test in 0..8 {
            let project = &project;
            threads.spawn(move || project.stdout(&format!("quarantine add t{test} --reason r")));
        }
    });
    assert_eq!(project.read("shared.toml").matches("[[quarantine]]").count(), 8);
}

#[cfg(unix)]
#[test]
fn the_next_edit_removes_what_a_killed_one_left() {
    let project = Project::new();
    project.write("team/qa.toml", "# Ours.\n").write("team/.mcp-qa-backup", "mine");
    let add = "quarantine add a --reason slow --config team/qa.toml";
    // The system kills it at the first byte that it writes.
    let script = format!("ulimit -c 0; ulimit -f 0; exec \"$0\" {add}");
    let mut shell = project.program("sh", "-c");
    let killed = shell.args([&script, env!("CARGO_BIN_EXE_mcp-qa")]).output().unwrap();
    assert_eq!((killed.status.code(), project.files_in("team").len()), (None, 3));
    assert_eq!(project.read("team/qa.toml"), "# Ours.\n");
    project.run(add).success();
    assert_eq!(project.files_in("team").len(), 2);
}
