//! From the Action's inputs to a command, and from that to its outputs and artifacts.

use super::github::Repository;

#[test]
fn it_runs_reruns_gates_records_and_uploads() {
    let repository = Repository::default();
    repository.job("main").run_tests("PF PP", &[]).is("fail");
    let job = repository.job("main");
    assert_eq!(job.run_tests("PF PF PP", &[("reruns", "2")]).is("pass").outputs["retried"], "1");
    let names = ["mcp-qa-history-ci-test-Linux", "mcp-qa-report-ci-test-Linux-1"];
    assert_eq!(job.artifacts(), names);
    assert_eq!(job.download(names[0]).json("flaky got")["tests"][0]["history"], "FR");
    assert!(job.download(names[1]).read("got/report.html").contains("m::t1"));
    assert!(job.machine.read("path").ends_with("/mcp-qa/bin\n"));
}

#[test]
fn only_the_default_branch_uploads_its_history_and_uploads_can_be_switched_off() {
    let repository = Repository::default();
    for branch in ["topic", "topic>main", "main>main"] {
        let job = repository.job(branch);
        job.run_tests("F", &[]).is("fail");
        assert_eq!(job.artifacts(), ["mcp-qa-report-ci-test-Linux-1"], "{branch}");
    }
    let job = repository.job("main");
    job.run_tests("P", &[("artifacts", "false")]).is("pass");
    assert!(job.artifacts().is_empty());
}

#[test]
fn the_command_is_expanded_as_a_shell_would() {
    let repository = Repository::default();
    let mut job = repository.job("main");
    job.project.set("root=me").write("a.py", "").write("b.py", "");
    job.tool("show", r#"printf '<%s>' "$MODE" "$@" "$INPUT_RUN"; tests"#);
    let command = "\nMODE=fast show -k 'not slow; a|b' \\\r\n *.py $root $UNSET $(echo x) # all\n";
    let ended = job.plan("P").uses(&[("run", command), ("path", "r.xml")]);
    ended.is("pass").says("<fast><-k><not slow; a|b><a.py><b.py><me><x><>");
}

#[test]
fn the_command_may_be_any_line_and_nothing_in_it_replaces_the_gates_exit_code() {
    let repository = Repository::default();
    for rest in [" || true", " | tee log", "; true", "\ntrue", " && true", " &", " > log"] {
        for (plan, decision) in [("F", "fail"), ("P", "pass")] {
            let (job, command) = (repository.job("main"), format!("cd . && tests{rest}"));
            job.plan(plan).uses(&[("run", &command), ("path", "r.xml")]).is(decision);
        }
    }
    for line in ["false\ntrue", "false | cat", "true '", "! true"] {
        repository.job("main").uses(&[("run", line)]).is("fail");
    }
}

#[test]
fn try_new_is_passed_to_run_only_if_it_is_given() {
    for (times, wanted) in [("5", "<run><--reruns=0><--try-new=5><--o"), ("", "<--reruns=0><--o")] {
        let repository = Repository::default();
        let job = repository.job("main");
        job.tool("built-mcp-qa", r#"printf '<%s>' "$@""#);
        job.uses(&[("run", "true"), ("try-new", times)]).says(wanted);
    }
}

#[test]
fn inputs_that_do_not_fit_together_are_an_error() {
    let repository = Repository::default();
    let path = ("path", "r.xml");
    for (inputs, message) in [
        (&[][..], "nothing to judge"),
        (&[path, ("run", " \n")], "run input is empty"),
        (&[path, ("exit-code", "")], "exit-code input is empty"),
        (&[path, ("reruns", "2")], "needs run"),
        (&[path, ("confirm", "always")], "needs run"),
        (&[path, ("try-new", "5")], "needs run"),
        (&[("run", "true"), ("confirm", "sometimes")], "sometimes"),
        (&[path, ("run", "true"), ("exit-code", "1")], "have already run"),
        (&[path, ("run", "true"), ("rerun", "r.xml")], "have already run"),
        (&[path, ("working-directory", "gone")], "names no folder"),
        (&[path, ("args", "--no-such-flag")], "--no-such-flag"),
        (&[path, ("args", "--help")], "without judging"),
    ] {
        let job = repository.job("main");
        job.project.report("r.xml", "P");
        job.uses(inputs).is("error").says(message);
        assert!(job.artifacts().is_empty());
    }
}

#[test]
fn reports_of_tests_that_have_run_are_judged_with_their_exit_codes_and_reruns() {
    let repository = Repository::default();
    let judge = |letters, more: &[(&str, &str)]| {
        let job = repository.job("main");
        job.project.report("r.xml", letters).report("again.xml", "P");
        job.uses(&[&[("path", "r.xml")], more].concat())
    };
    judge("P", &[("exit-code", "0 1")]).is("fail").says("runner_failed");
    let rerun = [("exit-code", "1"), ("rerun", "again.xml"), ("args", "--min-tests\n2")];
    judge("FP", &rerun).is("pass");
    judge("P", &[("args", "--ci none")]).is("pass");
}

#[test]
fn the_paths_are_always_one_run_and_never_evaluated() {
    let repository = Repository::default();
    let job = repository.job("main");
    job.project.report("legs/a $(touch x).xml", "F").report("-b.xml", "P");
    let ended = job.uses(&[("path", "legs/a $(touch x).xml\r\n\n  -b.xml\n"), ("history", "")]);
    assert_eq!(ended.is("fail").outputs["tests"], "2");
    assert!(!job.project.path("x").exists() && !job.project.path(".mcp-qa").exists());
}

#[test]
fn failing_to_record_is_only_a_warning() {
    let repository = Repository::default();
    let job = repository.job("main");
    job.project.write(".mcp-qa", "a file is in the way");
    job.run_tests("P", &[]).is("pass").says("::warning title=not_recorded");
}

#[test]
fn a_working_directory_holds_the_tests_and_their_history() {
    let repository = Repository::default();
    for runs in 1..=2 {
        let job = repository.job("main");
        job.project.report("my api/planned/1", "P");
        let folders = [("working-directory", "my api/"), ("history", "./.mcp-qa")];
        job.uses(&[&[("run", "tests"), ("path", "r.xml")], &folders[..]].concat()).is("pass");
        assert_eq!(job.project.files_in("my api/.mcp-qa").len(), runs);
    }
}
